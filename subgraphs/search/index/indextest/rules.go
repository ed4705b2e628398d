package indextest

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/unicode/norm"

	"madang/subgraphs/search/analysis"
	"madang/subgraphs/search/index"
)

// rules has posts, each with queries that find it and queries that miss it.
var rules = []struct {
	title, body  string
	find, missed []string
}{
	// Case, accents, width and normal form.
	{body: "Un été à Noël, le cœur de la Straße", find: []string{"ETE", "noel", "Nöel", "coeur", "STRASSE", "ｅｔｅ", norm.NFD.String("été")}},
	{body: "ＧＯ１２ ﬁn ｶﾞｲﾄﾞ ΟΔΌΣ İzmir", find: []string{"go12", "fin", "ガイド", "οδος", "izmir"}, missed: []string{"カイト"}},
	{body: norm.NFD.String("한글 café"), find: []string{"한글", "글", "cafe"}, missed: []string{"하"}},
	{body: "co\u00adop\u200ber Madang™", find: []string{"cooper", "madang"}, missed: []string{"op"}},
	{body: "किताब", find: []string{"किताब"}, missed: []string{"कताब", "क"}},

	// Inside runs.
	{
		body:   "서울에 첫눈이 왔다. 감동적이다",
		find:   []string{"서울", "눈", "감동", "동적이", "첫눈이", "눈 서울", norm.NFD.String("첫눈"), norm.NFKD.String("감동")},
		missed: []string{"눈첫", "에첫", "다감", "감적", "서울 부산", "누"},
	},
	{body: "아이폰15를 샀다", find: []string{"아이폰15", "폰15", "15", "아이폰 15"}, missed: []string{"아이폰1", "아이폰16", "5"}},
	{body: "東京タワーへ行く 我爱北京", find: []string{"京", "タワー", "へ行", "北京"}, missed: []string{"京東"}},
	{body: "가나 나다", missed: []string{"가나다"}},
	{body: "웃겨ㅋㅋㅠㅠ", find: []string{"ㅋㅋ", "ㅠ", "겨ㅋ", norm.NFKD.String("ㅋㅋ")}, missed: []string{"큐"}},

	// Whole words.
	{body: "Go는 gopher의 언어", find: []string{"go", "gopher", "go는"}, missed: []string{"goph", "pher"}},
	{body: strings.Repeat("x", 150) + "a", find: []string{strings.Repeat("x", 150) + "a"}, missed: []string{strings.Repeat("x", 150) + "b"}},

	// Inflections and particles.
	{body: "She runs the libraries", find: []string{"run", "running", "library", `"runs"`}, missed: []string{`"run"`, `"library"`, "runner"}},
	{body: "walk", find: []string{"walked", "walks"}, missed: []string{`"walked"`, `“walked”`}},
	{body: "영화는 학교 앞 집", find: []string{"영화를", "영화가", "학교에서는", "학교로", "집으로", "집이"}, missed: []string{`"영화를"`, "영화관"}},
	{body: "Rust 15", find: []string{"Rust를", "15가"}},
	{body: "회사 마당 작은 정원", missed: []string{"사과", "마을", "작가", "정도", "회의"}},

	// Initial consonants.
	{title: "오늘의 공지사항", find: []string{"ㄱㅈㅅㅎ", "ㅈㅅ", "ㅎ", "ㅇㄱ", "ㄱㅈ 오늘"}, missed: []string{`"ㄱㅈㅅㅎ"`, "ㄱㅅ", "ㅎㅇ"}},
	{title: "가나 and 나다", missed: []string{"ㄱㄴㄷ"}},
	{body: "공지사항", missed: []string{"ㄱㅈㅅㅎ"}},

	// Phrases and exclusion.
	{
		title: "red fox", body: "quick, brown dog 첫 눈",
		find:   []string{`"quick brown"`, `"red fox" dog`, `"dog 첫 눈"`, "dog -cat", `dog -"brown quick"`, "dog -dogs", "brown-quick", "--dog", "＂red fox＂"},
		missed: []string{`"brown quick"`, `"quick dog"`, `"fox quick"`, `"눈 red"`, `"첫눈"`, "dog -fox", "dog -눈", `dog -"quick brown"`, "-cat", "dog －fox"},
	},

	// No other syntax.
	{
		body:   "C++ and a title: x, 100% near",
		find:   []string{"C++", "a AND", "title:x", "100%", `"title`, "x*", "(x)", "^x ~x", `x\`, "NEAR(a x)", "x -", `x ""`, "x\x00"},
		missed: []string{`"`, "*", "-", " ", "😀", "x OR y", "x NOT y", "ti*"},
	},

	// Only what a reader sees.
	{
		body:   "**bo**ld [label](https://example.com/address) `code` &eacute;t&eacute; <script>\n\n```rust\nfenced\n```",
		find:   []string{"bold", "label", "code", "ete", "script", "fenced"},
		missed: []string{"address", "eacute", "rust"},
	},
}

func findsByTheRules(s *Site) {
	var documents []index.Document
	for _, rule := range rules {
		documents = append(documents, s.Article(rule.title, rule.body))
	}
	s.Put(documents...)
	for i, rule := range rules {
		for _, typed := range slices.Concat(rule.find, rule.missed) {
			want := slices.Contains(rule.find, typed)
			assert.Equal(s, want, slices.Contains(s.Find(typed), documents[i].Post), "%q in %q %q", typed, rule.title, rule.body)
			_, matches := analysis.Show(s.Request(typed).Query, rule.title, rule.body)
			assert.Equal(s, want, matches, "Show of %q in %q %q", typed, rule.title, rule.body)
		}
	}
}
