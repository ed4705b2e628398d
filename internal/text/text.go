// Package text checks what people type: its characters, its length and whether it shows at all.
//
// Nothing here normalises the text that it returns. Lengths count the code points of the NFC form,
// so a limit means the same whether a keyboard sends Hangul composed or decomposed.
package text

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"madang/internal/fault"
)

// MaxBytesPerCharacter sizes storage: text that passes a limit of N takes at most N times this many
// bytes. The widest spelling of one NFC code point is three code points of four bytes each.
const MaxBytesPerCharacter = 12

// graphemeJoiner is what package norm inserts after every 30 combining marks in a row.
const graphemeJoiner = "\u034f"

// Length counts the code points of the NFC form of s.
func Length(s string) int {
	composed := norm.NFC.String(s)
	inserted := strings.Count(composed, graphemeJoiner) - strings.Count(s, graphemeJoiner)
	return utf8.RuneCountInString(composed) - inserted
}

// Required trims s, and refuses it if it is blank or longer than limit.
func Required(field, s string, limit int) (string, error) {
	trimmed, err := Optional(field, &s, limit)
	if err == nil && trimmed == "" {
		return "", blankError(field)
	}
	return trimmed, err
}

// Optional trims s, and refuses it if it is longer than limit. Nil or blank text gives "".
func Optional(field string, s *string, limit int) (string, error) {
	if s == nil {
		return "", nil
	}
	trimmed := trim(*s)
	if err := Verbatim(field, trimmed, 0, limit); err != nil {
		return "", err
	}
	return trimmed, nil
}

// Body checks text that is stored exactly as sent: it is not blank, and no longer than limit.
func Body(field, s string, limit int) error {
	if err := Verbatim(field, s, 0, limit); err != nil {
		return err
	}
	if IsBlank(s) {
		return blankError(field)
	}
	return nil
}

// Verbatim checks only that s is valid UTF-8 without U+0000, with a length from least to most.
func Verbatim(field, s string, least, most int) error {
	// Size comes first, so that megabytes are never normalised only to be refused.
	if len(s) > most*MaxBytesPerCharacter {
		return fault.BeyondLimit(fault.TooLong, field, most, "must be at most %d characters, but is %d bytes long", len(s))
	}
	if err := CheckCharacters(field, s); err != nil {
		return err
	}
	switch length := Length(s); {
	case length < least:
		return fault.BeyondLimit(fault.TooShort, field, least, "must be at least %d characters, but has %d", length)
	case length > most:
		return fault.BeyondLimit(fault.TooLong, field, most, "must be at most %d characters, but has %d", length)
	}
	return nil
}

// CheckCharacters refuses what is not text: invalid UTF-8, and U+0000.
func CheckCharacters(field, s string) error {
	if !utf8.ValidString(s) {
		return fault.BadInput(fault.BadCharacters, field, "must be valid UTF-8")
	}
	if strings.ContainsRune(s, 0) {
		return fault.BadInput(fault.BadCharacters, field, "must not contain U+0000")
	}
	return nil
}

func blankError(field string) error {
	return fault.BadInput(fault.Blank, field, "must not be blank")
}
