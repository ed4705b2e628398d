package call

import (
	"madang/contract/viewer"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Identify says who holds a token: a guest, if the token is unknown, ended or expired.
var Identify = rpc.NewCall[string, viewer.Viewer]("identify", "account")

// UserExists says whether an ID names a user.
var UserExists = rpc.NewCall[ids.ID, bool]("user_exists", "account")

// ScanDeletedUsers lists the accounts that have ended, for checks that nothing of them is left.
var ScanDeletedUsers = rpc.NewCall[Scan, []ids.ID]("scan_deleted_users", "account")

// PasswordReset is the operator's order to replace a user's password.
type PasswordReset struct {
	Handle   string `json:"handle"`
	Password string `json:"password"`
}

// ResetPassword also ends the user's sessions.
var ResetPassword = rpc.NewCall[PasswordReset, struct{}]("reset_password", "account")

// RoleAssignment is the operator's order to give a user a role.
type RoleAssignment struct {
	Handle string      `json:"handle"`
	Role   viewer.Role `json:"role"`
}

// AssignRole never leaves the site without an admin, if it has one.
var AssignRole = rpc.NewCall[RoleAssignment, struct{}]("assign_role", "account")

// ErrNoUser is for a user ID that names nobody.
var ErrNoUser = fault.New(fault.NoUser, "there is no such user")
