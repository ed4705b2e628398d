package text

import (
	"strings"
	"unicode"
)

// Unicode classes these as symbols, but fonts draw nothing for them.
const (
	brailleBlank = '\u2800'
	nullNotehead = '\U0001D159'
)

// IsBlank reports whether s holds only white space and invisible characters.
func IsBlank(s string) bool {
	return strings.TrimLeftFunc(s, isInvisible) == ""
}

// trim removes white space and invisible characters from both ends of s, except for those that
// belong to the last visible character.
func trim(s string) string {
	s = strings.TrimLeftFunc(s, isInvisible)
	tail := s[len(strings.TrimRightFunc(s, isInvisible)):]
	return strings.TrimSuffix(s, strings.TrimLeftFunc(tail, shapesPrevious))
}

func isInvisible(r rune) bool {
	switch {
	case r == 0:
		return false // It is to be refused, not trimmed away.
	case r == brailleBlank, r == nullNotehead:
		return true
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r):
		return false // The only format characters that have a glyph.
	}
	return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Cf,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapesPrevious reports whether r changes how the character before it is drawn: a selector makes
// a heart an emoji, tags make a black flag Scotland's, and a joiner ends some Malayalam words.
func shapesPrevious(r rune) bool {
	const firstTag, cancelTag = '\U000E0020', '\U000E007F'
	return firstTag <= r && r <= cancelTag || unicode.In(r, unicode.Variation_Selector, unicode.Join_Control)
}
