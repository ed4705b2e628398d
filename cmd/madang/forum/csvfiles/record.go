package csvfiles

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"madang/cmd/madang/forum"
	"madang/internal/batch"
)

// record is one row. Each method reads a column, gives the zero value if that is empty or absent, and keeps the first refusal.
type record struct {
	forum.Origin
	values []string
	// written is the row as the file has it, if it was read as CSV.
	written []byte
	// columns counts from 1.
	columns map[string]int
	zone    *time.Location
	// layout is the index of the last time's, which the next will most likely have too.
	layout int
	err    error
}

func (r *record) refuse(format string, args ...any) {
	if r.err == nil {
		r.err = r.Refuse(format, args...)
	}
}

// text keeps the spaces around a value, which can mean something in a body.
func (r *record) text(column string) string {
	at := r.columns[column]
	if at == 0 || r.values[at-1] == "NULL" || r.values[at-1] == `\N` {
		return ""
	}
	return r.values[at-1]
}

// value is for all that is not prose.
func (r *record) value(column string) string {
	value := strings.TrimSpace(r.text(column))
	isID := strings.HasSuffix(column, "id") // A user may well be called null.
	if value == "NULL" || value == `\N` || strings.HasPrefix(value, "0000-00-00") || (!isID && strings.EqualFold(value, "NULL")) {
		return ""
	}
	return value
}

func (r *record) require(column string) {
	if r.value(column) == "" {
		r.refuse("%s is empty", column)
	}
}

// whole drops the ".0" that some tools give every number in a column with gaps.
func whole(value string) string {
	if number, ok := strings.CutSuffix(value, ".0"); ok && number != "" && strings.Trim(number, "-0123456789") == "" {
		return number
	}
	return value
}

func (r *record) id(column string) string { return norm.NFC.String(whole(r.value(column))) }

func (r *record) ownID() string {
	r.require("id")
	return r.id("id")
}

func (r *record) idUnlessZero(column string) string {
	if id := r.id(column); id != "0" {
		return id
	}
	return ""
}

func (r *record) count(column string) int {
	value := r.value(column)
	count, err := strconv.Atoi(whole(value))
	if err != nil && value != "" {
		r.refuse("%s is %.40q, and must be a whole number with no separators", column, value)
	}
	return count
}

func (r *record) flag(column string) bool {
	// A client writes a column of type BIT as that byte.
	switch value := r.value(column); strings.ToLower(whole(value)) {
	case "1", "true", "t", "yes", "y", "\x01":
		return true
	case "", "0", "false", "f", "no", "n", "\x00":
	default:
		r.refuse("%s is %.40q, and must be TRUE or FALSE, 1 or 0, or Y or N", column, value)
	}
	return false
}

type choice[T any] struct {
	name  string
	value T
}

// choices is the words that a column may have. The first is the default.
type choices[T any] []choice[T]

func (all choices[T]) of(r *record, column string) T {
	value := r.value(column)
	for _, one := range all {
		if value == "" || strings.EqualFold(value, one.name) {
			return one.value
		}
	}
	r.refuse("%s is %.40q, and must be one of %s", column, value, strings.Join(batch.Map(all, func(one choice[T]) string { return one.name }), ", "))
	return all[0].value
}
