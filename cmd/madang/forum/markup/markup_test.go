package markup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/cmd/madang/forum/markup"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

func TestHTMLShowsWhatItShowed(t *testing.T) {
	for source, want := range map[string]string{
		`<p><b>굵게</b>와 <i>기울임</i>, <s>old</s></p><p>a<br>b</p>`:                                 "<p><strong>굵게</strong>와 <em>기울임</em>, <del>old</del></p><p>a<br>b</p>",
		`<script>alert(1)</script><style>p{}</style><p onclick="x()">safe</p>`:                  "<p>safe</p>",
		`<a href="javascript:alert(1)">press</a>`:                                               "<p>press</p>",
		`<p>*stars* &lt;b&gt; &amp;lt; C:\work\_old</p><p># one</p><p>1. two</p>`:               `<p>*stars* &lt;b&gt; &amp;lt; C:\work\_old</p><p># one</p><p>1. two</p>`,
		`https://example.com/a_b_c`:                                                             `<p><a href="https://example.com/a_b_c">https://example.com/a_b_c</a></p>`,
		`<iframe src="https://example.com/v/1"></iframe>`:                                       `<p><a href="https://example.com/v/1">https://example.com/v/1</a></p>`,
		"<pre><code>a *b*  \n&lt;c&gt;</code></pre>":                                            "<pre><code>a *b*  &lt;c&gt;</code></pre>",
		`Title<br>===<br>2*<b>3</b>*4 <span>*</span>a<span>*</span> 10<sup>2</sup>`:             "<p>Title<br>===<br>2*<strong>3</strong>*4 *a* 10²</p>",
		`<table><tr><td colspan="30000" rowspan="10000">x</td></tr><tr><td>y</td></tr></table>`: "<p>x</p><p>y</p>",
		`<ul><li>a</li></ul><ul><li>b</li></ul>`:                                                "<ul><li><p>a</p></li><li><p>b</p></li></ul>",
		`<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>`:             "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>c</td><td>d</td></tr></tbody></table>",
		`<table><tr><td>a</td><td>b<table><tr><td>c</td></tr></table></td></tr></table>`:        "<p>a</p><p>b</p><table><thead><tr><th>c</th></tr></thead></table>",
	} {
		body, err := markup.FromHTML(source)
		require.NoError(t, err)
		assert.Equal(t, want, strings.NewReplacer("\n", "", ` rel="nofollow ugc noopener"`, "").Replace(markdown.HTML(body)), "%s as %q", source, body)
	}
}

func TestSplitLosesNothingAndKeepsToTheLimit(t *testing.T) {
	for _, unit := range []string{"word ", "한", "\u1112\u1161\u11ab", "👨‍👩‍👧", "line\n", "a paragraph\n\n", "\u0958", "\u0301"} {
		body := "a" + strings.Repeat(unit, 300)
		parts := markup.Split(body, 100)
		assert.Equal(t, strings.Join(strings.Fields(body), ""), strings.Join(strings.Fields(strings.Join(parts, "")), ""), "%q", unit)
		for _, part := range parts {
			require.NoError(t, text.Body("part", part, 100), "%q", unit)
			assert.False(t, strings.HasSuffix(part, "\u200d") || strings.HasSuffix(part, "wor") || strings.HasSuffix(part, "\u1161"), "%q is cut inside", unit)
		}
	}
}

func TestCodeThatIsSplitStaysCode(t *testing.T) {
	parts := markup.Split("```go\n"+strings.Repeat("a := *b*\n", 15)+"```\nafter", 100)
	require.Len(t, parts, 2)
	assert.Regexp(t, `^<pre><code>(a := \*b\*\n)+</code></pre>\n<p>after</p>`, markdown.HTML(parts[1]))
}

func TestCodeThatIsOneHugeCharacterIsSplit(t *testing.T) {
	parts := markup.Split("```\nx"+strings.Repeat("\u0301", 150), 100)
	assert.Equal(t, 150, strings.Count(strings.Join(parts, ""), "\u0301"))
	for _, part := range parts {
		assert.LessOrEqual(t, len([]rune(part)), 100)
	}
}

func TestOnlyImagesGetNewAddresses(t *testing.T) {
	assert.Equal(t, "[![a](A.PNG \"t\")](a.png) ![](B C.PNG) ![](D(1).PNG) ![e][1] [f][2] ![g]\n\n  [1]: E.PNG\n[2]: f.png\n[G]: G.PNG",
		markup.ReplaceImages("[![a](a.png \"t\")](a.png) ![](<b c.png>) ![](d(1).png) ![e][1] [f][2] ![g]\n\n  [1]: e.png\n[2]: f.png\n[G]: g.png", strings.ToUpper))
}
