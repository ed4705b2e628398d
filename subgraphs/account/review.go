package account

import (
	"context"
	"slices"
	"strings"

	"madang/contract/call"
	"madang/contract/viewer"
	"madang/ent/accountdb/user"
	"madang/internal/ids"
	"madang/internal/store"
	"madang/internal/text"
)

// wordList finds any of many words in one pass over a text. The zero value has none.
type wordList struct {
	// A Replacer keeps its words in a trie, where a search for each in turn would read the text a thousand times.
	eraser *strings.Replacer
}

func newWordList(words []string) wordList {
	if len(words) == 0 {
		return wordList{}
	}
	var pairs []string
	for _, word := range words {
		pairs = append(pairs, text.Fold(word), "")
	}
	return wordList{strings.NewReplacer(pairs...)}
}

func (w wordList) occursIn(typed string) bool {
	if w.eraser == nil {
		return false
	}
	folded := text.Fold(typed)
	return len(w.eraser.Replace(folded)) < len(folded)
}

// screen says whether a post must wait for staff.
func (s *Service) screen(ctx context.Context, post call.Screening) (bool, error) {
	current, err := s.currentChoices(ctx)
	if err != nil {
		return false, err
	}
	member := s.db.Read.User.Query().Where(user.ID(post.Author), user.Role(string(viewer.Member)))
	switch {
	case slices.ContainsFunc(post.Texts, current.words.occursIn):
		return member.Exist(ctx)
	case current.ReviewNewMembers:
		return member.Where(user.OnProbation(true)).Exist(ctx)
	}
	return false, nil
}

// endProbation makes no new version, since no profile or event shows probation.
func (s *Service) endProbation(ctx context.Context, users []ids.ID) (struct{}, error) {
	return struct{}{}, store.Exec(ctx, s.db, func(tx *transaction) error {
		return tx.DB.User.Update().Where(user.IDIn(users...), user.OnProbation(true)).SetOnProbation(false).Exec(ctx)
	})
}
