package forum

import (
	"context"
	"errors"

	"madang/subgraphs/article"
	"madang/subgraphs/article/oldurl"
	"madang/web"
)

func (c cleaner) oldURLs(a Article) (inserts []insert) {
	for _, typed := range a.OldURLs {
		address, err := oldurl.ParseExact(typed)
		// The front page gives way to an address with a query, as in /?p=7.
		if err == nil && web.IsOwn(address.Path) && (address.Path != "/" || address.String() == "/") {
			err = errors.New("Madang has a page there") //nolint:staticcheck // It is a name.
		}
		if err != nil {
			c.note(unusableURL, "%.80q: %v", typed, err)
			continue
		}
		inserts = append(inserts, insert{`INSERT INTO old_urls VALUES (?, ?, ?, ?)`, []any{a.File, a.Line, a.ID, address.String()}})
	}
	return inserts
}

func (f *Forum) loadOldURLs(ctx context.Context) error {
	var origin Origin
	var r article.OldAddressRecord
	forms, last := oldurl.Forms{}, ""
	const query = `SELECT file, line, address, id, board FROM old_urls CROSS JOIN article_ids ON key = article ORDER BY address, id`
	return f.db.Each(ctx, query, []any{&origin.File, &origin.Line, &r.Address, (*int64)(&r.Article), (*int64)(&r.Board)}, func() error {
		address, err := oldurl.Parse(r.Address)
		if r.Address == last {
			err = errors.New("an older article has it")
		} else if err == nil {
			err = forms.Add(address)
		}
		if err != nil {
			f.Report.Note(unusableURL, origin, "%.80q: %v", r.Address, err)
			return nil
		}
		last, r.ID = r.Address, f.newID()
		return f.take(new(r))
	})
}
