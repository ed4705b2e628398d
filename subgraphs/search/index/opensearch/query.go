package opensearch

import (
	"slices"
	"strconv"
	"strings"

	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/search/index"
)

var (
	onlyTitle  = []string{titleField}
	bothFields = []string{titleField, bodyField}
	weights    = map[string]float64{titleField: index.TitleWeight, bodyField: 1}
)

// tier narrows a search to one of the tiers of index.Relevance. The zero value takes all.
type tier struct{ has, lacks []object }

func tiersOf(query index.Query) []tier {
	titleExactly := everyWord(query, onlyTitle, false)
	if !slices.ContainsFunc(query.Words, func(word index.Word) bool { return len(word.Loose) > 0 }) {
		return []tier{{has: []object{titleExactly}}, {lacks: []object{titleExactly}}}
	}
	title, exactly := everyWord(query, onlyTitle, true), everyWord(query, bothFields, false)
	return []tier{
		{has: []object{titleExactly}},
		{has: []object{title}, lacks: []object{titleExactly}},
		{has: []object{exactly}, lacks: []object{title}},
		{lacks: []object{title, exactly}},
	}
}

func matching(request index.Request, within tier) object {
	has, lacks := append([]object{placed(request)}, within.has...), append([]object{}, within.lacks...)
	if request.Author != 0 {
		has = append(has, anyID("author", []ids.ID{request.Author}))
	}
	for _, excluded := range request.Query.Excluded {
		lacks = append(lacks, phrase(excluded, bothFields, 1)...)
	}
	return object{"bool": object{"must": everyWord(request.Query, bothFields, true), "filter": has, "must_not": lacks}}
}

// placed selects the live articles on the boards that are asked for, and their comments.
func placed(request index.Request) object {
	board := object{"exists": object{"field": "board"}}
	if request.Board != 0 {
		board = anyID("board", []ids.ID{request.Board})
	}
	articles := object{"bool": object{"filter": board, "must_not": anyID("board", request.ExceptBoards)}}
	comments := object{"has_parent": object{"parent_type": articleRole, "query": articles}}
	switch request.Kind {
	case index.Articles:
		return articles
	case index.Comments:
		return comments
	default:
		return object{"bool": object{"should": []object{articles, comments}}}
	}
}

func everyWord(query index.Query, fields []string, loosely bool) object {
	return object{"bool": object{"must": batch.Map(query.Words, func(word index.Word) object {
		forms := phrase(word.Exact, fields, 1)
		if loosely {
			for _, loose := range word.Loose {
				forms = append(forms, phrase(loose, fields, index.LooseWeight)...)
			}
		}
		return object{"bool": object{"should": forms}}
	})}}
}

// phrase has a query for each field.
func phrase(terms index.Phrase, fields []string, weight float64) []object {
	return batch.Map(fields, func(field string) object {
		return object{"match_phrase": object{field: object{"query": strings.Join(terms, " "), "boost": weight * weights[field]}}}
	})
}

func term(field string, value any) object { return object{"term": object{field: value}} }

func anyID(field string, values []ids.ID) object {
	return object{"terms": object{field: batch.Map(values, func(id ids.ID) string { return strconv.FormatInt(int64(id), 10) })}}
}
