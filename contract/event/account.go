package event

import (
	"time"

	"madang/contract/upload"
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
	Avatar      upload.Name `json:"avatar,omitempty"`
	Role        viewer.Role `json:"role"`
	// These three describe the ban that ends last, even if that has run out. Go by IsBannedAt.
	Banned      bool       `json:"banned,omitempty"`
	BannedUntil *time.Time `json:"bannedUntil,omitempty"`
	BanReason   string     `json:"banReason,omitempty"`
	// ProfileHidden means that only the user and staff see more than the handle.
	ProfileHidden bool `json:"profileHidden,omitempty"`
	// CreatedAt is nil unless the ID cannot hold it.
	CreatedAt *time.Time `json:"createdAt,omitempty"`
	// Deleted is for an account that has ended, of which only the ID and the version are left.
	Deleted bool `json:"deleted,omitempty"`
}

// IsBannedAt reports whether a ban is in force.
func (u User) IsBannedAt(now time.Time) bool {
	return u.Banned && (u.BannedUntil == nil || now.Before(*u.BannedUntil))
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
	// Actor is zero for the site's operator, who makes the first admin, resets passwords and gives roles.
	Actor  ids.ID     `json:"actor,omitempty"`
	Action UserAction `json:"action,omitempty"`
}

// UserChanged carries a user after sign-up or any change. Users are not sharded.
var UserChanged = stream.Topic[UserChange]{Name: "user_changed", Projector: "account"}

// Deletion is an account that has ended. Each subgraph erases what it has of the user, and may be told again.
type Deletion struct {
	User ids.ID `json:"user"`
	// DeletePosts is false if the user's posts stay, with no author.
	DeletePosts bool `json:"deletePosts,omitempty"`
}

// AccountDeleted is sent when an account ends, and once more when no write of that user can still be under way.
var AccountDeleted = stream.Topic[Deletion]{Name: "account_deleted"}
