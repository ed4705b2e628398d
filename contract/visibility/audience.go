package visibility

import (
	"fmt"
	"slices"

	"madang/contract/viewer"
)

// Audience is who may read a board. Each is narrower than the one before.
type Audience int8

// The audiences. Rows store these numbers.
const (
	Everyone Audience = iota
	// Members is whoever is signed in.
	Members
	Staff
	// Nobody is no setting of a board. It stands for the readers of an article that is in no list.
	Nobody
)

var audienceNames = []string{"EVERYONE", "MEMBERS", "STAFF"}

// AudienceOf is the narrowest audience that the viewer is in.
func AudienceOf(by viewer.Viewer) Audience {
	switch {
	case by.IsGuest():
		return Everyone
	case by.IsStaff():
		return Staff
	}
	return Members
}

// Includes reports whether the viewer is one of the audience.
func (a Audience) Includes(by viewer.Viewer) bool { return a <= AudienceOf(by) }

// AndWider lists the audiences that a member of this one is in.
func (a Audience) AndWider() []Audience { return []Audience{Everyone, Members, Staff}[:a+1] }

// String is the name that the API, events and archives use.
func (a Audience) String() string {
	if a >= Nobody {
		return "NOBODY"
	}
	return audienceNames[a]
}

// MarshalText writes the name.
func (a Audience) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads the name of an audience that a board can have.
func (a *Audience) UnmarshalText(name []byte) error {
	index := slices.Index(audienceNames, string(name))
	if index < 0 {
		return fmt.Errorf("%q is none of %v", name, audienceNames)
	}
	*a = Audience(index) //nolint:gosec // There are three names.
	return nil
}
