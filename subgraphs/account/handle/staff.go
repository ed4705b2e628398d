package handle

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// titles are what staff are called.
var titles = strings.Fields(`
	admin admins administrator administrators moderator moderators moderation staff sysop webmaster
	administrateur moderateur administrador moderador админ администратор модератор
	운영자 운영진 운영팀 관리자 관리인 관리팀 어드민 스태프 모더레이터
	管理人 管理者 運営 管理员 管理員 版主`)

// trimmings are words that leave a title a title, as in site_admin.
var trimmings = strings.Fields(`
	the real official site forum board community team head chief lead super sys system madang
	공식 사이트 게시판 총 부 최고 마당 님 公式`)

// lookalikes has, for a Latin letter, the digits and the letters of any script that pass for it in either case.
var lookalikes = map[rune]string{
	'a': "4аαɑᴀ", 'd': "ԁđɗᴅ", 'e': "3еεᴇ", 'f': "ꜰғ", 'i': "1lıɪіιӏ", 'l': "1iӏ", 'm': "мμᴍ",
	'n': "пηνɴո", 'o': "0øоοօᴏ", 'r': "гʀ", 's': "5ѕꜱ", 't': "7тτᴛ",
}

// padding may stand anywhere. The second range is lone jamo, which decorate Korean names.
const padding = `[_\p{Nd}\x{3131}-\x{318e}]*`

var posing = regexp.MustCompile("^" + padding + anyOf(trimmings) + "*" + anyOf(titles) + "+" + anyOf(trimmings) + "*$")

// anyOf matches each of the words, also with letters swapped for lookalikes, repeated or spaced out.
func anyOf(words []string) string {
	patterns := make([]string, len(words))
	for i, word := range words {
		for _, letter := range word {
			shapes := "[" + string(letter) + lookalikes[letter] + "]"
			if letter == 'm' {
				shapes += "|rn"
			}
			patterns[i] += "(?:" + shapes + ")+" + padding
		}
	}
	return "(?:" + strings.Join(patterns, "|") + ")"
}

// PosesAsStaff reports whether the whole handle reads as a title of staff. One that only contains a title,
// as badminton does, is fine.
func (h Handle) PosesAsStaff() bool {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(h.Key))
	return posing.MatchString(norm.NFC.String(unaccented))
}
