package account

import (
	"fmt"

	"madang/internal/mail"
)

// wording is the text of one kind of letter in one language. Of a user's own text it has only the handle,
// since a confirmation can be sent to anyone, and a display name could carry spam there.
type wording struct {
	subject string
	// opening has a %s for the handle.
	opening, action, terms, otherwise string
}

var wordings = map[purpose]map[mail.Language]wording{
	toConfirm: {
		mail.English: {
			subject:   "Confirm your address",
			opening:   "The account %s would like to use this address.",
			action:    "Confirm the address",
			terms:     "The link works once, for a day.",
			otherwise: "If that is not your account, ignore this mail, and the address will not be used.",
		},
		mail.Korean: {
			subject:   "이메일 주소를 확인해 주세요",
			opening:   "%s 계정에 이 주소를 등록하려고 합니다.",
			action:    "주소 확인하기",
			terms:     "링크는 하루 동안 한 번만 쓸 수 있습니다.",
			otherwise: "본인의 계정이 아니라면 이 메일을 무시하세요. 주소는 등록되지 않습니다.",
		},
	},
	toReset: {
		mail.English: {
			subject:   "Reset your password",
			opening:   "Someone has asked to reset the password of your account, %s.",
			action:    "Choose a new password",
			terms:     "The link works once, for an hour.",
			otherwise: "If that was not you, ignore this mail. Your password stays as it is.",
		},
		mail.Korean: {
			subject:   "비밀번호 재설정",
			opening:   "%s 계정의 비밀번호 재설정 요청을 받았습니다.",
			action:    "새 비밀번호 정하기",
			terms:     "링크는 한 시간 동안 한 번만 쓸 수 있습니다.",
			otherwise: "직접 요청하지 않았다면 이 메일을 무시하세요. 비밀번호는 바뀌지 않습니다.",
		},
	},
}

func (w wording) message(site, handle, url string) mail.Message {
	return mail.Message{
		Site: site, Subject: "[" + site + "] " + w.subject,
		Body:   []mail.Paragraph{{Text: fmt.Sprintf(w.opening, handle)}, {Link: url, Label: w.action}, {Text: w.terms}},
		Footer: []mail.Paragraph{{Text: w.otherwise}},
	}
}
