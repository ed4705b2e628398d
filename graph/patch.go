package graph

import (
	"github.com/99designs/gqlgen/graphql"

	"madang/internal/fault"
	"madang/internal/text"
)

// The fields of an update have three states. These functions check one and reduce it to two: nil
// keeps the stored value, and anything else replaces it.

// PatchText reads a text field that null, or blank text, clears.
func PatchText(field string, given graphql.Omittable[*string], limit int) (*string, error) {
	if !given.IsSet() {
		return nil, nil
	}
	cleaned, err := text.Optional(field, given.Value(), limit)
	return &cleaned, err
}

// PatchRequired reads a field that cannot be cleared.
func PatchRequired[T any](field string, given graphql.Omittable[*T], check func(T) (T, error)) (*T, error) {
	if !given.IsSet() {
		return nil, nil
	}
	if given.Value() == nil {
		return nil, fault.BadInput(fault.Required, field, "cannot be cleared; leave it out to keep its value")
	}
	checked, err := check(*given.Value())
	return &checked, err
}
