package event

import (
	"madang/contract/viewer"
	"madang/internal/events/stream"
	"madang/internal/ids"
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

// UserAction is what was done to an account.
type UserAction string

// The actions. The event's user says what the role now is, and whether a ban began or was lifted.
const (
	UserCreated     UserAction = "CREATED"
	UserProfileSet  UserAction = "PROFILE"
	UserPasswordSet UserAction = "PASSWORD"
	UserRoleSet     UserAction = "ROLE"
	UserBannedSet   UserAction = "BANNED"
)

// UserChange is a user after a change, and who did what. Those two stay outside User, which is cached
// and must equal what the database gives. An event queued by an earlier release has neither.
type UserChange struct {
	User
	// Actor is zero for the site's operator, who makes the first admin and resets passwords.
	Actor  ids.ID     `json:"actor,omitempty"`
	Action UserAction `json:"action,omitempty"`
}

// UserChanged carries a user after sign-up or any change. Users are not sharded.
var UserChanged = stream.Topic[UserChange]{Name: "user_changed", Projector: "account"}
