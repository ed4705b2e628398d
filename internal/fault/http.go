package fault

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
)

var statuses = map[Code]int{
	BadUserInput: http.StatusBadRequest, Unauthenticated: http.StatusUnauthorized, Forbidden: http.StatusForbidden,
	NotFound: http.StatusNotFound, Conflict: http.StatusConflict, RateLimited: http.StatusTooManyRequests,
	QueryTooCostly: http.StatusRequestEntityTooLarge, Unavailable: http.StatusServiceUnavailable,
}

// Write refuses a plain HTTP request, with the status that goes with the error's code. It logs nothing.
func Write(w http.ResponseWriter, err error) {
	WriteStatus(w, cmp.Or(statuses[From(err).Code], http.StatusInternalServerError), err)
}

// WriteStatus answers in GraphQL's shape, so that a client needs one way to read errors.
func WriteStatus(w http.ResponseWriter, status int, err error) {
	known := From(err)
	if known.RetryAfterSeconds > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(known.RetryAfterSeconds))
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	refusal := map[string]any{"message": known.Message, "extensions": known.Extensions()}
	_ = json.NewEncoder(w).Encode(map[string]any{"errors": []any{refusal}}) // It fails only if the client has gone.
}
