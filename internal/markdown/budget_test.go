package markdown

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// fill repeats each part in turn for an equal share of the longest body.
func fill(parts ...string) string {
	var body strings.Builder
	for _, part := range parts {
		body.WriteString(strings.Repeat(part, MaxLength/len(parts)/len([]rune(part))))
	}
	return body.String()
}

// overBudget would take goldmark quadratic time, or make quadratic output.
var overBudget = map[string]string{
	"brackets":               fill("["),
	"images":                 fill("!["),
	"blank lines in lists":   strings.Repeat("+ ", 10) + "a" + fill("\n"),
	"title on many lines":    `[a](b "` + fill("c\n") + `")`,
	"unclosed destinations":  fill("[a]("),
	"unclosed angle links":   fill("[a](<b"),
	"nested brackets":        fill("[", "]"),
	"nested images":          fill("![", "](a)"),
	"labels on many lines":   fill("[a]\n"),
	"emphasis inside a word": fill("*a"),
	"mixed emphasis":         fill("**_"),
	"mismatched emphasis":    fill("*a_ "),
	"rule of three":          "a**b" + fill("c* "),
	"unclosed code spans":    fill("\\`` "),
	"address search":         fill("a_"),
	"sparse table":           fill("|a") + "\n" + fill("|-") + "\n" + fill("a\n"),
	"escaped pipes":          "|a|\n|-|\n" + fill("`\\|`\n"),
	"definitions":            fill("[a]:b\n"),
	"reference expansion":    "[a]: " + strings.Repeat("b", MaxLength/2) + "\n\n" + strings.Repeat("[a]\n\n", MaxLength/10),
}

// withinBudget is hostile too, but takes linear time.
var withinBudget = map[string]string{
	"quotes":          fill(">"),
	"lists":           fill("- ") + "a",
	"deep and again":  fill(">>>>>>>>>>>>>>>>>>>>a\n\n"),
	"backticks":       "a" + fill("`"),
	"angle brackets":  fill("<"),
	"tildes":          "a" + fill("~"),
	"nested strong":   fill("*", "a", "*"),
	"quotation marks": fill(`"`),
	"combining marks": fill("\u0301"),
	"list items":      fill("-\n"),
}

func TestQuadraticBodyShowsAsPlainText(t *testing.T) {
	for name, body := range overBudget {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, plainHTML(body), HTML(body))
			assert.NotEmpty(t, Excerpt(body))
		})
	}
}

func TestHostileBodyGivesSafeAndBoundedOutput(t *testing.T) {
	for name, body := range withinBudget {
		t.Run(name, func(t *testing.T) { assertSafeAndBounded(t, body) })
	}
}

func TestMarkersPastTheDepthLimitAreText(t *testing.T) {
	assert.Equal(t, 20, strings.Count(HTML(fill(">")), "<blockquote>"))
	assert.Equal(t, 10, strings.Count(HTML(fill("+ ")), "<ul>"))
}

var longPosts = map[string]struct{ body, tag string }{
	"prose":               {fill("Some **bold**, `code` and a [link](https://x.test/a_b).\n\n"), "<strong>"},
	"one long paragraph":  {fill("오늘의 **마당(madang)**은 10~20명이 모였고, 자세한 내용은 다음과 같이 정리해 두었습니다. [참고]\n"), "<strong>"},
	"lines of links":      {fill("[An article worth reading](https://x.test/articles/12345)\n"), "<a "},
	"one line of links":   {fill("[An article worth reading](https://x.test/articles/12345), "), "<a "},
	"list of addresses":   {fill("- https://x.test/wiki/Some_long_name_(a)?b=c\n"), "<a "},
	"table of 1,500 rows": {"|a|b|c|d|e|\n|-|-|-|-|-|\n" + fill("| one | *two* | 3 | 4 | five |\n"), "<td>"},
	"code":                {"```\n" + fill("a[i] = *p_q | b[j](`c`);\n") + "```", "<pre>"},
}

func TestLongPostKeepsItsMarkup(t *testing.T) {
	for name, post := range longPosts {
		t.Run(name, func(t *testing.T) { assert.Contains(t, HTML(post.body), post.tag) })
	}
}

func BenchmarkHTML(b *testing.B) {
	bodies := maps.Clone(overBudget)
	maps.Copy(bodies, withinBudget)
	for name, post := range longPosts {
		bodies["post of "+name] = post.body
	}
	for _, name := range slices.Sorted(maps.Keys(bodies)) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				HTML(bodies[name])
			}
		})
	}
}

func BenchmarkExcerpt(b *testing.B) {
	for b.Loop() {
		Excerpt(longPosts["prose"].body)
	}
}
