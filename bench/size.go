package main

import (
	"time"

	"madang/bench/dataset"
	"madang/bench/overload"
)

// size is how much data there is, and how long each figure is measured.
type size struct {
	community       dataset.Shape
	fanOutThreshold int
	// boards, embedded and uncached are the articles of a smaller and of a larger site.
	boards, embedded, uncached [2]int
	deepPage                   int

	// spell is one side's turn under load, and warmUp what comes before the first.
	spell, warmUp time.Duration
	// rest is how long an idle site is left alone.
	rest time.Duration
	// samples is how many latencies a round has, and slowSamples how many if each takes long.
	samples, slowSamples int
	// likes is how many one article gets in a round, each from another member.
	likes int
	// posts is how many articles a round writes.
	posts       int
	subscribers int
	// rate is the arrivals a second in a mixed load.
	rate int
	// purged is how many posts a spammer has, and how many likes.
	purged int
	// searched is how many posts the site has that is searched.
	searched int
	// movedIn is how many articles the forum has that is imported.
	movedIn int
	// overload is how many of the overloads are applied.
	overload overload.Extent
}

var sizes = map[string]size{
	"tiny": {
		community:       dataset.Shape{Members: 200, Topics: 10, Recent: 600, Followers: 400, Broadcast: 150, WideFollows: 200, Comments: 1000, Unliked: 100},
		fanOutThreshold: 300, boards: [2]int{1000, 4000}, embedded: [2]int{300, 3000}, uncached: [2]int{3000, 4000}, deepPage: 130,
		spell: 300 * time.Millisecond, warmUp: 300 * time.Millisecond, rest: 300 * time.Millisecond, samples: 4, slowSamples: 2, likes: 100, posts: 100, subscribers: 100, rate: 25,
		purged: 300, searched: 3000, movedIn: 2000, overload: overload.Small,
	},
	"quick": {
		community:       dataset.Shape{Members: 2500, Topics: 50, Recent: 3000, Followers: 20_000, Broadcast: 1000, WideFollows: 2000, Comments: 50_000, Unliked: 1000},
		fanOutThreshold: 10_000, boards: [2]int{30_000, 320_000}, embedded: [2]int{10_000, 100_000}, uncached: [2]int{3000, 300_000}, deepPage: 10_000,
		spell: 2 * time.Second, warmUp: 5 * time.Second, rest: 5 * time.Second, samples: 100, slowSamples: 5, likes: 1000, posts: 2000, subscribers: 2000, rate: 100,
		purged: 10_000, searched: 100_000, movedIn: 100_000, overload: overload.Whole,
	},
	"full": {
		community:       dataset.Shape{Members: 50_000, Topics: 100, Recent: 30_000, Followers: 1_000_000, Broadcast: 5000, WideFollows: 2000, Comments: 1_000_000, Unliked: 10_000},
		fanOutThreshold: 10_000, boards: [2]int{120_000, 12_000_000}, embedded: [2]int{100_000, 1_000_000}, uncached: [2]int{3000, 300_000}, deepPage: 50_000,
		spell: 5 * time.Second, warmUp: 15 * time.Second, rest: 2 * time.Minute, samples: 300, slowSamples: 10, likes: 5000, posts: 5000, subscribers: 10_000, rate: 100,
		purged: 10_000, searched: 1_000_000, movedIn: 1_000_000, overload: overload.Whole,
	},
}
