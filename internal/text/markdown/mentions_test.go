package markdown

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMentionsAreOutsideCodeQuotesAndLinks(t *testing.T) {
	for body, want := range map[string]string{
		"@ana, (@bo_b_1) and **@cy**.":                "ana bo_b_1 cy",
		"안녕@봄날님 @ana님께 @ㅋㅋ":                           "봄날님 ana님께 ㅋㅋ",
		"# @ana\n- @bob\n\n|@cy|\n|-|\n|@dee|":        "ana bob cy dee",
		"`@ana`\n\n    @bob\n\n```\n@cy\n```":         "",
		"> @ana\n> - @bob\n\n@cy":                     "cy",
		"[@ana](/x) ![@bob](https://x.test/a) @cy":    "cy",
		"https://x.test/@ana <https://x.test/@bob>":   "",
		"a@ana 1@bob _@cy é@dee e\u0301@eve b@x.test": "",
		`\@ana @ @a @@ @_@`:                           "",
	} {
		assert.Equal(t, want, strings.Join(Mentions(body), " "), body)
	}
}

func TestMentionLinksToAProfileAndLeavesTheRestAsItWas(t *testing.T) {
	const rel = `" rel="` + linkRel + `">`
	assert.Equal(t, `<p>&lt;<a href="/u/a_b`+rel+`@a_b</a> &amp; <a href="/u/%EB%B4%84%EB%82%A0`+rel+"@봄날</a><br>\nb</p>\n", HTML("<@a_b &amp; @봄날\nb"))
	many := HTML(strings.Repeat("@"+strings.Repeat("봄", 60)+" ", 500))
	assert.Equal(t, maxMentionLinks, strings.Count(many, "<a "))
}
