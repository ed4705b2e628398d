package markup

import (
	"regexp"
	"strings"

	"github.com/rivo/uniseg"

	"madang/internal/text"
)

// Cut parts a text so that its head has at most limit characters. It cuts at the widest gap in the head's
// second half, or else between two characters as a reader sees them.
func Cut(s string, limit int) (head, rest string) {
	if text.Verbatim("", s, 0, limit) == nil {
		return s, ""
	}
	end := 0
	for length, state := 0, -1; end < len(s); {
		var character string
		character, _, _, state = uniseg.FirstGraphemeClusterInString(s[end:], state)
		if length += text.Length(character); length > limit {
			break
		}
		end += len(character)
	}
	// A letter under a heap of accents is cut too. Split would never end if a head could be just its fence.
	if end < min(len(s), limit/2) {
		end = len(strings.ToValidUTF8(s[:limit/2], ""))
	}
	for _, gap := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(s[:end], gap); at > end/2 {
			return s[:at], s[at+len(gap):]
		}
	}
	return s[:end], s[end:]
}

var fence = regexp.MustCompile("(?m)^```")

// Split parts a body into some of at most limit characters, none of them blank. Code that is cut stays code.
func Split(body string, limit int) (parts []string) {
	const closing, opening = "\n```", "```\n"
	for body != "" {
		head, rest := Cut(body, limit)
		if rest != "" {
			if head, rest = Cut(body, limit-len(closing)); len(fence.FindAllStringIndex(head, -1))%2 == 1 {
				head, rest = head+closing, opening+rest
			}
		}
		if !text.IsBlank(head) {
			parts = append(parts, head)
		}
		body = rest
	}
	return parts
}
