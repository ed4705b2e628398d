package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/contract/event"
	st "madang/e2e/sitetest"
)

const (
	projectedBoard   = `{ board(slug: "general") { name articleCount articles(first: 100) { nodes { id } } } }`
	projectedArticle = `query($id: ID!) { article(id: $id) { title body bodyHtml excerpt version editedAt likeCount commentCount } }`
)

func TestProjectionEqualsOwnersForAnyOrderAndRepetitionOfEvents(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			dice, site := rand.New(rand.NewPCG(seed, 0)), st.Start(t)
			recorded := site.RecordEvents(event.BoardChanged.Name, event.ArticleChanged.Name, event.LikesChanged.Name, event.ThreadChanged.Name)
			articles := liveRandomly(site, dice, 80)
			snapshot := func() []string {
				state := []string{site.Guest().Ask(projectedBoard, nil).Raw}
				for _, id := range articles {
					state = append(state, site.Guest().Ask(projectedArticle, st.Vars{"id": id}).Raw)
				}
				return state
			}
			history := recorded()
			site.Settle()
			site.WipeRedis()
			owners := snapshot()

			// From here on the owners claim that the board is empty, and answer nothing else. So all
			// that the projection shows has come from the events.
			site.Answer("article/internal/list_articles", "[]")
			site.Answer("article/internal/article_standings", "[]") // Moderation asks about each delete.
			site.Record("article/internal/article_texts")           // This lets it through. Search asks about each event, and read never.
			for _, route := range []string{"article", "like/internal/count_likes", "comment/internal/count_comments"} {
				site.Refuse(route)
			}
			for range 3 {
				site.WipeRedis()
				site.Redeliver(history[0]) // The board, so that reading it opens its window.
				assert.Equal(t, [][]string{{}}, boardPages(site.Guest(), 100))

				delivery := slices.Clone(history)
				for range len(history) / 2 {
					delivery = append(delivery, history[dice.IntN(len(history))])
				}
				dice.Shuffle(len(delivery), func(i, j int) { delivery[i], delivery[j] = delivery[j], delivery[i] })
				site.Redeliver(delivery...)

				assert.Equal(t, owners, snapshot())
			}
		})
	}
}

// liveRandomly makes a history of writes, and returns every article that it created.
func liveRandomly(site *st.Site, dice *rand.Rand, steps int) (all []string) {
	admin, board, fans := site.Admin(), site.General(), site.Crowd(3)
	var live []string
	versions, comments := map[string]int{}, map[string][]string{}
	for step := range steps {
		text, roll := fmt.Sprint("step **", step, "**"), dice.IntN(10)
		if step%20 == 0 {
			admin.Ask(`mutation($input: UpdateBoardInput!) { updateBoard(input: $input) { board { id } } }`,
				st.Vars{"input": st.Vars{"id": board, "name": text}})
		}
		if len(live) < 3 || roll == 0 {
			id := admin.Post(board, text)
			// Each count gets an event, as the owners will not be there to say that it is zero.
			admin.Ask(st.Like, st.Vars{"id": id})
			comments[id], versions[id] = []string{admin.Comment(id, "", text)}, 1
			all, live = append(all, id), append(live, id)
			continue
		}
		at, fan := dice.IntN(len(live)), fans[dice.IntN(len(fans))]
		switch id := live[at]; roll {
		case 1:
			admin.Ask(st.DeleteArticle, st.Vars{"id": id})
			live = slices.Delete(live, at, at+1)
		case 2, 3:
			admin.Ask(st.UpdateArticle, st.Vars{"input": st.Vars{"id": id, "expectedVersion": versions[id], "title": text, "body": text}})
			versions[id]++
		case 4, 5:
			fan.Ask(st.Like, st.Vars{"id": id})
		case 6:
			fan.Ask(st.Unlike, st.Vars{"id": id})
		case 7, 8:
			comments[id] = append(comments[id], fan.Comment(id, "", text))
		default:
			admin.Ask(st.DeleteComment, st.Vars{"id": comments[id][dice.IntN(len(comments[id]))]})
		}
	}
	return all
}
