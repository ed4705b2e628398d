package archive

import (
	"errors"
	"fmt"
	"time"

	"madang/internal/ids"
	"madang/internal/text"
)

// EarliestTime is the oldest that a row may say it is.
var EarliestTime = time.Date(1990, time.January, 1, 0, 0, 0, 0, time.UTC)

// MaxAuthorName is as long as a display name.
const MaxAuthorName = 50

// CheckCreatedAt checks the time of a row whose ID cannot hold it.
func CheckCreatedAt(at *time.Time) error {
	if at != nil && at.Before(EarliestTime) {
		return errors.New("createdAt must be in 1990 or later")
	}
	return nil
}

// CheckAuthorName checks the name on a post that has no account behind it.
func CheckAuthorName(name string, author ids.ID) error {
	if name != "" && author != 0 {
		return errors.New("authorName is only for a post with no author")
	}
	return text.Verbatim("authorName", name, 0, MaxAuthorName)
}

// AtLeast refuses a number that is too low. A missing one is zero.
func AtLeast[N int | int64](field string, value, least N) error {
	if value < least {
		return fmt.Errorf("%s must be %d or more", field, least)
	}
	return nil
}
