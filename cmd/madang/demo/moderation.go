package demo

import (
	"context"
	"time"

	"madang/contract/viewer"
)

// Moderator is the person to sign in as for the staff's screens.
const Moderator = "fern"

var (
	advertiser = person{handle: "best_deals", name: "Best Deals"}
	newcomer   = person{handle: "magpie", name: "Magpie", bio: "Just moved into number 31."}
)

// moderate pins a notice, and leaves a reported comment and a held article in the queue.
func (w *writer) moderate(ctx context.Context, admin viewer.Viewer, notice, advertisedOn string) {
	w.clock.Set(w.now.Add(-15 * time.Minute))
	w.ask(ctx, "article", w.people[Moderator], `mutation($id: ID!) { it: setArticlePinned(articleId: $id, pinned: true) { __typename } }`, vars{"id": notice})

	w.join(ctx, admin, advertiser)
	advert := w.comment(ctx, advertisedOn, nil, say(advertiser.handle, "Why take a used one? Brand-new bicycles at 90% off, today only!"))
	for _, report := range []struct{ by, note string }{{"spoke", "An advert, under a bicycle that I am giving away."}, {"보리차", "광고 같아요."}} {
		w.ask(ctx, "moderation", w.people[report.by], `mutation($input: ReportPostInput!) { it: reportPost(input: $input) { __typename } }`,
			vars{"input": vars{"postId": advert, "reason": "SPAM", "note": report.note}})
	}

	// Review goes off again, so that whoever tries the demo sees their own first post appear.
	w.reviewNewMembers(ctx, admin, true)
	w.join(ctx, admin, newcomer)
	w.post(ctx, 0, article{age: 5 * time.Minute, board: "general", by: newcomer.handle, title: "Hello from number 31",
		body: "We moved in on Sunday, with too many boxes and one cat. Which day do the bins go out?"})
	w.reviewNewMembers(ctx, admin, false)
}

func (w *writer) reviewNewMembers(ctx context.Context, admin viewer.Viewer, on bool) {
	w.ask(ctx, "account", admin, `mutation($on: Boolean) { it: updateSite(input: {reviewNewMembers: $on}) { __typename } }`, vars{"on": on})
}
