package main

import (
	"context"
	"fmt"
	"slices"
)

// figure is a row of the table. It has at most one of the two bounds.
type figure struct {
	name            string
	atLeast, atMost float64
}

// reading is a figure's value, and what it was made from.
type reading struct {
	value  float64
	detail string
}

// measurement takes one reading for each of its figures.
type measurement struct {
	take    func(*bench, context.Context) ([]reading, error)
	figures []figure
}

// Reads come before writes, which would change the pages, and the fan-outs after the mixed load,
// whose home timelines they would fill with one author.
var measurements = []measurement{
	{(*bench).pageVsApollo, []figure{{name: "page_vs_apollo", atLeast: 5}}},
	{(*bench).pageCPUVsGqlgen, []figure{{name: "page_cpu_vs_gqlgen", atMost: 1.5}}},
	{(*bench).shortPageCPUVsGqlgen, []figure{{name: "short_page_cpu_vs_gqlgen"}}},
	{(*bench).embeddedPageCPUVsGqlgen, []figure{{name: "embedded_page_cpu_vs_gqlgen", atMost: 1.2}}},
	{(*bench).threadCPUVsGqlgen, []figure{{name: "thread_cpu_vs_gqlgen", atMost: 2.5}}},
	{(*bench).guestPageVsStatic, []figure{{name: "guest_page_vs_static", atLeast: 0.5}}},
	{(*bench).guestHTMLVsQuery, []figure{{name: "guest_html_vs_query", atLeast: 0.5}}},
	{(*bench).wideVsNarrowHome, []figure{{name: "home_2000_vs_20", atMost: 2}}},
	{(*bench).threadLastPage, []figure{{name: "thread_last_vs_first", atMost: 3}}},
	{(*bench).busyVsQuietPage, []figure{{name: "busy_page_vs_quiet", atMost: 1.5}}},
	{(*bench).timelineMix, []figure{{name: "mixed_rps"}, {name: "mixed_p50_ms"}, {name: "mixed_p99_ms"}}},
	{(*bench).boardMix, []figure{{name: "boards_rps"}, {name: "boards_p50_ms"}, {name: "boards_p99_ms"}}},
	{(*bench).likesVsSQL, []figure{{name: "likes_vs_sql", atLeast: 1.5}}},
	{(*bench).likesUnnotifiedVsNotified, []figure{{name: "likes_unnotified_vs_notified", atMost: 1.2}}},
	{(*bench).postsVsSQL, []figure{{name: "posts_vs_sql", atLeast: 0.3}}},
	{(*bench).fanOutVsDriver, []figure{{name: "fanout_vs_driver", atLeast: 0.7}}},
	{(*bench).celebrityVsOrdinary, []figure{{name: "celebrity_vs_ordinary", atMost: 2}}},
	{(*bench).drainVsWrites, []figure{{name: "drain_vs_writes", atLeast: 5}, {name: "relay_vs_writes"}}},
	{(*bench).subscriberDelay, []figure{{name: "subscriber_delay_p50_ms"}, {name: "subscriber_delay_p99_ms"}}},
	{(*bench).bellDelay, []figure{{name: "bell_delay_p50_ms"}, {name: "bell_delay_p99_ms", atMost: 1000}}},
	{(*bench).subscriberMemory, []figure{{name: "kb_per_subscriber", atMost: 40}}},
	{(*bench).scrollLargeVsSmall, []figure{
		{name: "scroll_12m_vs_120k", atMost: 1.2}, {name: "latest_12m_vs_120k", atMost: 1.2}, {name: "active_12m_vs_120k", atMost: 1.2},
	}},
	{(*bench).deepVsShallowPage, []figure{{name: "page_50000_vs_100", atMost: 5}}},
	{(*bench).readerUnderOverload, []figure{{name: "overload_read_ms", atMost: 1000}, {name: "overload_peak_mib", atMost: 1024}}},
	{(*bench).purge, []figure{{name: "purge_s", atMost: 60}, {name: "purge_undo_s", atMost: 60}, {name: "purge_write_delay_ms", atMost: 100}}},
	{(*bench).photoUpload, []figure{{name: "photo_12mp_s", atMost: 1.5}}},
	{(*bench).search, []figure{
		{name: "search_rare_vs_page", atMost: 5}, {name: "search_newest_vs_page", atMost: 5}, {name: "search_ranked_vs_page", atMost: 25},
		{name: "scan_vs_search", atLeast: 100}, {name: "index_vs_text", atMost: 2.5}, {name: "search_delay_ms", atMost: 1000},
	}},
	{(*bench).moveIn, []figure{{name: "import_s", atMost: 600}, {name: "import_mb", atMost: 500}, {name: "import_mb_1m_vs_100k", atMost: 1.2}}},
	{(*bench).idleMemory, []figure{{name: "idle_mb", atMost: 150}}},
	{(*bench).uncachedPageCPU, []figure{{name: "embedded_cold_vs_warm", atMost: 6}, {name: "uncached_300k_vs_3k_cpu", atMost: 1.5}}},
	{(*bench).embeddedGrowth, []figure{{name: "embedded_start_1m_vs_100k"}, {name: "embedded_mb_1m_vs_100k"}, {name: "embedded_scroll_1m_vs_100k"}}},
}

// choose finds the measurements that give the named figures, or all of them if none is named.
func choose(names []string) ([]measurement, error) {
	var known []string
	var chosen []measurement
	for _, m := range measurements {
		wanted := len(names) == 0
		for _, f := range m.figures {
			known, wanted = append(known, f.name), wanted || slices.Contains(names, f.name)
		}
		if wanted {
			chosen = append(chosen, m)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--only: %q is none of %v", name, known)
		}
	}
	return chosen, nil
}
