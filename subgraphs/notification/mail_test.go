package notification_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/contract/event"
	"madang/contract/viewer"
	"madang/graph"
	"madang/internal/apitest"
	"madang/internal/events/stream"
	"madang/internal/mail/mailtest"
	"madang/subgraphs/internal/hosttest"
)

const anaAddress = "ana@madang.example"

// startWithMail has ana ask for mail of these kinds.
func startWithMail(t *testing.T, kinds ...string) (*world, *mailtest.Server) {
	server := mailtest.New(t)
	w := startWith(t, server.Settings())
	w.ana.Ask(setMailed, vars{"kinds": kinds})
	return w, server
}

// awaitMail lets all the mail that is owed come due, and waits until none is.
func (w *world) awaitMail() {
	w.Clock.Advance(5 * time.Minute)
	apitest.Eventually(w.t, func(t *assert.CollectT) { assert.Zero(t, w.Rows("inboxes WHERE due_at IS NOT NULL")) })
}

func mailedKinds(by, of *hosttest.User) string {
	return by.Entity("User", of.ID, "mailedNotifications").Get("mailedNotifications").Raw
}

func TestBurstOfTheChosenKindsIsOneMailInTheReadersLanguage(t *testing.T) {
	t.Parallel()
	w, server := startWithMail(t, "COMMENT", "LIKE")
	bo, bom := w.signUp("bo"), w.signUp("bom")
	bom.Ask(setMailed, vars{"kinds": []string{"MENTION"}})
	burst := []stream.Event{w.followed(bo, w.ana), w.followed(bom, bo)}
	for range 11 {
		burst = append(burst, w.commented(bo, "Hello"))
	}
	last := w.comment(bo, "<b>Look</b>, @bom")
	w.Deliver(burst...)
	w.Deliver(event.ThreadChanged.Event(0, last), w.liked(bom.User, bo.User))
	w.awaitMail()

	require.Len(t, server.To(anaAddress), 1)
	got := server.Next(anaAddress)
	assert.Equal(t, "[Madang] 13 new notifications", got.Subject)
	assert.Contains(t, got.Text, "bo commented on your article\n> <b>Look</b>, @bom\n")
	assert.Contains(t, got.Text, mailtest.PublicURL+"/c/"+graph.CommentID(last.Subject()))
	assert.Contains(t, got.Text, "2 people liked your post, the latest being bo\n> Spring\n")
	assert.Contains(t, got.Text, "And 3 more.")
	assert.Contains(t, got.HTML, "&lt;b&gt;Look")
	assert.Equal(t, "[Madang] bo님이 나를 언급했습니다", server.Next("bom@madang.example").Subject)
	assert.Empty(t, server.To("bo@madang.example"), "by default nothing is mailed")

	w.Deliver(w.liked(w.NewID()), w.commented(bom, "Later"))
	w.awaitMail()
	assert.Equal(t, "[Madang] bom commented on your article", server.Next(anaAddress).Subject, "neither the earlier ones nor an unread like come again")
}

func TestMailLeavesOutWhatIsReadHiddenOrBlockedByThen(t *testing.T) {
	t.Parallel()
	w, server := startWithMail(t, "COMMENT")
	bo, pest := w.signUp("bo"), w.signUp("pest")
	w.Deliver(w.commented(bo, "Read"))
	w.ana.Ask(markRead, nil)
	hidden := w.comment(bo, "Hidden")
	w.Deliver(event.ThreadChanged.Event(0, hidden), w.commented(pest, "Blocked"))
	w.Deliver(w.hide(hidden))
	w.setBlocked(w.ana, pest, true)
	assert.Equal(t, 2, w.Rows("notifications WHERE owes_mail = 1"))
	w.awaitMail()
	assert.Zero(t, server.Attempts(anaAddress))
}

func TestMailOutlastsAnOutageAndARestartButNotARefusal(t *testing.T) {
	t.Parallel()
	w, server := startWithMail(t, "COMMENT")
	bo := w.signUp("bo")
	server.Refuse(anaAddress, 451, [3]int{4, 3, 0})
	w.Deliver(w.commented(bo, "First"))
	w.Clock.Advance(time.Minute)
	apitest.Eventually(t, func(t *assert.CollectT) { assert.Equal(t, 1, server.Attempts(anaAddress)) })
	w.Deliver(w.commented(bo, "Second"))
	w.Restart()
	server.Accept(anaAddress)
	w.awaitMail()
	assert.Regexp(t, "(?s)Second.*First", server.Next(anaAddress).Text)

	server.Refuse(anaAddress, 550, [3]int{5, 1, 1})
	w.Deliver(w.commented(bo, "Third"))
	w.awaitMail()
	assert.Equal(t, 3, server.Attempts(anaAddress))
	assert.Zero(t, w.Rows("notifications WHERE owes_mail = 1"))
}

func TestOnlyAPostToTheLinkInAMailUnsubscribes(t *testing.T) {
	t.Parallel()
	w, server := startWithMail(t, "FOLLOW", "COMMENT", "FOLLOW")
	bo := w.signUp("bo")
	w.Deliver(w.followed(bo, w.ana))
	w.awaitMail()
	got := server.Next(anaAddress)
	assert.Equal(t, "List-Unsubscribe=One-Click", got.Header.Get("List-Unsubscribe-Post"))
	link := strings.Trim(got.Header.Get("List-Unsubscribe"), "<>")
	assert.Contains(t, got.Text, link)
	path := strings.TrimPrefix(link, mailtest.PublicURL)
	fetch := func(method, path string) *httptest.ResponseRecorder {
		return w.Fetch(viewer.Viewer{}, httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader("List-Unsubscribe=One-Click")))
	}

	assert.Contains(t, fetch(http.MethodGet, path).Body.String(), `<form method="post">`)
	for _, bad := range []string{path + "A", path[:len(path)-1], "/unsubscribe", "/unsubscribe?token=" + w.ana.User.String()} {
		assert.Equal(t, http.StatusNotFound, fetch(http.MethodPost, bad).Code, bad)
	}
	assert.Equal(t, `["COMMENT","FOLLOW"]`, mailedKinds(w.ana, w.ana))
	assert.Equal(t, "null", mailedKinds(bo, w.ana))
	assert.Equal(t, "null", mailedKinds(w.Guest(), w.ana))

	w.Deliver(w.commented(bo, "Owed already"))
	assert.Equal(t, http.StatusOK, fetch(http.MethodPost, path).Code)
	assert.Equal(t, "[]", mailedKinds(w.ana, w.ana))
	w.awaitMail()
	assert.Len(t, server.To(anaAddress), 1)
}

func TestMailsToOneUserKeepTheirDistance(t *testing.T) {
	t.Parallel()
	w, server := startWithMail(t, "COMMENT", "FOLLOW")
	bo, cy := w.signUp("bo"), w.signUp("cy")
	cy.Ask(setMailed, vars{"kinds": []string{"MENTION"}})
	w.Deliver(w.commented(bo, "First"))
	w.awaitMail()
	w.Deliver(w.commented(bo, "Second, @cy"))
	w.Clock.Advance(time.Minute)
	server.Next("cy@madang.example")
	assert.Equal(t, 1, w.Rows("inboxes WHERE id = ? AND due_at IS NOT NULL", w.ana.User))
	assert.Len(t, server.To(anaAddress), 1)
	w.awaitMail()
	assert.Len(t, server.To(anaAddress), 2)
}
