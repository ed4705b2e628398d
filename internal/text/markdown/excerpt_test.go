package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"
)

func TestExcerptIsTheTextThatShows(t *testing.T) {
	for body, want := range map[string]string{
		"": "",
		"# Title\r\n\r\n**마당(madang)**은\r\n좋다":  "Title 마당(madang)은 좋다",
		"- [x] a\n- b\n\n> c \t d":              "a b c d",
		"[a](/b) ![c](https://x.test) b@x.test": "a c b@x.test",
		"[a]\n\n[a]: /hidden":                   "a",
		"|a|b|\n|-|-|\n|c|d|":                   "a b c d",
		"```go\na &lt; b\n```\n`\\*`":           `a &lt; b \*`,
		`List<String> &amp; \* &amp;lt; \&lt;`:  "List<String> & * &lt; &lt;",
	} {
		assert.Equal(t, want, Excerpt(body), "%q", body)
	}
}

func TestExcerptNeverCutsInsideACharacter(t *testing.T) {
	start := strings.Repeat("a", ExcerptLength-1)
	for _, character := range []string{"👨\u200d👩\u200d👧", "🇰🇷", "👍🏽", "❤\ufe0f", "कि", " b"} {
		assert.Equal(t, start, Excerpt(start+character))
	}
}

func TestExcerptCountsComposedCharacters(t *testing.T) {
	assert.Equal(t, strings.Repeat("한", 200), Excerpt(norm.NFD.String(strings.Repeat("한", 201))))
}
