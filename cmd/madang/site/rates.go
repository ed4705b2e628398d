package site

import (
	"madang/gateway"
	"madang/gateway/ratelimit"
)

// Rates are the flags behind the @rateLimit directives in the subgraphs' schemas. A directive says which
// mutation draws on a rate and whose allowance pays, and the flag says how large an allowance is.
type Rates struct {
	RateSignIns       ratelimit.Rate `group:"Rate limits" default:"120/5m" placeholder:"RATE" help:"Sign-ins and other uses of a password from one address (${default})."`
	RateHandleSignIns ratelimit.Rate `group:"Rate limits" default:"20/2m" placeholder:"RATE" help:"Sign-ins to one handle, of which one address may use half (${default})."`
	RateSignUps       ratelimit.Rate `group:"Rate limits" default:"100/1h" placeholder:"RATE" help:"Sign-ups from one address (${default})."`
	RatePosts         ratelimit.Rate `group:"Rate limits" default:"30/5m" placeholder:"RATE" help:"New articles by one user (${default})."`
	RateComments      ratelimit.Rate `group:"Rate limits" default:"60/2m" placeholder:"RATE" help:"New comments by one user (${default})."`
	RateLikes         ratelimit.Rate `group:"Rate limits" default:"120/1m" placeholder:"RATE" help:"Likes and unlikes by one user (${default})."`
	RateUploads       ratelimit.Rate `group:"Rate limits" default:"60/10m" placeholder:"RATE" help:"Uploads by one user (${default})."`
	RateFollows       ratelimit.Rate `group:"Rate limits" default:"120/5m" placeholder:"RATE" help:"Follows, blocks and their undoing by one user (${default})."`
	RateSearches      ratelimit.Rate `group:"Rate limits" default:"60/1m" placeholder:"RATE" help:"Searches by one user, or by the guests at one address (${default})."`
	RateExports       ratelimit.Rate `group:"Rate limits" default:"5/1h" placeholder:"RATE" help:"Downloads of their own data by one user (${default})."`
	RateReports       ratelimit.Rate `group:"Rate limits" default:"10/1h" placeholder:"RATE" help:"Reports by one user (${default})."`

	RateMailRequests ratelimit.Rate `group:"Rate limits" default:"30/1h" placeholder:"RATE" help:"Requests for a mailed link from one address, or by one user (${default})."`
	RateMailbox      ratelimit.Rate `group:"Rate limits" default:"5/4h" placeholder:"RATE" help:"Reset links to one mailbox, and as many confirmations (${default})."`

	RateFirstDayPosts    ratelimit.Rate `group:"Rate limits" default:"5/3h" placeholder:"RATE" help:"New articles by a member whose account is under 24 hours old (${default})."`
	RateFirstDayComments ratelimit.Rate `group:"Rate limits" default:"12/1h" placeholder:"RATE" help:"New comments by a member whose account is under 24 hours old (${default})."`
}

// named gives each rate the name that the directives use.
func (r Rates) named() []gateway.Rate {
	return []gateway.Rate{
		{Name: "sign-ins", Limit: r.RateSignIns, Problem: "too many sign-ins from this address"},
		{Name: "handle-sign-ins", Limit: r.RateHandleSignIns, Problem: "too many sign-ins to this account"},
		{Name: "sign-ups", Limit: r.RateSignUps, Problem: "too many sign-ups from this address"},
		{Name: "mail-requests", Limit: r.RateMailRequests, Problem: "too many requests for mail"},
		{Name: "posts", Limit: r.RatePosts, Problem: "too many posts"},
		{Name: "comments", Limit: r.RateComments, Problem: "too many comments"},
		{Name: "likes", Limit: r.RateLikes, Problem: "too many likes"},
		{Name: "uploads", Limit: r.RateUploads, Problem: "too many uploads"},
		{Name: "follows", Limit: r.RateFollows, Problem: "too many follows"},
		{Name: "searches", Limit: r.RateSearches, Problem: "too many searches"},
		{Name: "exports", Limit: r.RateExports, Problem: "too many downloads of your data"},
		{Name: "reports", Limit: r.RateReports, Problem: "too many reports"},
		{Name: "first-day-posts", Limit: r.RateFirstDayPosts, Problem: "too many posts for an account's first day"},
		{Name: "first-day-comments", Limit: r.RateFirstDayComments, Problem: "too many comments for an account's first day"},
	}
}
