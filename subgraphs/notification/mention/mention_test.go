package mention_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"madang/internal/batch"
	"madang/internal/ids"
	"madang/subgraphs/notification/mention"
)

// named is those of the handles that a body names, and how many it asked about.
func named(t *testing.T, handles []string, body string) (_ string, asked int) {
	users, err := mention.Named(t.Context(), func(_ context.Context, candidates []string) ([]ids.ID, error) {
		asked += len(candidates)
		return batch.Map(candidates, func(handle string) ids.ID { return ids.ID(slices.Index(handles, handle) + 1) }), nil
	}, body)
	require.NoError(t, err)
	return strings.Join(batch.Map(users, func(user ids.ID) string { return handles[user-1] }), " "), asked
}

func TestWordNamesTheLongestHandleUnlessLatinRunsOn(t *testing.T) {
	longest := strings.Repeat("봄", 30)
	handles := []string{"봄날", "봄날의곰", "ana", "ana_b", "राम", longest}
	for body, want := range map[string]string{
		"@봄날님 @봄날의곰님께":                 "봄날 봄날의곰",
		"@봄날의 생각":                      "봄날",
		"@ana님, @ana_b. @ana":          "ana ana_b",
		"@anab @ana1 @ana_ @anaé @봄날a": "",
		norm.NFD.String("@봄날님 @anaé"):  "봄날",
		"@रामू":                        "",
		"@" + longest + "님":            longest,
		"@" + longest + "a":            "",
	} {
		got, _ := named(t, handles, body)
		assert.Equal(t, want, got, body)
	}
}

func TestOnlyTheFirstTenUsersCount(t *testing.T) {
	var handles []string
	for i := range 12 {
		handles = append(handles, fmt.Sprint("user", i))
	}
	got, _ := named(t, handles, "@nobody @user0 @"+strings.Join(handles, " @"))
	assert.Equal(t, strings.Join(handles[:10], " "), got)
}

func TestSearchForHandlesIsBounded(t *testing.T) {
	var body strings.Builder
	for i := range 500 {
		body.WriteString(" @" + strings.Repeat(string(rune('가'+i)), 60))
	}
	_, asked := named(t, nil, body.String())
	assert.Equal(t, 50*29, asked)
	_, asked = named(t, nil, "No name, but a@x.test and `@code`")
	assert.Zero(t, asked)
}
