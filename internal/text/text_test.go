package text_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/internal/fault"
	"madang/internal/text"
)

const scottishFlag = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"

func TestLengthCountsCodePointsOfNFC(t *testing.T) {
	for name, c := range map[string]struct {
		s    string
		want int
	}{
		"empty":                   {"", 0},
		"composed Hangul":         {"한글", 2},
		"decomposed Hangul":       {norm.NFD.String("한글"), 2},
		"emoji with a selector":   {"❤\ufe0f", 2},
		"CRLF":                    {"\r\n", 2},
		"a letter that NFC parts": {"\u0958", 2},
		"100 combining marks":     {"x" + strings.Repeat("\u0301", 100), 101},
		"a typed grapheme joiner": {"x\u034f" + strings.Repeat("\u0301", 100), 102},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, text.Length(c.s)) })
	}
}

func TestBlankMeansNothingShows(t *testing.T) {
	for _, s := range []string{
		"", " \t\r\n", "\u00a0\u3000", "\u3164", "\uffa0", "\u115f\u1160", "\u200b\u200d", "\u2800",
		"\ufeff", "\u00ad", "\u034f", "\u202e", "\ufe0f", "\U000E0041", "\x07",
	} {
		assert.True(t, text.IsBlank(s), "%+q", s)
	}
	for _, s := range []string{".", "\u3164ㅇ\u3164", "⠁", "🙂", "\u06dd", "\xff"} {
		assert.False(t, text.IsBlank(s), "%+q", s)
	}
}

func TestTrimmingChangesNothingVisible(t *testing.T) {
	for name, c := range map[string]struct{ typed, want string }{
		"white space":          {"\u3000 a  b\r\n", "a  b"},
		"invisible characters": {"\ufeff\u3164 a\u200bb \u200b\u2800", "a\u200bb"},
		"variation selector":   {"❤\ufe0f \u200b", "❤\ufe0f"},
		"tag sequence":         {scottishFlag + " ", scottishFlag},
		"Malayalam chillu":     {"അവന്\u200d ", "അവന്\u200d"},
		"selector on a space":  {"a \ufe0f", "a"},
		"decomposed Hangul":    {norm.NFD.String(" 한글 "), norm.NFD.String("한글")},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := text.Required("name", c.typed, 7)
			require.NoError(t, err)
			assert.Equal(t, c.want, got)
		})
	}
}

func TestLimitIsTheSameComposedOrDecomposed(t *testing.T) {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		syllable := form.String("한")
		_, err := text.Optional("title", new(strings.Repeat(syllable, 200)), 200)
		require.NoError(t, err)
		_, err = text.Optional("title", new(strings.Repeat(syllable, 201)), 200)
		require.EqualError(t, err, "the title must be at most 200 characters, but has 201")
	}
}

func TestOnlyOptionalTextMayBeBlank(t *testing.T) {
	const blank = " \u3164\u200b"
	for _, s := range []*string{nil, new(""), new(blank)} {
		got, err := text.Optional("bio", s, 2)
		require.NoError(t, err)
		assert.Empty(t, got)
	}
	_, err := text.Required("name", blank, 10)
	require.EqualError(t, err, "the name must not be blank")
	require.EqualError(t, text.Body("body", blank, 10), "the text must not be blank")
}

func TestBodyAcceptsWhatPeopleSend(t *testing.T) {
	for _, body := range []string{"👨\u200d👩\u200d👧", "a\r\nb", "a  ", strings.Repeat(`"`, 50_000)} {
		assert.NoError(t, text.Body("body", body, 50_000))
	}
}

func TestUntrimmedTextCountsItsSpaces(t *testing.T) {
	require.NoError(t, text.Verbatim("password", "        ", 8, 256))
	require.EqualError(t, text.Verbatim("password", "1234567", 8, 256), "the password must be at least 8 characters, but has 7")
	require.EqualError(t, text.Body("body", "ab ", 2), "the text must be at most 2 characters, but has 3")
}

func TestEveryCheckRefusesBadText(t *testing.T) {
	for s, message := range map[string]string{
		"a\x00b":                   "the title must not contain U+0000",
		"a\x00":                    "the title must not contain U+0000",
		"\x00":                     "the title must not contain U+0000",
		"a\xff":                    "the title must be valid UTF-8",
		strings.Repeat("a", 1<<20): "the title must be at most 10 characters, but is 1048576 bytes long",
	} {
		_, required := text.Required("title", s, 10)
		_, optional := text.Optional("title", &s, 10)
		for _, err := range []error{required, optional, text.Body("title", s, 10), text.Verbatim("title", s, 0, 10)} {
			require.EqualError(t, err, message)
			assert.Equal(t, fault.BadUserInput, fault.From(err).Code)
			assert.Equal(t, "title", fault.From(err).Field)
		}
	}
}

// A new version of Unicode could add a character that the check on size would wrongly refuse.
func TestNoCharacterDecomposesPastTheByteBound(t *testing.T) {
	widest := 0
	for r := range unicode.MaxRune + 1 {
		widest = max(widest, len(norm.NFD.String(string(r))))
	}
	assert.LessOrEqual(t, widest, text.MaxBytesPerCharacter)
}
