package analysis

import (
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// compose comes before all else, so that a Korean syllable is one character however it was typed.
func compose(s string) string { return norm.NFC.String(strings.ToValidUTF8(s, "\ufffd")) }

type folding struct {
	from rune
	to   string
}

// foldings remembers characters by their low bits. Folding each anew was most of a page of Japanese or Russian hits.
var foldings [1 << 16]atomic.Pointer[folding]

// fold gives what a character is compared as: lower case, of ordinary width, and without its accents. That can
// be several characters, or none.
func fold(r rune) string {
	slot := &foldings[int(r)%len(foldings)]
	known := slot.Load()
	if known == nil || known.from != r {
		known = &folding{from: r, to: foldAnew(r)}
		slot.Store(known)
	}
	return known.to
}

func foldAnew(r rune) string {
	switch {
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return ""
	case unicode.Is(fillers, r):
		return " "
	}
	s := width.Fold.String(string(r))
	// Decomposing would make parts of syllables out of these, and "ㅋㅠ" would be found as "큐".
	if isJamo([]rune(s)[0]) {
		return s
	}
	// Lower-casing comes before folding because x/text folds Cherokee by swapping its two cases.
	s = cases.Fold().String(strings.ToLower(withoutAccents(s)))
	s = plainLetters.Replace(strings.Map(standAlone, norm.NFC.String(withoutAccents(s))))
	// The letters that a sign such as "™" stands for are no part of the word before it.
	if unicode.IsSymbol(r) {
		return " " + s + " "
	}
	return s
}

func withoutAccents(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(accents, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(s))
}

// accents has the marks that people leave out when they type: those of Latin, Greek and Cyrillic, and the vowels
// of Hebrew and Arabic. Other marks, such as the vowels of Hindi and the voicing of kana, make another word.
var accents = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1},
	{Lo: 0x0591, Hi: 0x05bd, Stride: 1},
	{Lo: 0x05c1, Hi: 0x05c2, Stride: 1},
	{Lo: 0x064b, Hi: 0x065f, Stride: 1},
	{Lo: 0x1ab0, Hi: 0x1aff, Stride: 1},
	{Lo: 0x1dc0, Hi: 0x1dff, Stride: 1},
	{Lo: 0x20d0, Hi: 0x20ff, Stride: 1},
	{Lo: 0xfe20, Hi: 0xfe2f, Stride: 1},
}}

// fillers are Hangul letters that show as blanks.
var fillers = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x115f, Hi: 0x1160, Stride: 1},
	{Lo: 0x3164, Hi: 0x3164, Stride: 1},
	{Lo: 0xffa0, Hi: 0xffa0, Stride: 1},
}}

// plainLetters has what Unicode does not decompose, and an apostrophe that it calls a letter.
var plainLetters = strings.NewReplacer("æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ħ", "h", "ı", "i", "ʼ", "'")
