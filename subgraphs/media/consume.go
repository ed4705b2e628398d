package media

import (
	"context"
	"slices"

	"madang/contract/event"
	"madang/contract/upload"
	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/usage"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
)

func (s *Service) followArticle(ctx context.Context, change event.ArticleChange) error {
	var named []upload.Name
	if article := &change.Article; article.Author != 0 {
		named = inPost(article.Author, change.Body, article)
	}
	if change.IsCreate() && len(named) == 0 {
		return nil
	}
	return s.follow(ctx, placeOf(change.Article.Post()), named...)
}

func (s *Service) followThread(ctx context.Context, change event.ThreadChange) error {
	if change.Closed {
		return s.dropThread(ctx, change.Article.ID)
	}
	comment := change.Subject()
	isOnlyState := change.Kind == event.Withheld || change.Kind == event.Restored
	if comment.ID == 0 || isOnlyState || change.Kind == event.Created && len(change.Uploads) == 0 {
		return nil
	}
	return s.follow(ctx, placeOf(comment.Post()), change.Uploads...)
}

func (s *Service) followUser(ctx context.Context, change event.UserChange) error {
	if change.Action != event.UserProfileSet {
		return nil
	}
	return s.follow(ctx, profileOf(change.ID), change.Avatar)
}

func (s *Service) followLogo(ctx context.Context, change event.LogoChange) error {
	return s.follow(ctx, logo, change.Logo)
}

// changed is a place that an event is about.
type changed struct {
	place
	namesImages bool
}

// deriveChanged passes over the places that neither had images nor name any, which is most. If an earlier event
// that names one is yet to be handled, its handler reads the place as it then is.
func (s *Service) deriveChanged(ctx context.Context, _ struct{}, changes []changed) error {
	have, err := s.storedUses(ctx, batch.Map(changes, func(c changed) place { return c.place }))
	if err != nil {
		return err
	}
	var places []place
	for i, change := range changes {
		if change.namesImages || have[i] != "" {
			places = append(places, change.place)
		}
	}
	return s.derive(ctx, places...)
}

// follow takes the images that the event names. They have been used, even if the place has dropped them by now.
func (s *Service) follow(ctx context.Context, at place, named ...upload.Name) error {
	named = slices.DeleteFunc(named, func(name upload.Name) bool { return name == "" })
	// The uses come first. The other way round, a new post's image would for a moment be nobody's to see.
	if _, err := s.toDerive.Do(ctx, struct{}{}, changed{at, len(named) > 0}); err != nil {
		return err
	}
	for some := range slices.Chunk(batch.Map(named, func(name upload.Name) string { return string(name) }), verify.PageSize) {
		missed, err := s.db.Read.Image.Query().Where(image.NameIn(some...), image.EverUsed(false)).Select(image.FieldName).Strings(ctx)
		if err != nil {
			return err
		}
		if err := s.updateEach(ctx, missed, func(update *mediadb.ImageUpdate) { update.SetEverUsed(true) }); err != nil {
			return err
		}
	}
	return nil
}

// dropThread is for the comments of a deleted article, which go with no events of their own.
func (s *Service) dropThread(ctx context.Context, article ids.ID) error {
	for after, last := (place{inComment, article, 0}).key(), (place{inComment, article, ids.Max}).key(); ; {
		keys, err := s.db.Read.Usage.Query().Where(usage.PlaceGT(after), usage.PlaceLTE(last)).
			Order(usage.ByPlace()).Limit(verify.PageSize).Select(usage.FieldPlace).Strings(ctx)
		if len(keys) == 0 || err != nil {
			return err
		}
		if err := s.derive(ctx, batch.Map(keys, parsePlace)...); err != nil {
			return err
		}
		after = keys[len(keys)-1]
	}
}

// followDeletion leaves the work to the sweep, which does not wait a day for the images of a deleted account.
func (s *Service) followDeletion(ctx context.Context, deletion event.Deletion) error {
	for {
		names, err := s.db.Read.Image.Query().Where(image.UploaderID(deletion.User), image.Ready(true), s.isNotDue()).
			Limit(verify.PageSize).Select(image.FieldName).Strings(ctx)
		if len(names) == 0 || err != nil {
			return err
		}
		if err := s.makeDue(ctx, names); err != nil || len(names) < verify.PageSize {
			return err
		}
	}
}
