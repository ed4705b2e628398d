package event

import (
	"madang/graph/viewer"
	"madang/internal/ids"
	"madang/internal/rpc"
	"madang/internal/stream"
)

// User is an account's profile and standing. It never holds a secret.
type User struct {
	ID          ids.ID      `json:"id"`
	Version     int         `json:"version"`
	Handle      string      `json:"handle"`
	DisplayName string      `json:"displayName,omitempty"`
	Bio         string      `json:"bio,omitempty"`
	Role        viewer.Role `json:"role"`
	Banned      bool        `json:"banned,omitempty"`
}

// UserChanged carries a user after sign-up or any change. Users are not sharded.
var UserChanged = stream.Topic[User]{Name: "user_changed", Projector: "account"}

// Identify says who holds a token: a guest, if the token is unknown, ended or expired.
var Identify = rpc.NewCall[string, viewer.Viewer]("identify", "account")

// UserExists says whether an ID names a user.
var UserExists = rpc.NewCall[ids.ID, bool]("user_exists", "account")

// PasswordReset is the operator's order to replace a user's password.
type PasswordReset struct {
	Handle   string `json:"handle"`
	Password string `json:"password"`
}

// ResetPassword also ends the user's sessions.
var ResetPassword = rpc.NewCall[PasswordReset, struct{}]("reset_password", "account")
