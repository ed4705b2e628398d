package media

import (
	"context"
	"maps"
	"slices"
	"strings"

	"madang/ent/mediadb"
	"madang/ent/mediadb/image"
	"madang/ent/mediadb/usage"
	"madang/internal/admin/verify"
	"madang/internal/batch"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/store/sqldb"
)

// uses is the images that a place uses. A verify.Table compares values, so it is one text: the names in order
// with spaces between, and earlierMark after each that only an earlier version shows.
type uses string

const earlierMark = "(earlier)"

// useSet says of each name whether only an earlier version shows it.
type useSet map[string]bool

func (set useSet) text() uses {
	names := slices.Sorted(maps.Keys(set))
	for i, name := range names {
		if set[name] {
			names[i] += earlierMark
		}
	}
	return uses(strings.Join(names, " "))
}

func (u uses) set() useSet {
	set := useSet{}
	for entry := range strings.FieldsSeq(string(u)) {
		name, earlier := strings.CutSuffix(entry, earlierMark)
		set[name] = earlier
	}
	return set
}

// useSets gathers the uses of many places.
type useSets map[place]useSet

// add lets the present version of a post outrank the earlier ones.
func (sets useSets) add(at place, name string, earlier bool) {
	if sets[at] == nil {
		sets[at] = useSet{}
	}
	if _, known := sets[at][name]; !known || !earlier {
		sets[at][name] = earlier
	}
}

func (sets useSets) of(places []place) []uses {
	return batch.Map(places, func(p place) uses { return sets[p].text() })
}

// derive brings the uses of up to a page of places in line with what their owners say.
func (s *Service) derive(ctx context.Context, places ...place) error {
	return s.usesTable("images in use", nil).Derive(ctx, batch.Distinct(places))
}

func (s *Service) usesTable(what string, walk verify.Walk[place]) verify.Table[place, uses] {
	return verify.Table[place, uses]{
		What: what, Stage: verify.Derived, Walk: walk, ID: place.publicID, Want: s.wantedUses, Have: s.storedUses, Store: s.storeUses,
	}
}

func (s *Service) storedUses(ctx context.Context, places []place) ([]uses, error) {
	if len(places) == 0 {
		return nil, nil
	}
	rows, err := s.db.Read.Usage.Query().Where(usage.PlaceIn(batch.Map(places, place.key)...)).All(ctx)
	sets := useSets{}
	for _, row := range rows {
		sets.add(parsePlace(row.Place), row.Name, row.Earlier)
	}
	return sets.of(places), err
}

func (s *Service) wantedUses(ctx context.Context, places []place) ([]uses, error) {
	shown, err := s.showings(ctx, places)
	if err != nil {
		return nil, err
	}
	uploaders, err := s.uploadersOf(ctx, batch.Distinct(batch.Map(shown, func(one showing) string { return string(one.name) })))
	if err != nil {
		return nil, err
	}
	// An authorless post uses only images whose uploader has gone too. Otherwise a member could link to an image
	// of a staff board, and make it public by deleting their account.
	var inDoubt []ids.ID
	for _, one := range shown {
		if one.authorless {
			inDoubt = append(inDoubt, uploaders[string(one.name)])
		}
	}
	deleted, err := s.deletedAmong(ctx, inDoubt...)
	sets := useSets{}
	for _, one := range shown {
		if uploader, exists := uploaders[string(one.name)]; exists && (!one.authorless || deleted[uploader]) {
			sets.add(one.place, string(one.name), one.earlier)
		}
	}
	return sets.of(places), err
}

// uploadersOf leaves out the names that were made up, and those of erased images.
func (s *Service) uploadersOf(ctx context.Context, names []string) (map[string]ids.ID, error) {
	uploaders := map[string]ids.ID{}
	for some := range slices.Chunk(names, verify.PageSize) {
		rows, err := s.db.Read.Image.Query().Where(image.NameIn(some...), image.Ready(true)).Select(image.FieldName, image.FieldUploaderID).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			uploaders[row.Name] = row.UploaderID
		}
	}
	return uploaders, nil
}

