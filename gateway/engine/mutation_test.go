package engine_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"madang/gateway/engine"
	"madang/internal/fault"
)

func TestMutationFieldsRunInOrderEachWithAllBeneathIt(t *testing.T) {
	r := newForum(t)
	r.Set("Mutation.signOut", true)

	expect(t, r.run(`mutation { like(id: 1) { title } a: signOut __typename echo b: signOut }`),
		`{"like":{"title":"title of 1"},"a":true,"__typename":"Mutation","echo":"echo of ","b":true}`)
	assert.Equal(t, []string{"like", "read", "account", "write", "account"}, r.asked())
}

func TestFailedMutationFieldDoesNotStopTheNext(t *testing.T) {
	r := newForum(t)
	r.Set("Mutation.like", coded("NOT_FOUND"))

	expect(t, r.run(`mutation { first: like(id: 1) { title } echo }`), `{"first":null,"echo":"echo of "}`, "NOT_FOUND first")
}

func TestMutationFieldIsNotSentIfNobodyVouchesForIt(t *testing.T) {
	vouched := 0
	r := newForum(t, func(c *engine.Config) {
		c.Vouch = func(context.Context) (http.Header, error) {
			if vouched++; vouched > 1 {
				return nil, fault.Outage("sign-in", nil)
			}
			return http.Header{}, nil
		}
	})

	expect(t, r.run(`mutation { like(id: 1) { title } echo }`), `{"like":{"title":"title of 1"},"echo":null}`, "UNAVAILABLE echo")
	assert.Equal(t, []string{"like", "read"}, r.asked())
}

func TestWriterAnswersProvidedFieldsEvenUnderAliasesAndWithoutKeys(t *testing.T) {
	r := newForum(t)
	r.Set("Payload.article", "1")
	r.Set("Article.author", "ann")

	expect(t, r.run(`mutation { edit(input: {}) { a: article { heading: title by: author { handle } } } }`),
		`{"edit":{"a":{"heading":"title of 1","by":{"handle":"handle of ann"}}}}`)
	assert.Equal(t, []string{"write", "account"}, r.asked())
}
