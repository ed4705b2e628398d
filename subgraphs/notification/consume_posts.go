package notification

import (
	"cmp"
	"context"
	"slices"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/ent/notificationdb/notification"
	"madang/internal/ids"
	"madang/subgraphs/notification/mention"
)

// maxMentioned is how many users a post may have told before its edits tell no more. Otherwise one post, edited
// again and again, could reach the whole site past the rates of new posts.
const maxMentioned = 50

// writing is a post that has just appeared, or been edited.
type writing struct {
	post
	author ids.ID
	body   string
	isNew  bool
	// answer is for the author of what a comment is written under. It is nil for an article.
	answer *Notification
}

func (s *Service) followArticle(ctx context.Context, change event.ArticleChange) error {
	article := &change.Article
	w := writing{post: post{article: article.ArticleRef}, author: article.Author, body: change.Body, isNew: change.IsCreate()}
	switch {
	case change.Before == nil && change.Actor == article.Author:
		return s.tellOfWriting(ctx, w, article.State())
	case change.Before == nil:
		return nil // Such as a lock, which changes neither its text nor who sees it.
	}
	if change.Before.State == visibility.Held && article.State().IsListed() {
		if err := s.tellOfApproved(ctx, w); err != nil {
			return err
		}
	}
	return s.announceSight(ctx, w.post)
}

func (s *Service) followThread(ctx context.Context, change event.ThreadChange) error {
	w := writing{post: post{change.Article, change.Subject().ID}, author: change.Author, isNew: change.Kind == event.Created}
	if w.answer = draft(kindComment, change.ArticleAuthor, w.author, w.post); change.IsReply {
		w.answer = draft(kindReply, change.ParentAuthor, w.author, w.post)
	}
	switch change.Kind {
	case event.Created, event.Edited:
		if change.HasAtSign && change.State != visibility.Held {
			text, err := s.loadText(ctx, w.post)
			if text == nil {
				return err
			}
			w.body = text.Body
		}
		return s.tellOfWriting(ctx, w, change.State)
	case event.Restored, event.Withheld, event.Deleted:
		if change.Approved {
			if err := s.tellOfApproved(ctx, w); err != nil {
				return err
			}
		}
		return s.announceSight(ctx, w.post)
	}
	return nil
}

// tellOfApproved treats a post as new, unless it is from the past and may have been held only for an edit.
func (s *Service) tellOfApproved(ctx context.Context, w writing) error {
	text, err := s.loadText(ctx, w.post)
	if text == nil {
		return err
	}
	w.body, w.isNew = text.Body, text.Version == 1 || w.id() >= s.horizon()
	return s.tell(ctx, w)
}

// tellOfWriting leaves a held post for its approval. A hidden one has its rows now, which show after an undo.
func (s *Service) tellOfWriting(ctx context.Context, w writing, state visibility.State) error {
	if state == visibility.Held || w.isNew && w.id() < s.horizon() {
		return nil
	}
	return s.tell(ctx, w)
}

func (s *Service) tell(ctx context.Context, w writing) error {
	named, err := s.newlyNamed(ctx, w)
	if err != nil {
		return err
	}
	if len(named) > 0 && !w.isNew {
		if told, err := s.countMentioned(ctx, w.post); told >= maxMentioned || err != nil {
			return err
		}
	}
	var news []*Notification
	if w.answer != nil && w.isNew {
		news = append(news, w.answer)
	}
	for _, user := range named {
		if w.answer == nil || user != w.answer.UserID {
			news = append(news, draft(kindMention, user, w.author, w.post))
		}
	}
	return s.deliver(ctx, news...)
}

// countMentioned asks every shard.
func (s *Service) countMentioned(ctx context.Context, in post) (int, error) {
	return s.db.Read.Notification.Query().
		Where(notification.ArticleID(in.article.ID), notification.CommentID(in.comment), notification.Kind(kindMention)).Count(ctx)
}

// newlyNamed leaves out those whom the post named in the past. All who were named since then have a row.
func (s *Service) newlyNamed(ctx context.Context, w writing) ([]ids.ID, error) {
	find, horizon := call.FindHandles.Via(s.peers), s.horizon()
	named, err := mention.Named(ctx, find, w.body)
	if len(named) == 0 || w.isNew || w.id() >= horizon {
		return named, err
	}
	history := call.ArticleHistory
	if w.comment != 0 {
		history = call.CommentHistory
	}
	bodies, err := history.Do(ctx, s.peers, call.HistoryQuery{Post: w.ref(), Before: horizon.Time()})
	for i := 0; i < len(bodies) && len(named) > 0 && err == nil; i++ {
		var earlier []ids.ID
		earlier, err = mention.Named(ctx, find, bodies[i])
		named = slices.DeleteFunc(named, func(user ids.ID) bool { return slices.Contains(earlier, user) })
	}
	return named, err
}

// loadText gives nil for a post that is deleted.
func (s *Service) loadText(ctx context.Context, of post) (*call.Text, error) {
	texts, err := call.OwnerOf(of.ref().IsComment).Texts.Do(ctx, s.peers, []event.PostRef{of.ref()})
	return cmp.Or(texts...), err
}
