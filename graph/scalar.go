package graph

import (
	"errors"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/visibility"
	"madang/internal/fault"
)

// MarshalDateTime always writes three decimals, so that the text sorts as the instants do.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
}

// UnmarshalDateTime is only here because gqlgen wants the pair.
func UnmarshalDateTime(any) (time.Time, error) {
	return time.Time{}, errors.New("no input takes a DateTime")
}

// MarshalDate is only here because gqlgen wants the pair.
func MarshalDate(t time.Time) graphql.Marshaler {
	return graphql.MarshalString(t.Format(time.DateOnly))
}

// UnmarshalDate reads a calendar day as its midnight in UTC. Every argument of this type is named date.
func UnmarshalDate(given any) (time.Time, error) {
	text, _ := given.(string)
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil {
		return date, fault.BadInput(fault.BadDate, "date", "must be a calendar day, written YYYY-MM-DD")
	}
	return date, nil
}

// MarshalAudience writes the enum's value.
func MarshalAudience(audience visibility.Audience) graphql.Marshaler {
	return graphql.MarshalString(audience.String())
}

// UnmarshalAudience reads a value that validation has found in the enum.
func UnmarshalAudience(given any) (audience visibility.Audience, err error) {
	name, _ := given.(string)
	err = audience.UnmarshalText([]byte(name))
	return audience, err
}
