package hosttest

import (
	"sync"

	"madang/contract/call"
	"madang/contract/event"
	"madang/contract/visibility"
	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/ids"
)

// Articles says which articles exist, in the place of the article and read subgraphs. It sends no
// events, so the test decides when the subgraph hears of a change.
type Articles struct {
	// Board is where Add posts, and Author is who does.
	Board, Author ids.ID
	// Cached and Uncached are the two calls behind call.ArticleStates.
	Cached, Uncached *Peer[[]event.ArticleRef]
	// Checks is call.CheckArticle.
	Checks *Peer[event.ArticleRef]

	host     *Host
	mu       sync.Mutex
	states   map[event.ArticleRef]call.ArticleState
	maxDepth int
}

// AnswerArticles starts with one empty board. Like Answer, it must come before Start.
func (h *Host) AnswerArticles() *Articles {
	a := &Articles{Board: h.NewID(), Author: h.NewID(), host: h, states: map[event.ArticleRef]call.ArticleState{}, maxDepth: 10}
	states := func(refs []event.ArticleRef) []*call.ArticleState { return batch.Map(refs, a.state) }
	a.Checks = Answer(h, call.CheckArticle, a.state)
	a.Cached, a.Uncached = Answer(h, call.CachedArticleStates, states), Answer(h, call.LoadArticleStates, states)
	return a
}

// Add makes an article at the clock's time.
func (a *Articles) Add() event.ArticleRef { return a.AddOn(a.Board) }

// AddOn is Add on any board.
func (a *Articles) AddOn(board ids.ID) event.ArticleRef {
	ref := event.ArticleRef{ID: a.host.NewID(), Board: board}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.states[ref] = call.ArticleState{ArticleRef: ref, Revision: 1, Post: visibility.Post{Author: a.Author}}
	return ref
}

// Change changes the answers at once, and returns the event that tells of it.
func (a *Articles) Change(ref event.ArticleRef, alter func(*call.ArticleState)) stream.Event {
	a.mu.Lock()
	defer a.mu.Unlock()
	state := a.states[ref]
	state.ArticleRef = ref
	before := event.Place{Board: state.CurrentBoard(), State: state.State}
	alter(&state)
	state.Revision++
	a.states[ref] = state
	article := event.Article{ArticleRef: ref, Version: 1, Changes: state.Revision - 1, MovedTo: state.MovedTo, Deleted: state.State.IsFinal()}
	if !article.Deleted {
		article.Withheld = state.State
	}
	return event.ArticleChanged.Event(ref.Board, event.ArticleChange{Article: article, Before: &before})
}

// SetState is a Change of state.
func (a *Articles) SetState(ref event.ArticleRef, state visibility.State) stream.Event {
	return a.Change(ref, func(article *call.ArticleState) { article.State = state })
}

// Delete is SetState for good.
func (a *Articles) Delete(ref event.ArticleRef) stream.Event {
	return a.SetState(ref, visibility.Deleted)
}

// SetMaxCommentDepth changes that setting of every board.
func (a *Articles) SetMaxCommentDepth(depth int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.maxDepth = depth
}

func (a *Articles) state(ref event.ArticleRef) *call.ArticleState {
	a.mu.Lock()
	defer a.mu.Unlock()
	if state, ok := a.states[ref]; ok {
		state.MaxCommentDepth = a.maxDepth
		return &state
	}
	return nil
}
