package sqliteindex

import (
	"cmp"
	"context"
	"math"
	"slices"

	"madang/contract/event"
	"madang/internal/batch"
	"madang/subgraphs/search/index"
)

// BM25's usual parameters.
const k1, b = 1.2, 0.75

// maxCounted is where counting a word's posts stops. All words that are in more weigh the same.
const maxCounted = 5000

// ranked is a match with its place in tiers, and its score.
type ranked struct {
	match
	tier  int
	score float64
}

func (s *search) byRelevance(ctx context.Context) ([]index.Hit, error) {
	start := max(s.After.Rank, 0)
	if start >= index.MaxRanked {
		return nil, nil
	}
	end := start + min(s.Limit, index.MaxRanked-start)
	candidates, err := s.candidates(ctx, end)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(candidates, func(x, y ranked) int {
		return cmp.Or(cmp.Compare(x.tier, y.tier), cmp.Compare(y.score, x.score), index.CompareNewest(x.post, y.post))
	})
	var hits []index.Hit
	for i := start; i < min(end, len(candidates)); i++ {
		hits = append(hits, index.Hit{Post: candidates[i].post, Revision: int(candidates[i].revision), Rank: i + 1})
	}
	return hits, nil
}

// candidates scores all matches, if they are few. Otherwise it scores the newest of each tier, until the tiers so
// far fill the list up to end. So an old article that has the words in its title is not lost among new comments.
func (s *search) candidates(ctx context.Context, end int) ([]ranked, error) {
	// Every expression starts with this one, so that phrases have the same numbers in all.
	everything := anyForm.expression(s.Query.Words...)
	newest, err := s.allOrNewest(ctx, everything, index.MaxRanked)
	if err != nil || len(newest) == 0 {
		return nil, err
	}
	scorer, err := s.newScorer(ctx)
	if err != nil {
		return nil, err
	}
	if len(newest) < index.MaxRanked {
		return batch.Map(newest, scorer.rank), nil
	}
	var candidates []ranked
	// Without loose forms, two tiers have the same expression, and the second has no posts.
	read := map[string][]match{everything: newest}
	taken := map[event.PostRef]bool{}
	for i := 0; i < len(tiers) && len(candidates) < end; i++ {
		demand := tiers[i].expression(s.Query.Words...)
		if _, ok := read[demand]; !ok {
			if read[demand], err = s.newest(ctx, everything+" AND "+demand, event.PostRef{}, index.MaxRanked); err != nil {
				return nil, err
			}
		}
		for _, m := range read[demand] {
			if r := scorer.rank(m); r.tier == i && !taken[r.post] {
				candidates, taken[r.post] = append(candidates, r), true
			}
		}
	}
	return candidates, nil
}

// scorer is BM25. FTS5 has its own, but that first counts all the posts of each word, which for a common one
// takes longer than all else.
type scorer struct {
	// forms and rarity are by word.
	forms      [][]form
	rarity     []float64
	meanLength float64
}

type totals struct{ posts, length float64 }

func (t *totals) columns() []any { return []any{&t.posts, &t.length} }

func (s *search) newScorer(ctx context.Context) (*scorer, error) {
	total, err := first(ctx, s.readers, (*totals).columns, `SELECT max(posts, 1), max(length, 1) FROM about`)
	if err != nil {
		return nil, err
	}
	sc := &scorer{meanLength: total.length / total.posts}
	for _, word := range s.Query.Words {
		// Rarity only weighs words against each other.
		rarity := 1.0
		if len(s.Query.Words) > 1 {
			having, err := s.postsHaving(ctx, word)
			if err != nil {
				return nil, err
			}
			rarity = math.Log1p((max(total.posts-having, 0) + 0.5) / (having + 0.5))
		}
		sc.forms, sc.rarity = append(sc.forms, formsOf(word)), append(sc.rarity, rarity)
	}
	return sc, nil
}

const countReadable = `
	SELECT count(*) FROM texts (?)
		CROSS JOIN posts ON key = texts.rowid
		CROSS JOIN threads ON article = iif(is_comment, shard, id)
	WHERE board NOT IN (SELECT value FROM json_each(?))`

// postsHaving counts only what the viewer may read. Otherwise the order of two posts of their own would tell them
// whether a word is on a staff board. A common word is spared the joins, as a few posts do not change its weight.
func (s *search) postsHaving(ctx context.Context, word index.Word) (float64, error) {
	expression := anyForm.expression(word)
	having, err := first(ctx, s.readers, single[float64], `SELECT count(*) FROM (SELECT 1 FROM texts (?) LIMIT ?)`, expression, maxCounted)
	if having == maxCounted || err != nil {
		return having, err
	}
	return first(ctx, s.readers, single[float64], countReadable, expression, s.exceptBoards)
}

func (sc *scorer) rank(m match) ranked {
	r := ranked{match: m}
	var missed [len(tiers)]bool
	counts := m.occurrences
	for word, forms := range sc.forms {
		var (
			frequency float64
			met       [len(tiers)]bool
		)
		for i, f := range forms {
			frequency += f.weight() * float64(counts[i])
			for t := range tiers {
				met[t] = met[t] || counts[i] > 0 && tiers[t].takes(f)
			}
		}
		for t := range tiers {
			missed[t] = missed[t] || !met[t]
		}
		r.score += sc.rarity[word] * frequency / (frequency + k1*(1-b+b*float64(m.length)/sc.meanLength))
		counts = counts[len(forms):]
	}
	r.tier = slices.Index(missed[:], false)
	return r
}

func (f form) weight() float64 {
	weight := 1.0
	if f.inTitle {
		weight *= index.TitleWeight
	}
	if !f.isExact {
		weight *= index.LooseWeight
	}
	return weight
}
