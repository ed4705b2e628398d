package markdown

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEscapeLeavesAloneWhatIsAlreadyShownAsTyped(t *testing.T) {
	for _, text := range []string{"좋아요~~ ^_^ 10~20명", `C:\work\_old`, "<b>a</b> & c", "see https://example.com/a_b_c?x=1&y=2", "2024. 12. 25."} {
		assert.Equal(t, text, Escape(text))
	}
}

func TestEscapedTextKeepsItsLinksAndItsIndent(t *testing.T) {
	assert.Equal(t, "<p># *a* <a href=\"https://example.com/_a_\" rel=\"nofollow ugc noopener\">https://example.com/_a_</a><br>\n1. b<br>\n\u00a0\u00a0\u00a0\u00a0c</p>\n",
		HTML(Escape("# *a* https://example.com/_a_\r\n1. b\n    c")))
}

func TestEscapedTextShowsEveryCharacter(t *testing.T) {
	pieces := strings.Split("*|**|_|__|`|```|~~|~~~|\\|[|]|(|)|](/a)|![|<|>|&amp;|&#35;|#|# |- |+ |1. |2) |> |---|===|:-:|: |\n|\n|\n\n| | |    |\t|a|한|x_y|@ana|https://example.com/|www.example.com|에서|a@example.com", "|")
	pieces = append(pieces, "|", "| a |")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		require.Equal(t, collapseSpace(text.String()), Text(Escape(text.String())), "%q as %q", text.String(), Escape(text.String()))
	}
}
