package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold gives one text for all that differ only in letter case, width, normal form, invisible characters
// or the amount of white space between words. It is for comparing, and never for showing.
func Fold(s string) string {
	// Invisible characters go first, since one between a letter and its accent keeps them from composing.
	visible := strings.Map(func(r rune) rune {
		switch {
		case r > ' ' && r < utf8.RuneSelf && !unicode.IsControl(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		case isInvisible(r):
			return -1
		}
		return r
	}, s)
	// Lower-casing comes before folding because x/text folds Cherokee by swapping its two cases.
	folded := norm.NFKC.String(cases.Fold().String(strings.ToLower(norm.NFKC.String(visible))))
	return strings.Join(strings.Fields(folded), " ")
}
