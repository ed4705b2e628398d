// Package handle decides which names an account may take, and when two of them are the same name.
package handle

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/secure/bidirule"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"madang/internal/fault"
	"madang/internal/text"
)

const (
	field     = "handle"
	minLength = 2
	// MaxLength counts characters.
	MaxLength = 30
)

// Handle is a name that an account may take.
type Handle struct {
	// Display is the handle as typed, trimmed, in NFC.
	Display string
	// Key is what is compared, byte for byte. Letter case, width and normal form do not change it.
	Key string
}

// profile is precis.UsernameCaseMapped with two changes. It folds case, as lower-casing would keep
// ΟΔΟΣ apart from οδος. And it leaves the Bidi Rule to Parse, as the stock profile applies the rule
// to all text outside ASCII, and so refuses 1등 and 마당_.
var profile = precis.NewIdentifier(precis.FoldWidth, precis.FoldCase(), precis.Norm(norm.NFC))

// thaiAndLao spells out the everyday letters that PRECIS refuses for having a compatibility form.
var thaiAndLao = strings.NewReplacer(
	"\u0e33", "\u0e4d\u0e32", // Thai sara am
	"\u0eb3", "\u0ecd\u0eb2", // Lao am
	"\u0edc", "\u0eab\u0e99", // Lao ho no
	"\u0edd", "\u0eab\u0ea1", // Lao ho mo
)

// notJamo matches a run without the Hangul letters that are typed alone, as in ㅋㅋ. The gap in the
// range is U+3164, the invisible filler.
var notJamo = regexp.MustCompile(`[^\x{3131}-\x{3163}\x{3165}-\x{318e}]+`)

// fold makes the key of a handle. It applies the profile to everything but lone jamo, which the profile
// refuses for having a compatibility form. They stay as typed, because normalising would join ㄱㅏ into 가,
// which is another name.
func fold(s string) (key string, err error) {
	// Lower-casing comes first because x/text folds Cherokee by swapping its two cases.
	s = thaiAndLao.Replace(strings.ToLower(s))
	key = notJamo.ReplaceAllStringFunc(width.Fold.String(s), func(run string) string {
		folded, refusal := profile.String(run)
		err = cmp.Or(err, refusal)
		return folded
	})
	return key, err
}

// Parse accepts 2 to 30 letters of any script, digits or underscores, with no invisible character
// and no mix of Latin, Cyrillic and Greek.
func Parse(typed string) (Handle, error) {
	// Only white space is trimmed: an invisible character is a sign of imitation, and is refused.
	typed = strings.TrimSpace(typed)
	if err := text.Verbatim(field, typed, minLength, MaxLength); err != nil {
		return Handle{}, err
	}
	display := norm.NFC.String(typed)
	key, err := fold(display)
	switch {
	case err != nil || !isWord(key):
		return Handle{}, fault.BadInput(fault.BadCharacters, field, "may hold only letters, digits and underscores")
	case mixesLookalikeScripts(key):
		return Handle{}, fault.BadInput(fault.MixedScripts, field, "must not mix Latin, Cyrillic and Greek letters")
	case bidirule.DirectionString(key) == bidi.RightToLeft && !bidirule.ValidString(key):
		return Handle{}, fault.BadInput(fault.MixedDirections, field,
			"in a right-to-left script must start with a letter, end with a letter or digit, and keep to one direction")
	}
	return Handle{Display: display, Key: key}, nil
}

// KeyPrefix is how the keys start of the handles that start with typed. It reports false if none could.
func KeyPrefix(typed string) (string, bool) {
	typed = strings.TrimSpace(typed)
	if text.Verbatim(field, typed, 0, MaxLength) != nil {
		return "", false
	}
	prefix, err := fold(norm.NFC.String(typed))
	return prefix, err == nil
}

// isWord reports whether s holds only letters, the marks that sit on them, digits and underscores.
func isWord(s string) bool {
	onLetter := false
	for _, r := range s {
		switch {
		case unicode.IsLetter(r):
			onLetter = true
		case unicode.IsDigit(r), r == '_':
			onLetter = false
		case !onLetter || !unicode.In(r, unicode.Mn, unicode.Mc):
			return false
		}
	}
	return true
}

// mixesLookalikeScripts catches a name that imitates another by swapping in a letter of the same shape.
func mixesLookalikeScripts(s string) bool {
	scripts := 0
	for _, script := range []*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek} {
		if strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(script, r) }) {
			scripts++
		}
	}
	return scripts > 1
}
