// Package oldurl compares the addresses that articles had on another forum with those that browsers ask for.
//
// An address matches a request that has its path and its parameters, in any order and among any others. A path that
// ends in /* matches what comes before that, and all below it.
package oldurl

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// The first two are the widths of their columns. The others bound a lookup.
const (
	maxText, maxForm = 1000, 200
	maxForms         = 32
	maxDepth         = 10
)

// URL is an address, less all that makes no difference.
type URL struct {
	// Path is decoded, and has no slash at its end unless that is all of it.
	Path  string
	query url.Values
}

// Some forums part parameters with semicolons, and some keep their addresses escaped for HTML.
var separators = strings.NewReplacer("&amp;", "&", ";", "&")

// Parse reads a path with its query. It drops a scheme, a host and a fragment.
func Parse(text string) (URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil || parsed.Opaque != "" {
		return URL{}, errors.New("it is not an address")
	}
	query, _ := url.ParseQuery(separators.Replace(parsed.RawQuery)) // It keeps the parameters that can be read.
	return URL{Path: "/" + strings.Trim(norm.NFC.String(parsed.Path), "/"), query: query}, nil
}

// ParseExact is Parse for an address that is to be stored. Without a part that tells articles apart, one would match too much.
func ParseExact(text string) (URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return Parse(text)
	}
	start, _, hasMore := strings.Cut(parsed.Path, "/")
	switch _, badQuery := url.ParseQuery(separators.Replace(parsed.RawQuery)); {
	case badQuery != nil:
		return URL{}, errors.New("its query is malformed")
	case strings.Contains(parsed.Fragment, "/"):
		return URL{}, errors.New("browsers do not send the path after its #")
	case hasMore && strings.Contains(start, "."):
		return URL{}, errors.New("it starts with neither a scheme nor a slash")
	}
	return Parse(text)
}

// String is the same for all spellings of one address, and is ASCII.
func (u URL) String() string {
	return (&url.URL{Path: u.Path, RawQuery: u.query.Encode()}).String()
}

// Form is the names of the parameters, as one text that is never empty.
func (u URL) Form() string {
	names := url.Values{}
	for name := range u.query {
		names.Set(name, "")
	}
	return "?" + names.Encode()
}

// Forms is those that a site's addresses have. A request is tried in each.
type Forms map[string]bool

// Add refuses an address that the site could not store or find.
func (f Forms) Add(u URL) error {
	switch form := u.Form(); {
	case len(u.String()) > maxText || len(form) > maxForm || strings.Count(u.Path, "/") > maxDepth:
		return errors.New("it is too long")
	case !f[form] && f.IsFull():
		return fmt.Errorf("a site's addresses may have only %d different sets of parameters", maxForms)
	default:
		f[form] = true
		return nil
	}
}

// IsFull reports whether there is no room for another.
func (f Forms) IsFull() bool { return len(f) >= maxForms }

// Matching lists every address that would match a request, the closest first.
func (f Forms) Matching(request URL) (all []URL) {
	var queries []url.Values
	for _, form := range slices.Sorted(maps.Keys(f)) {
		wanted, _ := url.ParseQuery(form[1:]) // Form wrote it.
		query := maps.Clone(request.query)
		if maps.DeleteFunc(query, func(name string, _ []string) bool { return !wanted.Has(name) }); len(query) == len(wanted) {
			queries = append(queries, query)
		}
	}
	slices.SortStableFunc(queries, func(a, b url.Values) int { return cmp.Compare(len(b), len(a)) })
	for _, path := range pathsMatching(request.Path) {
		for _, query := range queries {
			if match := (URL{path, query}); len(match.String()) <= maxText {
				all = append(all, match)
			}
		}
	}
	return all
}

func pathsMatching(path string) []string {
	paths, segments := []string{path}, strings.Split(path, "/")
	for depth := min(len(segments), maxDepth); depth > 1; depth-- {
		paths = append(paths, strings.Join(segments[:depth], "/")+"/*")
	}
	return paths
}
