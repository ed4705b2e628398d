package notification

import (
	"fmt"

	"madang/contract/event"
	"madang/internal/mail"
)

// wording is all that this subgraph says to people, in one language. The page for unsubscribing uses the exported fields.
type wording struct {
	// deeds has a format for each kind, which takes the actor's name.
	deeds   map[string]string
	rulings map[event.ActionKind]string
	// likes takes a name and how many like the post in all. several and more take a number, and reason a text.
	likes, several, more, reason string
	open, seeAll, choose         string

	Language                                       mail.Language
	Unsubscribe, Question, Stopped, BadLink, Retry string
}

var english = &wording{
	deeds: map[string]string{
		kindComment: "%s commented on your article", kindReply: "%s replied to your comment", kindMention: "%s mentioned you",
		kindFollow: "%s followed you", kindLike: "%s liked your post",
	},
	rulings: map[event.ActionKind]string{event.Hide: "Staff hid your post", event.Approve: "Staff approved your post", event.Ban: "Staff banned your account"},
	likes:   "%[2]d people liked your post, the latest being %[1]s", several: "%d new notifications", more: "And %d more.", reason: "Reason: %s",
	open: "Open", seeAll: "See all notifications", choose: "Choose what is mailed to you",

	Language: mail.English, Unsubscribe: "Unsubscribe",
	Question: "Stop all mail about your notifications? You will still see them on the site.",
	Stopped:  "You will get no more mail about notifications. You can turn it on again in your settings.",
	BadLink:  "This link is incomplete or no longer valid. You can stop the mail in your settings.",
	Retry:    "That did not work. Please try again in a moment.",
}

var korean = &wording{
	deeds: map[string]string{
		kindComment: "%s님이 내 글에 댓글을 남겼습니다", kindReply: "%s님이 내 댓글에 답글을 남겼습니다", kindMention: "%s님이 나를 언급했습니다",
		kindFollow: "%s님이 나를 팔로우합니다", kindLike: "%s님이 내 글을 좋아합니다",
	},
	rulings: map[event.ActionKind]string{event.Hide: "운영진이 내 글을 숨겼습니다", event.Approve: "운영진이 내 글을 승인했습니다", event.Ban: "운영진이 내 계정을 정지했습니다"},
	likes:   "%[1]s님 등 %[2]d명이 내 글을 좋아합니다", several: "새 알림 %d개", more: "알림이 %d개 더 있습니다.", reason: "사유: %s",
	open: "보기", seeAll: "알림 모두 보기", choose: "메일로 받을 알림 고르기",

	Language: mail.Korean, Unsubscribe: "수신 거부",
	Question: "알림 메일을 모두 그만 받을까요? 알림은 사이트에서 계속 볼 수 있습니다.",
	Stopped:  "이제 알림 메일을 보내지 않습니다. 설정에서 다시 켤 수 있습니다.",
	BadLink:  "링크가 잘렸거나 더 이상 쓸 수 없습니다. 설정에서 메일을 끌 수 있습니다.",
	Retry:    "처리하지 못했습니다. 잠시 뒤에 다시 시도해 주세요.",
}

func wordingOf(language mail.Language) *wording {
	if language == mail.Korean {
		return korean
	}
	return english
}

func (w *wording) headline(n *Notification, actor string) string {
	switch {
	case n.Kind == kindModeration:
		return w.rulings[event.ActionKind(n.ActionKind)]
	case n.ActorCount > 1:
		return fmt.Sprintf(w.likes, actor, n.ActorCount)
	}
	return fmt.Sprintf(w.deeds[n.Kind], actor)
}
