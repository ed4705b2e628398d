package sitetest

import (
	"path/filepath"

	"madang/internal/teststores"
)

// searchFlags gives a site an index on any stores, and limits that a busy machine does not reach.
func searchFlags(stores teststores.Stores) []string {
	place := "--search-folder=" + filepath.Join(stores.Folder, "search")
	if stores.OpenSearch != "" {
		place = "--opensearch=" + stores.OpenSearch
	}
	return []string{place, "--search-timeout", Patience.String(), "--max-searches=100"}
}
