package graph

import (
	"errors"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// MarshalDateTime always writes three decimals, so that the text sorts as the instants do.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// UnmarshalDateTime is only here because gqlgen wants the pair.
func UnmarshalDateTime(any) (time.Time, error) {
	return time.Time{}, errors.New("no input takes a DateTime")
}
