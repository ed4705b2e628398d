package analysis

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// span is a range of bytes in a text.
type span struct{ start, end int }

// unit is a folded word, or one character of Korean, Chinese or Japanese.
type unit struct {
	span
	text  string
	isCJK bool
	// touches says that no space or punctuation stands between it and the unit before.
	touches bool
}

// split finds the units of a text in NFC.
func split(text string) []unit {
	s := splitter{units: make([]unit, 0, len(text)/4)}
	for i, r := range text {
		at := span{i, i + utf8.RuneLen(r)}
		switch {
		case r < utf8.RuneSelf:
			s.add(unicode.ToLower(r), at)
		case isSyllable(r):
			s.addCJK(text[at.start:at.end], at)
		default:
			folded := fold(r)
			if folded == "" && s.touching {
				s.last().end = at.end
			}
			for _, r := range folded {
				s.add(r, at)
			}
		}
	}
	s.endWord()
	return s.units
}

type splitter struct {
	units []unit
	// word is the letters so far of the last unit, while that is an unfinished word.
	word     []byte
	touching bool
}

func (s *splitter) last() *unit { return &s.units[len(s.units)-1] }

func (s *splitter) add(r rune, at span) {
	switch {
	case unicode.IsMark(r):
		s.addMark(r, at)
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		s.endWord()
		s.touching = false
	case isCJK(r):
		s.addCJK(string(r), at)
	default:
		if len(s.word) == 0 {
			s.units = append(s.units, unit{span: at, touches: s.touching})
		}
		s.word, s.last().end, s.touching = utf8.AppendRune(s.word, r), at.end, true
	}
}

func (s *splitter) addCJK(character string, at span) {
	s.endWord()
	s.units = append(s.units, unit{span: at, text: character, isCJK: true, touches: s.touching})
	s.touching = true
}

func (s *splitter) addMark(r rune, at span) {
	if !s.touching {
		return
	}
	last := s.last()
	last.end = at.end
	if !last.isCJK {
		s.word = utf8.AppendRune(s.word, r)
		return
	}
	// Half-width kana has its voicing as a character of its own.
	if composed := norm.NFC.String(last.text + string(r)); utf8.RuneCountInString(composed) == 1 {
		last.text = composed
	}
}

func (s *splitter) endWord() {
	if len(s.word) > 0 {
		s.last().text, s.word = shorten(s.word), s.word[:0]
	}
}

func isCJK(r rune) bool {
	// Unicode gives the long vowel of kana to no script, as two use it.
	return r >= utf8.RuneSelf && (r == 'ー' || unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Bopomofo))
}
