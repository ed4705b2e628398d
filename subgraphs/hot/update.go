package hot

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"madang/contract/event"
	"madang/ent/hotdb"
	"madang/ent/hotdb/tally"
	"madang/internal/batch"
	"madang/internal/cache/window"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/store/sqldb"
)

// maxRounds bounds how often tallies are read again because another process revised them first.
const maxRounds = 10

// change alters an article's tally, and reports whether it did. It must be idempotent: applied a second time,
// it reports false.
type change struct {
	article event.ArticleRef
	apply   func(*hotdb.Tally) bool
}

// update makes a change, together with those of the other events that are being handled.
func (s *Service) update(ctx context.Context, article event.ArticleRef, apply func(*hotdb.Tally) bool) error {
	if article.ID < s.calendar.oldestKept() {
		return nil
	}
	_, err := s.changes.Do(ctx, struct{}{}, change{article, func(t *hotdb.Tally) bool { return !t.Deleted && apply(t) }})
	return err
}

// updateAll saves the changes, and then moves the articles in their cached lists. It moves them even if
// nothing changed, because a repeated event may be the retry of one that stopped between the two steps.
func (s *Service) updateAll(ctx context.Context, changes []change) error {
	superseded, latest, err := s.saveChanges(ctx, changes)
	if err != nil {
		return err
	}
	// New entries are added before old ones are removed, so that a reader never finds an article missing.
	if err := s.tops.Apply(ctx, s.listChanges(latest, window.Added)); err != nil {
		return err
	}
	articles := batch.Map(latest, func(r Ranked) ids.ID { return r.Article.ID })
	if _, err := s.ranks.PutAll(ctx, articles, batch.Map(latest, func(r Ranked) *Ranked { return &r })); err != nil {
		return err
	}
	return s.tops.Apply(ctx, s.listChanges(superseded, window.Removed))
}

// saveChanges uses optimistic locking, because the articles may be on several shards and a transaction can
// hold only one. A tally is saved only if no other process has saved it since it was read. Then all are read
// again, until applying the changes alters nothing.
func (s *Service) saveChanges(ctx context.Context, changes []change) (superseded, latest []Ranked, err error) {
	for range maxRounds {
		tallies, err := s.readTallies(ctx, changes)
		if err != nil {
			return nil, nil, err
		}
		revised := map[ids.ID]*hotdb.Tally{}
		for _, c := range changes {
			t := tallies[c.article.ID]
			if previous := s.weights.rank(t); c.apply(t) && revised[t.ID] == nil {
				t.Revision++
				revised[t.ID], superseded = t, append(superseded, previous)
			}
		}
		if len(revised) == 0 {
			return superseded, batch.Map(slices.Collect(maps.Values(tallies)), s.weights.rank), nil
		}
		if err := s.save(ctx, slices.Collect(maps.Values(revised))); err != nil {
			return nil, nil, err
		}
	}
	return nil, nil, fault.Outage("the hot lists", errors.New("other processes keep revising the same tallies"))
}

// readTallies gives an article that has none a tally at revision zero.
func (s *Service) readTallies(ctx context.Context, changes []change) (map[ids.ID]*hotdb.Tally, error) {
	tallies := make(map[ids.ID]*hotdb.Tally, len(changes))
	for _, c := range changes {
		tallies[c.article.ID] = &hotdb.Tally{ID: c.article.ID, BoardID: c.article.Board}
	}
	rows, err := s.db.Read.Tally.Query().Where(tally.IDIn(slices.Collect(maps.Keys(tallies))...)).All(ctx)
	for _, row := range rows {
		tallies[row.ID] = row
	}
	return tallies, err
}

func (s *Service) save(ctx context.Context, tallies []*hotdb.Tally) error {
	// Statements that lock their rows in one order do not deadlock.
	slices.SortFunc(tallies, func(a, b *hotdb.Tally) int { return cmp.Compare(a.ID, b.ID) })
	table := s.db.Autocommit.Tally
	return table.CreateBulk(batch.Map(tallies, func(t *hotdb.Tally) *hotdb.TallyCreate {
		return table.Create().SetID(t.ID).SetBoardID(t.BoardID).SetRevision(t.Revision).SetDeleted(t.Deleted).
			SetMovedTo(t.MovedTo).SetWithheld(t.Withheld).SetArticleRevision(t.ArticleRevision).
			SetLikes(t.Likes).SetLikesVersion(t.LikesVersion).SetComments(t.Comments).SetCommentsVersion(t.CommentsVersion).SetViews(t.Views)
	})...).OnConflict(sqldb.ReplaceIfNext(tally.FieldID, tally.FieldRevision)...).Exec(ctx)
}

// listChanges adds or removes each rank's entry in two lists: the site's and its board's.
func (s *Service) listChanges(ranks []Ranked, action window.Action) (changes []window.Change[list]) {
	for _, r := range ranks {
		if r.Score > 0 {
			day, entry := s.calendar.dayOf(r.Article.ID), r.entry()
			changes = append(changes,
				window.Change[list]{List: list{day: day}, Entry: entry, Action: action},
				window.Change[list]{List: list{day: day, board: r.board()}, Entry: entry, Action: action})
		}
	}
	return changes
}
