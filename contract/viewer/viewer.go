// Package viewer says who is asking. The gateway works that out once and signs it; subgraphs trust
// the signature and check their own permissions.
package viewer

import (
	"cmp"
	"context"
	"net/http"

	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/rpc/signing"
)

// Header carries the signed viewer from the gateway to a subgraph.
const Header = "Madang-Viewer"

const audience = "viewer"

// Role is a user's standing on the site.
type Role string

// The roles, lowest first.
const (
	Member    Role = "MEMBER"
	Moderator Role = "MODERATOR"
	Admin     Role = "ADMIN"
)

var ranks = map[Role]int{Member: 1, Moderator: 2, Admin: 3}

// Outranks reports whether r is strictly above other.
func (r Role) Outranks(other Role) bool { return ranks[r] > ranks[other] }

// Viewer is the person behind a request. The zero value is a guest.
type Viewer struct {
	User    ids.ID `json:"user,omitempty"`
	Session ids.ID `json:"session,omitempty"`
	Role    Role   `json:"role,omitempty"`
	Banned  bool   `json:"banned,omitempty"`
	// APIToken means that a program asks, with a token that may not manage the account. A ReadOnly one changes nothing.
	APIToken bool `json:"apiToken,omitempty"`
	ReadOnly bool `json:"readOnly,omitempty"`
	// Screened means that the site's settings may hold this member's posts for review.
	Screened bool `json:"screened,omitempty"`
	// Address is a keyed hash of where the request came from.
	Address string `json:"address,omitempty"`
	// Languages is the request's Accept-Language, for mutations and for the queries of who is signed in.
	Languages string `json:"languages,omitempty"`
	// UserAgent is the request's User-Agent, for mutations.
	UserAgent string `json:"userAgent,omitempty"`
}

// Identity tells visitors apart: users by their ID, and guests by their address.
func (v Viewer) Identity() string {
	if v.IsGuest() {
		return "@" + v.Address
	}
	return v.User.String()
}

// IsGuest reports whether nobody is signed in.
func (v Viewer) IsGuest() bool { return v.User == 0 }

// IsStaff reports whether the viewer is a moderator or an admin.
func (v Viewer) IsStaff() bool { return v.Role.Outranks(Member) }

// IsAuthorOrStaff reports whether the viewer may know what others may not of a post: its history, and why it is hidden.
func (v Viewer) IsAuthorOrStaff(author ids.ID) bool {
	return v.IsStaff() || v.isAuthor(author)
}

// isAuthor does not take a guest for the author of a post that has none.
func (v Viewer) isAuthor(author ids.ID) bool { return !v.IsGuest() && v.User == author }

// MustSignIn refuses a guest. It is the first check of a use case, before input and existence.
func (v Viewer) MustSignIn() error {
	if v.IsGuest() {
		return fault.New(fault.SignedOut, "sign in first")
	}
	return nil
}

// MayWrite refuses a banned user.
func (v Viewer) MayWrite() error {
	if v.Banned {
		return fault.New(fault.Banned, "this account is banned")
	}
	return nil
}

// MayManageAccount refuses an API token.
func (v Viewer) MayManageAccount() error {
	if v.APIToken {
		return fault.New(fault.APIToken, "an API token may not do this; sign in with the password")
	}
	return nil
}

// MayEdit refuses all but the author.
func (v Viewer) MayEdit(author ids.ID) error {
	return v.mayWriteIf(v.isAuthor(author), fault.NotAuthor, "only the author may edit this")
}

// MayDelete refuses all but the author and staff.
func (v Viewer) MayDelete(author ids.ID) error {
	return v.mayWriteIf(v.IsAuthorOrStaff(author), fault.NotAuthor, "only the author, a moderator or an admin may delete this")
}

// MustBeStaff is for what only staff may read, which a ban leaves them.
func (v Viewer) MustBeStaff() error {
	v.Banned = false
	return cmp.Or(v.MustSignIn(), v.MayModerate())
}

// MayModerate refuses all but staff.
func (v Viewer) MayModerate() error {
	return v.mayWriteIf(v.IsStaff(), fault.StaffOnly, "only a moderator or an admin may do this")
}

// MayBan refuses all but those of a higher role than the user's.
func (v Viewer) MayBan(role Role) error {
	return v.mayWriteIf(v.Role.Outranks(role), fault.RoleTooLow, "only someone of a higher role may ban this user or lift the ban")
}

// MayAdminister refuses all but admins.
func (v Viewer) MayAdminister() error {
	return v.mayWriteIf(v.Role == Admin, fault.AdminsOnly, "only an admin may do this")
}

func (v Viewer) mayWriteIf(allowed bool, reason fault.Reason, refusal string) error {
	if !allowed {
		return fault.New(reason, "%s", refusal)
	}
	return v.MayWrite()
}

// Sign returns the value of Header.
func (v Viewer) Sign(key signing.Key) (string, error) {
	return signing.Sign(key, audience, v)
}

// Require turns away every request that lacks a signed viewer, a guest's included.
func Require(key signing.Key, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v, err := signing.Verify[Viewer](key, audience, r.Header.Get(Header))
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r.WithContext(With(r.Context(), v)))
	})
}

type contextKey struct{}

// With attaches the viewer to a request's context.
func With(ctx context.Context, v Viewer) context.Context {
	return context.WithValue(ctx, contextKey{}, v)
}

// From returns the request's viewer.
func From(ctx context.Context) Viewer {
	v, _ := ctx.Value(contextKey{}).(Viewer)
	return v
}