// useEdit sets or removes one use.
type useEdit struct {
	name, place     string
	wanted, earlier bool
}

func (e useEdit) id() string { return e.name + e.place }

func (s *Service) storeUses(ctx context.Context, changes []verify.Change[place, uses]) error {
	var edits []useEdit
	for _, change := range changes {
		have, want := change.Have.set(), change.Want.set()
		for name := range have {
			if _, stays := want[name]; !stays {
				edits = append(edits, useEdit{name: name, place: change.Key.key()})
			}
		}
		for name, earlier := range want {
			if was, has := have[name]; !has || was != earlier {
				edits = append(edits, useEdit{name: name, place: change.Key.key(), wanted: true, earlier: earlier})
			}
		}
	}
	for _, together := range byShard(s, edits, func(e useEdit) string { return e.name }) {
		for some := range slices.Chunk(together, verify.PageSize) {
			if err := store.Exec(ctx, s.db, func(tx *transaction) error { return s.editUses(ctx, tx, some) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// byShard groups what may share a transaction: everything, or on shards what is about one image.
func byShard[T any](s *Service, items []T, name func(T) string) [][]T {
	isWhole := s.db.Together(ids.Max) == store.AllShards
	return batch.Group(items, func(item T) string {
		if isWhole {
			return ""
		}
		return name(item)
	})
}

// editUses holds the lock that the sweep takes, so an image never gains a use while it is being given up.
func (s *Service) editUses(ctx context.Context, tx *transaction, edits []useEdit) error {
	names := batch.Distinct(batch.Map(edits, func(e useEdit) string { return e.name }))
	ready, err := tx.DB.Image.Query().Where(image.NameIn(names...), image.Ready(true), sqldb.ForUpdate).Order(image.ByName()).Select(image.FieldName).Strings(ctx)
	if err != nil {
		return err
	}
	if _, err := tx.DB.Usage.Delete().Where(usage.NameIn(names...), usage.IDIn(batch.Map(edits, useEdit.id)...)).Exec(ctx); err != nil {
		return err
	}
	added := slices.DeleteFunc(slices.Clone(edits), func(e useEdit) bool { return !e.wanted || !slices.Contains(ready, e.name) })
	err = tx.DB.Usage.MapCreateBulk(added, func(row *mediadb.UsageCreate, i int) {
		row.SetID(added[i].id()).SetName(added[i].name).SetPlace(added[i].place).SetEarlier(added[i].earlier)
	}).Exec(ctx)
	if err != nil {
		return err
	}
	return s.noteWhetherUsed(ctx, tx, names)
}

func (s *Service) noteWhetherUsed(ctx context.Context, tx *transaction, names []string) error {
	used, err := tx.DB.Usage.Query().Where(usage.NameIn(names...)).Unique(true).Select(usage.FieldName).Strings(ctx)
	if err != nil {
		return err
	}
	if len(used) > 0 {
		if err := tx.DB.Image.Update().Where(image.NameIn(used...)).SetEverUsed(true).ClearUnusedSince().Exec(ctx); err != nil {
			return err
		}
	}
	unused := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(used, name) })
	if len(unused) == 0 {
		return nil
	}
	// They are due at once, since only the sweep knows whether the uploader has gone, and with them the day's wait.
	return tx.DB.Image.Update().Where(image.NameIn(unused...), image.Ready(true), image.UnusedSinceIsNil()).
		SetUnusedSince(s.instant(0)).SetDueAt(s.instant(0)).Exec(ctx)
}

// updateEach changes images in as few statements as shards allow.
func (s *Service) updateEach(ctx context.Context, names []string, change func(*mediadb.ImageUpdate)) error {
	for _, together := range byShard(s, names, verify.Itself) {
		for some := range slices.Chunk(together, verify.PageSize) {
			update := s.db.Autocommit.Image.Update().Where(image.NameIn(some...))
			change(update)
			if err := update.Exec(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}
