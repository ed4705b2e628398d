package forum

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"madang/contract/viewer"
	"madang/subgraphs/account"
	"madang/subgraphs/account/handle"
)

// keyOf is empty for a handle that a user of this role may not have.
func keyOf(typed string, role viewer.Role) string {
	name, err := handle.Parse(typed)
	if err != nil || name.Key == account.AdminHandle || role == viewer.Member && name.PosesAsStaff() {
		return ""
	}
	return name.Key
}

// handleFor gives a user their own handle if no older one has it, and otherwise a free one that is close to it.
func (f *Forum) handleFor(u User, key string) (string, error) {
	if key != "" {
		if uses, err := f.claim("handle", key); uses == 1 || err != nil {
			return u.Handle, err
		}
	}
	stem := stemOf(u.Handle, u.Role)
	for {
		// Counting a stem's uses spares the thousandth John a try of all the numbers before his.
		number, err := f.claim("stem", strings.ToLower(stem))
		if err != nil {
			return "", err
		}
		candidate := stem
		if number > 1 {
			candidate = fmt.Sprint(stem, "_", number)
		}
		if isFree, err := f.takeIfFree(keyOf(candidate, u.Role)); isFree || err != nil {
			return candidate, err
		}
	}
}

// takeIfFree leaves a handle to the user who had it on the old forum, even if their turn comes later.
func (f *Forum) takeIfFree(key string) (bool, error) {
	if key == "" {
		return false, nil
	}
	if isOwned, err := f.db.Get(`SELECT 1 FROM users WHERE handle_key = ?`, []any{key}, new(int)); isOwned || err != nil {
		return false, err
	}
	uses, err := f.claim("handle", key)
	return uses == 1, err
}

// Each leaves less of a name than the one before. The second is for one that mixes scripts.
var unwanted = []*regexp.Regexp{regexp.MustCompile(`[^\pL\p{Mn}\p{Mc}\p{Nd}]+`), regexp.MustCompile(`[^A-Za-z0-9]+`)}

// stemOf is as much of a name as a handle can have before any number.
func stemOf(name string, role viewer.Role) string {
	const longestEnd = "_user_9999999"
	for _, pattern := range unwanted {
		stem := strings.Trim(pattern.ReplaceAllString(norm.NFC.String(name), "_"), "_")
		// A long name gives up room for its ending only if it needs the longest one.
		for _, candidate := range []string{start(stem, handle.MaxLength-len("_9999999")), start(stem, handle.MaxLength-len(longestEnd)) + "_user"} {
			if stem != "" && keyOf(candidate+"_2", role) != "" {
				return candidate
			}
		}
	}
	return "user"
}

func start(s string, characters int) string {
	return strings.TrimRight(fmt.Sprintf("%.*s", characters, s), "_")
}
