package e2e

import (
	st "madang/e2e/sitetest"
	"madang/graph"
)

// moderationDamage gives the site hides, a purge, holds and reports. It returns ways to damage them, by the
// difference that each makes, and a function that reads the queue.
func (s *derivedSite) moderationDamage() (damage map[string]func(), queue func() string) {
	staff := moderatedSite{Site: s.Site, t: s.t, admin: s.Admin()}
	staff.keeper = staff.admin
	staff.holdWords("casino")
	spammer := s.SignUp("spammer")
	spammer.Ask(st.Like, st.Vars{"id": s.article})
	hiddenArticle, hiddenComment, restored := s.fan.Post(s.board, "hidden"), s.fan.Comment(s.article, "", "hidden"), s.fan.Post(s.board, "restored")
	heldArticle, heldComment, approved := s.fan.Post(s.board, "casino"), s.fan.Comment(s.article, s.comment, "casino"), s.fan.Post(s.board, "casino")
	for _, post := range []string{restored, hiddenArticle} {
		s.reader.Ask(reportMutation, st.Vars{"id": post})
	}
	staff.later()
	articleHide, commentHide, undone, purge := staff.hide(hiddenArticle), staff.hide(hiddenComment), staff.hide(restored), staff.purge(spammer)
	staff.undo(undone)
	staff.approve(approved)

	ofPost := func(subgraph, statement, post string) func() {
		return func() { s.Exec(subgraph, statement+" WHERE id = ?", graph.ParsePostID(post).ID) }
	}
	inQueue := func(statement string) func() { return func() { s.Exec("moderation", statement) } }
	stale := graph.ParsePostID(approved)
	damage = map[string]func(){
		"marks of an action " + articleHide: ofPost("article", "UPDATE articles SET marks = NULL, withheld = 0, unlisted = 0", hiddenArticle),
		"marks of an action " + commentHide: ofPost("comment", "UPDATE comments SET marks = NULL, withheld = 0, absent = 0", hiddenComment),
		"marks of an action " + undone:      ofPost("article", "UPDATE articles SET marks = REPLACE(marks, 'true', 'false'), withheld = 1, unlisted = 1", restored),
		"marks of an action " + purge:       func() { s.Exec("like", "UPDATE likes SET marks = NULL, withheld = 0") },

		"comment's absence from its thread " + heldComment: ofPost("comment", "UPDATE comments SET absent = 0", heldComment),
		"comment's absence from its thread " + s.comment:   ofPost("comment", "UPDATE comments SET absent = 1", s.comment),

		"held article in the queue " + heldArticle: inQueue("DELETE FROM holds"),
		"held comment in the queue " + heldComment: inQueue("DELETE FROM holds"),
		"queue's held post " + approved: func() {
			s.Insert("moderation", "holds (id, shard)", [][]any{{stale.ID.String() + stale.Shard.String() + "a", stale.Shard}})
		},
		"queue's reported post " + restored:      inQueue("UPDATE reports SET closed = 1"),
		"queue's reported post " + hiddenArticle: inQueue("UPDATE reports SET closed = 0"),
	}
	return damage, func() string {
		return staff.admin.Ask(`{ moderationQueue { nodes { postId held reportCount } } }`, nil).Raw
	}
}
