package notification

import (
	"context"

	"madang/contract/call"
	"madang/internal/ids"
	"madang/internal/text"
	"madang/subgraphs/notification/mention"
)

// Mentioned is the user whom the word after an @ names, or zero.
func (s *Service) Mentioned(ctx context.Context, word string) (ids.ID, error) {
	if err := text.CheckCharacters("word", word); err != nil {
		return 0, err
	}
	users, err := mention.Resolve(ctx, call.FindHandles.Via(s.peers), word)
	if len(users) == 0 {
		return 0, err
	}
	return users[0], nil
}
