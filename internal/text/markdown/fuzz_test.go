package markdown

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

var (
	// allowedTag is the whole grammar of the output's tags. Any other < must have been escaped.
	allowedTag = regexp.MustCompile(`<(?:` + strings.Join([]string{
		`/?(?:p|h[1-6]|blockquote|ul|ol|li|pre|code|em|strong|del|table|thead|tbody|tr|th|td)`,
		`br|hr|/a`,
		`a href="[^"<>]*"(?: title="[^"<>]*")? rel="nofollow ugc noopener"`,
		`img src="(?i:https):[^"<>]*" alt="[^"<>]*"(?: title="[^"<>]*")? loading="lazy" referrerpolicy="no-referrer"`,
		`ol start="\d+"|li value="\d+"`,
		`code class="language-[\w+#.-]+"`,
		`t[hd] align="(?:left|center|right)"`,
		`input(?: checked="")? disabled="" type="checkbox"`,
	}, "|") + `)>`)
	href      = regexp.MustCompile(`<a href="([^"]*)"`)
	urlScheme = regexp.MustCompile(`^[a-z][a-z0-9+.-]*:`)
)

// browserScheme finds a scheme as a browser would, which skips control characters and spaces.
func browserScheme(attribute string) string {
	pieces := strings.FieldsFunc(html.UnescapeString(attribute), func(r rune) bool { return r <= ' ' })
	return urlScheme.FindString(strings.ToLower(strings.Join(pieces, "")))
}

func assertSafeAndBounded(t *testing.T, body string) {
	t.Helper()
	source := []byte(normalize(body))
	LocalImages{}.parseWithinBudget(source) // HTML would hide a panic.

	out := HTML(body)
	require.True(t, utf8.ValidString(out))
	require.LessOrEqual(t, len(out), 6*utf8.RuneCountInString(body)+16<<10)
	require.NotContains(t, allowedTag.ReplaceAllString(out, ""), "<")
	for _, link := range href.FindAllStringSubmatch(out, -1) {
		require.Contains(t, []string{"", "http:", "https:", "mailto:"}, browserScheme(link[1]))
	}

	excerpt := Excerpt(body)
	require.True(t, utf8.ValidString(excerpt))
	require.LessOrEqual(t, utf8.RuneCountInString(excerpt), ExcerptLength)
}

func FuzzOutputHasOnlyAllowedMarkup(f *testing.F) {
	for _, address := range forbiddenAddresses {
		f.Add("[a](" + address + ` "t") ![b](` + address + ") <" + address + ">")
	}
	f.Add("# a\n> - [x] **b**은 ~~c~~ `d`\n\n2. e\n2024. 1. 2.\n---\n```go\nf\n```")
	f.Add("|a|b|\n|:-:|-:|\n|`c\\|`|[![d\ne](https://x.test 't')][f]|\n\n[f]: /g")
	f.Add("<img src=x onerror=a> www.x.test b@x.test <b@x.test> https://x.test/\"a \x00\xff")
	f.Add("[a]: b\n[c]: www.x.test\n- [d]: /e\n\n[c] [f](g) 주소:https://예시.한국/a(b)에서 C:\\a\\_b\\\n>_< 홍*동\n~~~ a\n\n3. a\n7. b")
	f.Add("```a b\nc\n```\n> a|b\n> -|-\n>\t`c|d`|e|f")
	f.Add("@a_b *@cd* \\@ef &amp;@봄날님  \n\t@gh\\\n- @ij\n\n|@kl\\|@mn|\n|-|")
	f.Fuzz(assertSafeAndBounded)
}
