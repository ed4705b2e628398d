package sqldb

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// These two bound what each connection holds. A statement's program grows with its text.
const (
	preparedStatements = 32
	maxPreparedText    = 2 << 10
)

// preparing is a SQLite pool that keeps its latest queries prepared. Parsing and planning one takes longer
// than running it.
type preparing struct {
	*sql.DB
	mu         sync.Mutex
	statements *simplelru.LRU[string, *prepared]
}

type prepared struct {
	*sql.Stmt
	closed atomic.Bool
}

func newPreparing(pool *sql.DB) *preparing {
	statements, _ := simplelru.NewLRU[string, *prepared](preparedStatements+1, nil) // Only a size below one fails.
	return &preparing{DB: pool, statements: statements}
}

func (p *preparing) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if len(query) > maxPreparedText {
		return p.DB.QueryContext(ctx, query, args...)
	}
	statement, err := p.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil && statement.closed.Load() { // It was evicted just now.
		return p.DB.QueryContext(ctx, query, args...)
	}
	return rows, err
}

func (p *preparing) prepare(ctx context.Context, query string) (*prepared, error) {
	p.mu.Lock()
	known, ok := p.statements.Get(query)
	p.mu.Unlock()
	if ok {
		return known, nil
	}
	statement, err := p.PrepareContext(ctx, query) //nolint:sqlclosecheck // Its eviction closes it, or else the pool does.
	if err != nil {
		return nil, err
	}
	made := &prepared{Stmt: statement}
	if evicted := p.keep(query, made); evicted != nil {
		evicted.closed.Store(true)
		_ = evicted.Close() // Rows that are still open keep it until they are closed.
	}
	return made, nil
}

func (p *preparing) keep(query string, made *prepared) (evicted *prepared) {
	p.mu.Lock()
	defer p.mu.Unlock()
	evicted, _ = p.statements.Peek(query) // Another caller may have prepared it meanwhile.
	p.statements.Add(query, made)
	if p.statements.Len() > preparedStatements {
		_, evicted, _ = p.statements.RemoveOldest()
	}
	return evicted
}
