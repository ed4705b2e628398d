package analysis_test

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/internal/text/markdown"
	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

func show(t *testing.T, typed, title, body string) analysis.Shown {
	t.Helper()
	query, err := analysis.Parse(typed)
	require.NoError(t, err)
	shown, _ := analysis.Show(query, title, body)
	return shown
}

func TestMarksWhatMatched(t *testing.T) {
	for _, test := range []struct{ typed, text, want string }{
		{"눈", "첫눈이 눈", "첫<mark>눈</mark>이 <mark>눈</mark>"},
		{"첫눈 눈이", "첫눈이다", "<mark>첫눈이</mark>다"},
		{"눈", norm.NFD.String("첫눈이"), "첫<mark>눈</mark>이"},
		{"영화를", "영화는 영화를", "<mark>영화</mark>는 <mark>영화를</mark>"},
		{"ete run", "L'Été, running", "L&#39;<mark>Été</mark>, <mark>running</mark>"},
		{"ガ", "ｶﾞｲﾄﾞ", "<mark>ｶﾞ</mark>ｲﾄﾞ"},
		{`"red fox" -cat`, "red, fox red", "<mark>red, fox</mark> red"},
		{"snow", `<script>alert("x")</script> snow <mark>`, "&lt;script&gt;alert(&#34;x&#34;)&lt;/script&gt; <mark>snow</mark> &lt;mark&gt;"},
		{`"a b" amp lt`, "a<b & c", "<mark>a&lt;b</mark> &amp; c"},
	} {
		assert.Equal(t, analysis.Shown{TitleHTML: test.want, SnippetHTML: test.want}, show(t, test.typed, test.text, test.text), test.typed)
	}
	assert.Equal(t, analysis.Shown{TitleHTML: "새 <mark>공지</mark>사항", SnippetHTML: "공지"}, show(t, "ㄱㅈ", "새 공지사항", "**공지**"))
}

func TestSnippetIsAroundTheBestMatch(t *testing.T) {
	filler := strings.Repeat("filler ", 100)
	assert.Regexp(t, `^…(filler )+<mark>snow</mark> and <mark>rain</mark>( filler)+…$`,
		show(t, "snow rain", "", "snow snow snow "+filler+"snowing rains "+filler+"snow and rain "+filler).SnippetHTML)
	assert.Regexp(t, `^…(filler )+<mark>snow</mark>$`, show(t, "snow", "", filler+"snow").SnippetHTML)
	assert.Regexp(t, `^start( filler)+…$`, show(t, "snow", "snow", "start "+filler).SnippetHTML)

	const family = "👨‍👩‍👧"
	assert.Regexp(t, `^…(`+family+`)+<mark>눈</mark>(`+family+`)+…$`,
		show(t, "눈", "", strings.Repeat(family, 99)+"눈"+strings.Repeat(family, 99)).SnippetHTML)
}

var (
	onlyMarks = regexp.MustCompile(`^[^<>]*(<mark>[^<>]+</mark>[^<>]*)*$`)
	validTerm = regexp.MustCompile(`^([a-z0-9~^]|[^\x00-\x7f\pZ])+$`)
)

func TestAnyTextGivesSafeSnippetsAndValidTerms(t *testing.T) {
	dice := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"눈", "첫", " ", " ", "\n", "snow", "<b>", "&", `"`, "-", "*", "\u0301", "\u200d", "ﷺ", "㈜", "ﾞ", "\xff", strings.Repeat("é", 90)}
	random := func(n int) string {
		var text strings.Builder
		for range 1 + dice.IntN(n) {
			if dice.IntN(4) == 0 {
				text.WriteRune(dice.Int32N(0x20000))
			} else {
				text.WriteString(pieces[dice.IntN(len(pieces))])
			}
		}
		return text.String()
	}
	for range 300 {
		title, body := random(10), random(150)
		query, err := analysis.Parse(random(2))
		require.NoError(t, err)
		shown, _ := analysis.Show(query, title, body)
		require.Regexp(t, onlyMarks, shown.TitleHTML)
		require.Regexp(t, onlyMarks, shown.SnippetHTML)
		text := html.UnescapeString(strings.NewReplacer("<mark>", "", "</mark>", "").Replace(shown.SnippetHTML))
		require.LessOrEqual(t, utf8.RuneCountInString(text), analysis.MaxSnippetLength)
		require.Contains(t, norm.NFC.String(markdown.Text(body)), strings.Trim(text, "…"))

		document := analysis.Analyse(index.Entry{}, title, body)
		for _, term := range append(document.Title.Terms, document.Body.Terms...) {
			require.True(t, len(term) <= 80 && validTerm.MatchString(term), "%q", term)
		}
	}
}
