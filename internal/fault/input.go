package fault

import (
	"fmt"
	"regexp"
	"strings"
)

// BadInput refuses one input. The problem completes a sentence that starts with a person's words for
// the field, such as "the display name".
func BadInput(reason Reason, field, problem string, args ...any) error {
	e := newError(reason, spoken(field)+" "+fmt.Sprintf(problem, args...))
	e.Field = field
	return e
}

// BeyondLimit is BadInput for an input that passes a limit. The problem has a %d for the limit, and
// then the verbs for args.
func BeyondLimit(reason LimitReason, field string, limit int, problem string, args ...any) error {
	e := newError(reason.reason, spoken(field)+" "+fmt.Sprintf(problem, append([]any{limit}, args...)...))
	e.Field, e.Limit = field, &limit
	return e
}

// Malformed refuses a part of a request that only a program can get wrong, so the message has its name in the API.
func Malformed(field, format string, args ...any) error {
	e := newError(InvalidRequest, fmt.Sprintf(format, args...))
	e.Field = field
	return e
}

// inputWords has the inputs whose names would tell a person nothing, even when split into words.
var inputWords = map[string]string{
	"after":           "the place in the list",
	"alt":             "an image's description",
	"articleIds":      "the number of articles",
	"body":            "the text",
	"first":           "the page size",
	"maxCommentDepth": "the depth of replies",
	"page":            "the page number",
	"parentId":        "the comment that you reply to",
	"postIds":         "the number of posts",
	"until":           "the ban's end",
	"size":            "the page size",
	"slug":            "the board's address",
	"url":             "an image's address",
}

var (
	apiName = regexp.MustCompile(`^[a-z][a-zA-Z]*$`)
	capital = regexp.MustCompile(`[A-Z]`)
)

// spoken turns "displayName" into "the display name", and "userId" into "the user". What is no name
// in the API, such as a flag, stays as it is.
func spoken(field string) string {
	if words, ok := inputWords[field]; ok {
		return words
	}
	if !apiName.MatchString(field) {
		return field
	}
	return "the " + strings.ToLower(capital.ReplaceAllString(strings.TrimSuffix(field, "Id"), " $0"))
}
