package notification

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/notificationdb"
	"madang/graph"
	"madang/internal/batch"
	"madang/internal/mail"
)

// maxListed is how many notifications a mail spells out. It only counts the rest.
const maxListed = 10

// compose writes one mail of notifications that have passed the screen. It gives nil if all are gone since.
func (s *Service) compose(ctx context.Context, site string, to call.Recipient, of *notificationdb.Inbox, all []*Notification) (*mail.Message, error) {
	language, listed := mail.Language(to.Language), all[:min(len(all), maxListed)]
	say := wordingOf(language)
	body, err := s.describe(ctx, say, listed)
	if len(body) == 0 || err != nil {
		return nil, err
	}
	subject, rest := body[0].Text, len(all)-len(listed)
	if total := len(body) + rest; total > 1 {
		subject = fmt.Sprintf(say.several, total)
	}
	if rest > 0 {
		body = append(body, mail.Paragraph{Text: fmt.Sprintf(say.more, rest), Link: s.sender.Link("/notifications"), Label: say.seeAll})
	}
	stop := s.sender.Link(unsubscribePath + "?token=" + unsubscribeToken(of))
	return &mail.Message{
		To: to.Email, Site: site, Language: language, Subject: "[" + site + "] " + subject, Body: body, Unsubscribe: stop,
		Footer: []mail.Paragraph{{Link: s.sender.Link("/settings/email"), Label: say.choose}, {Link: stop, Label: say.Unsubscribe}},
	}, nil
}

// describe gives a paragraph for each notification whose actor and post are still there.
func (s *Service) describe(ctx context.Context, say *wording, rows []*Notification) (body []mail.Paragraph, err error) {
	actors, err := askEach(ctx, call.LoadUsers.Via(s.peers), batch.Map(rows, actorOf))
	if err != nil {
		return nil, err
	}
	texts, err := s.loadTexts(ctx, slices.DeleteFunc(batch.Map(rows, PostOf), func(ref event.PostRef) bool { return ref.ID == 0 }))
	if err != nil {
		return nil, err
	}
	for _, n := range rows {
		actor, text := actors[n.ActorID], texts[PostOf(n)]
		// The text may be newer than what the screen saw, and an edit can have had it held.
		isWithdrawn := n.ArticleID != 0 && (text == nil || !text.State.IsListed() && n.Kind != kindModeration)
		if isWithdrawn || n.ActorID != 0 && actor == nil {
			continue
		}
		body = append(body, mail.Paragraph{Text: say.headline(n, nameOf(actor)), Quote: quote(text), Link: s.sender.Link(pathOf(n, actor)), Label: say.open})
		if n.Reason != "" {
			body[len(body)-1].Quote = strings.TrimSpace(fmt.Sprintf(say.reason, n.Reason) + "\n\n" + quote(text))
		}
	}
	return body, nil
}

func (s *Service) loadTexts(ctx context.Context, posts []event.PostRef) (map[event.PostRef]*call.Text, error) {
	all := map[event.PostRef]*call.Text{}
	for _, alike := range batch.Group(posts, func(ref event.PostRef) bool { return ref.IsComment }) {
		texts, err := askEach(ctx, call.OwnerOf(alike[0].IsComment).Texts.Via(s.peers), alike)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, texts)
	}
	return all, nil
}

func nameOf(user *event.User) string {
	switch {
	case user == nil:
		return ""
	case user.ProfileHidden:
		return user.Handle
	}
	return cmp.Or(user.DisplayName, user.Handle)
}

func quote(text *call.Text) string {
	switch {
	case text == nil:
		return ""
	case text.Summary == nil:
		return upload.Excerpt(text.Body)
	}
	return strings.TrimSpace(text.Summary.Title + "\n" + text.Summary.Excerpt)
}

// pathOf is where the web app shows what a notification is about.
func pathOf(n *Notification, actor *event.User) string {
	switch {
	case n.CommentID != 0:
		return "/c/" + graph.PostID(PostOf(n))
	case n.ArticleID != 0:
		return "/a/" + graph.PostID(PostOf(n))
	case actor != nil:
		return "/u/" + url.PathEscape(actor.Handle)
	}
	return "/notifications"
}
