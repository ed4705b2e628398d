package analysis

import (
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Unicode orders the syllables by their initial consonant, then their vowel, then their final consonant.
const (
	firstSyllable, lastSyllable = '가', '힣'

	vowels = 21
	finals = 28

	noFinal    = 0
	finalRieul = 8
)

// The jamo are the letters by themselves, as a keyboard types them.
const firstJamo, lastJamo = 'ㄱ', 'ㅣ'

var initialConsonants = []rune("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ")

func isSyllable(r rune) bool { return firstSyllable <= r && r <= lastSyllable }

func isJamo(r rune) bool { return firstJamo <= r && r <= lastJamo }

func initialOf(syllable rune) rune {
	return initialConsonants[(syllable-firstSyllable)/(vowels*finals)]
}

func finalOf(syllable rune) rune { return (syllable - firstSyllable) % finals }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

var jamoOfPart = func() map[rune]rune {
	jamo := map[rune]rune{}
	for r := firstJamo; r <= lastJamo; r++ {
		jamo[firstRune(norm.NFKD.String(string(r)))] = r
	}
	return jamo
}()

// standAlone turns a part of a syllable that is in none into its jamo.
func standAlone(r rune) rune {
	if jamo, ok := jamoOfPart[r]; ok {
		return jamo
	}
	return r
}
