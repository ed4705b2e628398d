package site

import (
	"time"

	"madang/internal/host"
	"madang/subgraphs/account"
	accountapi "madang/subgraphs/account/api"
	articleapi "madang/subgraphs/article/api"
	commentapi "madang/subgraphs/comment/api"
	followapi "madang/subgraphs/follow/api"
	"madang/subgraphs/hot"
	hotapi "madang/subgraphs/hot/api"
	likeapi "madang/subgraphs/like/api"
	mediaapi "madang/subgraphs/media/api"
	"madang/subgraphs/moderation"
	moderationapi "madang/subgraphs/moderation/api"
	"madang/subgraphs/notification"
	notificationapi "madang/subgraphs/notification/api"
	readapi "madang/subgraphs/read/api"
	searchapi "madang/subgraphs/search/api"
	"madang/subgraphs/timeline"
	timelineapi "madang/subgraphs/timeline/api"
	viewapi "madang/subgraphs/view/api"
)

// Subgraphs is the one table of them, in the order that they start.
func Subgraphs(s Settings, env Environment) []host.Subgraph {
	return []host.Subgraph{
		readapi.Subgraph(),
		accountapi.Subgraph(account.Settings{
			SiteName: s.SiteName, TimeZone: s.TimeZone.Location, AdminPassword: s.AdminPassword, RevealPassword: env.RevealPassword,
			Mail: s.Mail, MailboxRate: s.mailboxRate(),
		}),
		articleapi.Subgraph(),
		commentapi.Subgraph(),
		likeapi.Subgraph(),
		viewapi.Subgraph(),
		hotapi.Subgraph(hot.Settings{
			Weights: hot.Weights{Like: s.HotLikeWeight, Comment: s.HotCommentWeight, View: s.HotViewWeight}, TimeZone: s.TimeZone.Location,
		}),
		followapi.Subgraph(),
		timelineapi.Subgraph(s.timelines()),
		mediaapi.Subgraph(s.media()),
		moderationapi.Subgraph(moderation.Settings{TimeZone: s.TimeZone.Location}),
		searchapi.Subgraph(s.search()),
		notificationapi.Subgraph(notification.Settings{Mail: s.Mail}),
	}
}

func (s Settings) mailboxRate() account.Rate {
	if !s.Limits.RateLimits {
		return account.Rate{}
	}
	return account.Rate(s.Rates.RateMailbox)
}

func (s Settings) timelines() timeline.Settings {
	return timeline.Settings{
		FanOutThreshold: s.FanoutThreshold, Window: s.TimelineWindow, Retention: time.Duration(s.TimelineDays) * 24 * time.Hour,
		Cassandra: s.Cassandra, Keyspace: s.Namespace + "_timeline",
	}
}

// shaping points to the settings that decide what a subgraph's derived data should be. The site
// remembers them, so that a command with a forgotten flag does not repair to other values.
func (s *Settings) shaping(subgraph string) map[string]any {
	return map[string]map[string]any{
		"hot":      {"zone": &s.TimeZone, "like": &s.HotLikeWeight, "comment": &s.HotCommentWeight, "view": &s.HotViewWeight},
		"timeline": {"threshold": &s.FanoutThreshold, "window": &s.TimelineWindow, "days": &s.TimelineDays},
	}[subgraph]
}
