package markup

import (
	"cmp"
	"regexp"
	"strings"
)

var (
	// Each has the address as its last group.
	inlineImage = regexp.MustCompile(`(!\[(?:\\.|[^\]\n])*\]\([ \t]*)(<[^>\n]+>|(?:[^\s()]|\([^\s()]*\))+)`)
	definition  = regexp.MustCompile(`(?m)^( {0,3}\[([^\]\n]+)\]:[ \t]*)(<[^>\n]+>|\S+)`)
	// labelledImage has the label of ![alt][label], or else of ![label].
	labelledImage = regexp.MustCompile(`!\[([^\]\n]*)\](?:\[([^\]\n]+)\])?`)
)

// ReplaceImages gives each image of a body the address that replace returns for it.
func ReplaceImages(body string, replace func(address string) string) string {
	substitute := func(before, written string) string {
		address := strings.Trim(written, "<>")
		if replaced := replace(address); replaced != address {
			return before + replaced
		}
		return before + written
	}
	isImage := map[string]bool{}
	for _, image := range labelledImage.FindAllStringSubmatch(body, -1) {
		isImage[strings.ToLower(cmp.Or(image[2], image[1]))] = true
	}
	body = inlineImage.ReplaceAllStringFunc(body, func(match string) string {
		parts := inlineImage.FindStringSubmatch(match)
		return substitute(parts[1], parts[2])
	})
	return definition.ReplaceAllStringFunc(body, func(match string) string {
		if parts := definition.FindStringSubmatch(match); isImage[strings.ToLower(parts[2])] {
			return substitute(parts[1], parts[3])
		}
		return match
	})
}
