// Package overload holds the heaviest loads that clients can put on a site with default settings, and
// says what must come of each. e2e/loads tests them, and the benchmark times a reader beside them.
// Each load gets a process of its own, on loopback.
package overload

import "context"

// Load is one way to overload a site.
type Load struct {
	// Name says what must hold.
	Name  string
	apply func(*trial, context.Context) error
}

// Loads returns those that the site was seeded for.
func (s *Site) Loads() []Load {
	if s.extent == Small {
		return loads[:1]
	}
	return loads
}

var loads = []Load{
	{"NestedThreadsAreRefused", (*trial).nestedThreads},
	{"AliasesOfLongArticlesAreBounded", (*trial).aliasedArticles},
	{"AliasesOfRenderMarkdownAreBounded", (*trial).aliasedPreviews},
	{"ThreadOfListTextIsReadable", (*trial).listThread},
	{"ThreadsOfTextsThatGrowMostAreReadable", (*trial).growingThreads},
	{"EveryMemberGetsThreadWithListText", (*trial).crowdOnOneThread},
	{"ManyLongThreadsAtOnceAreBounded", (*trial).crowdOnManyThreads},

	{"UndeclaredVariablesAreBounded", (*trial).undeclaredVariables},
	{"TinyValuesInDeclaredVariablesAreBounded", (*trial).declaredVariables},
	{"TinyValuesInExtensionsAreBounded", (*trial).largeExtensions},
	{"TinyValuesInSocketMessagesAreBounded", (*trial).largeMessages},
	{"DistinctLargeDocumentsAreBounded", (*trial).distinctDocuments},

	{"ListTextReaches200Watchers", (*trial).listTextToWatchers},
	{"ProseReaches1000Watchers", (*trial).proseToWatchers},
	{"SubscriptionsOfOneGuestAreCounted", (*trial).subscriptionsOfOneGuest},
	{"SubscriptionsOfManyGuestsAreBounded", (*trial).subscriptionsOfManyGuests},
	{"SubscriptionsTo100ArticlesAreBounded", (*trial).wideSubscriptions},
	{"WatcherIsServedBesideOnesWhoStopReading", (*trial).stalledWatchers},

	{"UnreadPagesAreBounded", (*trial).unreadPages},
	{"UnreadCompressedPagesAreBounded", (*trial).unreadCompressedPages},
	{"UnfinishedBodiesAreBounded", (*trial).unfinishedBodies},
	{"UnfinishedHeadersAreBounded", (*trial).unfinishedHeaders},
	{"UnfinishedSocketMessagesAreBounded", (*trial).unfinishedMessages},
	{"IdleConnectionsAreBounded", (*trial).idleConnections},

	{"InvalidOperationsDrawOnARate", (*trial).invalidOperations},
	{"SessionRequestsDrawOnARate", (*trial).sessionRequests},
	{"HashingPasswordsLeavesRoomForReaders", (*trial).signInBurst},
}

// Uploads is apart from Loads, because it has a higher cap. A Small site is enough for it.
var Uploads = Load{"LargePhotosAtOnceAreAllTaken", (*trial).largePhotos}

// memoryCap is the resident memory at which the watchdog kills the site.
func (l Load) memoryCap() float64 {
	if l.Name == Uploads.Name {
		return 1.5 * gibibyte // Decoding images has a budget of its own.
	}
	return gibibyte
}
