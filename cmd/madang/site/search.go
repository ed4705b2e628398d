package site

import (
	"path/filepath"

	"madang/subgraphs/search"
)

// search puts the index in the data folder, unless the site's stores are shared. Each of its processes would then
// have an index of its own, with only the events that it happened to get.
func (s Settings) search() search.Settings {
	settings := s.Search
	settings.Namespace, settings.Secure = s.Namespace, s.secure
	isShared := s.NATS != "" && (s.mysqlOf("article") != "" || len(s.Peers) > 0)
	if !isShared && settings.OpenSearch == "" && settings.SearchFolder == "" {
		settings.SearchFolder = filepath.Join(s.Data, "search")
	}
	return settings
}
