package graph

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"madang/contract/visibility"
	"madang/internal/fault"
)

// MarshalDateTime always writes three decimals, so that the text sorts as the instants do.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	// Package time is several times as fast for RFC 3339 as for a layout with decimals.
	text := t.UTC().AppendFormat(append(make([]byte, 0, 32), '"'), time.RFC3339)
	millis := t.Nanosecond() / int(time.Millisecond)
	text = append(text[:len(text)-len("Z")], '.', byte('0'+millis/100), byte('0'+millis/10%10), byte('0'+millis%10), 'Z', '"')
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(text) }) // It writes to memory.
}

// UnmarshalDateTime reads RFC 3339, in any zone. Every input of this type is named until.
func UnmarshalDateTime(given any) (time.Time, error) {
	text, _ := given.(string)
	instant, err := time.Parse(time.RFC3339, strings.TrimSpace(text))
	if err != nil || instant.UTC().Year() > 9999 {
		return instant, fault.BadInput(fault.BadDate, "until", "must be a date with a time and a zone, such as 2030-01-31T09:00:00Z")
	}
	return instant.UTC().Truncate(time.Millisecond), nil
}

// MarshalDate writes a calendar day.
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

// MarshalPostState writes the enum's value.
func MarshalPostState(state visibility.State) graphql.Marshaler {
	return graphql.MarshalString(cmp.Or(string(state), "LIVE"))
}

// UnmarshalPostState is only here because gqlgen wants the pair.
func UnmarshalPostState(any) (visibility.State, error) {
	return visibility.Live, errors.New("no input takes a PostState")
}
