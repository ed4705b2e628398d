package handle_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/internal/fault"
	"madang/internal/text"
	"madang/subgraphs/account/handle"
)

func parse(t *testing.T, typed string) handle.Handle {
	t.Helper()
	h, err := handle.Parse(typed)
	require.NoError(t, err, "%+q", typed)
	return h
}

func TestNamesInAnyScriptAreAccepted(t *testing.T) {
	for _, typed := range []string{
		"Al", "__", "42", "Zoë_99", "Nguyễn", "Иван", "Σοφία", "1등", "마당_", "madang마당", "山田さん", "ユーザー",
		"佐々木", "हिन्दी", "தமிழ்", "น้ำใจ", "ຄຳ", "محمد_1", "مُحَمَّد", "דוד", strings.Repeat("한", 30),
		"ㅇㅇ", "감자ㅋㅋ", "ㅠ_ㅠ", "ㅎㅎgood1", "ㆍㅿ",
	} {
		assert.Equal(t, norm.NFC.String(typed), parse(t, typed).Display)
	}
}

func TestDisplayIsTrimmedAndComposed(t *testing.T) {
	assert.Equal(t, handle.Handle{Display: "Ａ한글", Key: "a한글"}, parse(t, norm.NFD.String(" Ａ한글\n")))
}

func TestSpellingsOfOneNameShareAKey(t *testing.T) {
	for _, c := range [][2]string{
		{"한글", norm.NFD.String("한글")},
		{"Alice", "ＡＬＩＣＥ"},
		{"a_1", "ａ＿１"},
		{"ガイド", "ｶﾞｲﾄﾞ"},
		{"Aㅋㅋb", "a\uffbb\uffbbB"},
		{"감자ㅋㅋ", norm.NFD.String("감자ㅋㅋ")},
		{"οδος", "ΟΔΟΣ"},
		{"Straße", "STRASSE"},
		{"ᏣᎳᎩ", "ꮳꮃꭹ"},
		{"ค\u0e33", "ค\u0e4d\u0e32"},
	} {
		assert.Equal(t, parse(t, c[0]).Key, parse(t, c[1]).Key, "%s and %s", c[0], c[1])
	}
}

func TestAccentsTellNamesApart(t *testing.T) {
	assert.NotEqual(t, parse(t, "rene").Key, parse(t, "rené").Key)
}

func TestLoneJamoDoNotSpellASyllable(t *testing.T) {
	assert.NotEqual(t, parse(t, "가나").Key, parse(t, "ㄱㅏ나").Key)
	assert.NotEqual(t, parse(t, "각나").Key, parse(t, "가ㄱ나").Key)
}

// Keys are stored, so an account whose key changed could no longer be found.
func TestKeysNeverChange(t *testing.T) {
	for typed, key := range map[string]string{
		"Zoë_99": "zoë_99", "Straße": "strasse", "ΟΔΟΣ": "οδοσ", "ｶﾞｲﾄﾞ": "ガイド", "ค\u0e33": "ค\u0e4d\u0e32",
		norm.NFD.String("감자"): "감자", "감자\uffbbㅋ": "감자ㅋㅋ",
	} {
		assert.Equal(t, key, parse(t, typed).Key)
	}
}

func TestRefusalSaysWhichRuleWasBroken(t *testing.T) {
	for rule, handles := range map[string][]string{
		"at least 2": {"", "  ", "a", norm.NFD.String("한")},
		"at most 30": {strings.Repeat("a", 31), strings.Repeat("a", 1<<20)},
		"only letters": {
			"admin\u3164", "\u200badmin", "ad\u034fmin", "admin\ufe0f", "admin\u115f", "क्\u200dष",
			"\u3164\u3164", "ㅇ\u3164ㅇ", "ㅇ\uffa0", "ㅇ\u1160", "ㅇ\u200bㅇ", "ㅇ ㅇ", "\u110b\u110b", "ㅇ㉠",
			"a b", "a-b", "a.b", "@a", "a🙂", "a²", "𝐚𝐝𝐦𝐢𝐧", "\u0301a", "_\u0301", "a\u20dd",
		},
		"must not mix":  {"\u0430dmin", "\u03bfmega", "и_α", "aㅇи"},
		"right-to-left": {"abcדוד", "1محمد", "דודㅋ"},
		"U+0000":        {"ab\x00"},
		"UTF-8":         {"ab\xff"},
	} {
		for _, typed := range handles {
			_, err := handle.Parse(typed)
			require.ErrorContains(t, err, rule, "%+.40q", typed)
			assert.Equal(t, fault.BadUserInput, fault.From(err).Code)
			assert.Equal(t, "handle", fault.From(err).Field)
		}
	}
}

func TestEveryAcceptedCharacterIsVisibleAndHasAStableKeyThatFits(t *testing.T) {
	const columnBytes = 180 // That of handle_key. Folding turns one character into as many as three.
	for r := range unicode.MaxRune + 1 {
		if !unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.Cf) {
			continue
		}
		h, err := handle.Parse("一" + string(r))
		if err != nil {
			continue
		}
		require.False(t, text.IsBlank(string(r)), "%U", r)
		require.LessOrEqual(t, handle.MaxLength*(len(h.Key)-len("一")), columnBytes, "%U", r)
		require.Equal(t, h.Key, parse(t, h.Key).Key, "%U", r)
	}
}
