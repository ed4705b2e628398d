package memorycache

import (
	"context"
	"time"

	"madang/internal/cache"
)

// entries implements cache.Entries.
type entries struct{ copies *copies }

// part is one named value of a row. Its json is empty while it has only a lock.
type part struct {
	name, json string
	version    int
	freshUntil int64
	lock       *lock
}

func (p part) entry() cache.Entry {
	if len(p.json) > cache.LongValue {
		return cache.Entry{LongSize: len(p.json), FreshUntil: p.freshUntil}
	}
	return cache.Entry{JSON: p.json, FreshUntil: p.freshUntil}
}

// part returns an empty one if the row has none of that name.
func (r record) part(name string) part {
	for _, p := range r.parts {
		if p.name == name {
			return p
		}
	}
	return part{name: name}
}

// withPart returns a copy of the parts, in which one is replaced or added.
func withPart(parts []part, changed part) []part {
	at := 0
	for at < len(parts) && parts[at].name != changed.name {
		at++
	}
	next := make([]part, max(len(parts), at+1))
	copy(next, parts)
	next[at] = changed
	return next
}

// updatePart is copies.update for one part of a row.
func (e entries) updatePart(key, name string, change func(*record, *part) bool) {
	e.copies.update(key, func(r *record) bool {
		p := r.part(name)
		if !change(r, &p) {
			return false
		}
		r.parts = withPart(r.parts, p)
		return true
	})
}

func (e entries) Read(_ context.Context, keys, parts []string) ([][]cache.Entry, error) {
	rows := cache.NewRows(len(keys), len(parts))
	for i, key := range keys {
		r := e.copies.get(key)
		for j, name := range parts {
			rows[i][j] = r.part(name).entry()
		}
	}
	return rows, nil
}

func (e entries) ReadLong(_ context.Context, keys []string, name string) ([]string, error) {
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = e.copies.peek(key).part(name).json
	}
	return values, nil
}

func (e entries) Claim(_ context.Context, keys []string, name, token string) ([]cache.Claim[cache.Entry], error) {
	claims, mine := make([]cache.Claim[cache.Entry], len(keys)), newLock(token)
	for i, key := range keys {
		e.updatePart(key, name, func(_ *record, p *part) bool {
			claims[i] = cache.Claim[cache.Entry]{Won: !p.lock.isHeld(), Held: p.entry()}
			p.lock = mine
			return claims[i].Won
		})
	}
	return claims, nil
}

func (e entries) Release(_ context.Context, keys []string, name, token string) error {
	for _, key := range keys {
		if !e.copies.peek(key).part(name).lock.isHeldBy(token) {
			continue // Put has ended it, as it nearly always has.
		}
		e.updatePart(key, name, func(_ *record, p *part) bool {
			isMine := p.lock.isHeldBy(token)
			p.lock = nil
			return isMine
		})
	}
	return nil
}

func (e entries) Put(_ context.Context, name string, puts []cache.Put) ([]string, error) {
	newer, now := make([]string, len(puts)), time.Now()
	for i, put := range puts {
		e.updatePart(put.Key, name, func(r *record, p *part) bool {
			isEvent, isEmpty := put.Token == "", p.json == ""
			if !isEmpty && p.version > put.Version {
				newer[i] = p.json
			}
			if isEvent && !isEmpty && p.version >= put.Version || !isEvent && !p.lock.isHeldBy(put.Token) {
				return false
			}
			if newer[i] == "" {
				p.json, p.version = put.JSON, put.Version
				if until := now.Add(put.KeptFor); until.After(r.keptUntil) {
					r.keptUntil = until
				}
			}
			if !isEvent {
				// The load is over. Ending its lock here saves Release a write.
				p.freshUntil, p.lock = put.FreshUntil, nil
			}
			return true
		})
	}
	return newer, nil
}

func (e entries) Expire(_ context.Context, keys []string, name string) error {
	for _, key := range keys {
		e.updatePart(key, name, func(_ *record, p *part) bool {
			p.freshUntil, p.lock = 0, nil
			return true
		})
	}
	return nil
}

func (e entries) Forget(_ context.Context, keys []string, name string) error {
	for _, key := range keys {
		e.updatePart(key, name, func(_ *record, p *part) bool {
			*p = part{name: name}
			return true
		})
	}
	return nil
}
