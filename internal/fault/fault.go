// Package fault is the one error type that may reach a client: a code and a reason for programs, a
// message for people, and a cause that only the log sees.
package fault

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Code is the value of extensions.code in a GraphQL error.
type Code string

// The codes are public API: add to them, but never rename one.
const (
	BadUserInput    Code = "BAD_USER_INPUT"
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	NotFound        Code = "NOT_FOUND"
	Conflict        Code = "CONFLICT"
	RateLimited     Code = "RATE_LIMITED"
	QueryTooCostly  Code = "QUERY_TOO_COSTLY"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
	// PersistedQueryNotFound asks the client to send an operation's text along with its hash.
	PersistedQueryNotFound Code = "PERSISTED_QUERY_NOT_FOUND"
)

// Error is a failure whose Message is safe to show. Only this package's functions make one, so that
// none lacks a reason.
type Error struct {
	Code    Code   `json:"code"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Field names the input that was refused.
	Field string `json:"field,omitempty"`
	// Format names the kind of file that was refused.
	Format string `json:"format,omitempty"`
	// Limit goes with a LimitReason.
	Limit *int `json:"limit,omitempty"`
	// RetryAfterSeconds goes with RateLimited, and with Unavailable on a busy site.
	RetryAfterSeconds int   `json:"retryAfterSeconds,omitempty"`
	Cause             error `json:"-"`
}

func newError(reason Reason, message string) *Error {
	return &Error{Code: reason.code, Reason: reason.word, Message: message}
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + ": " + e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// Extensions is what a GraphQL error says beside its message.
func (e *Error) Extensions() map[string]any {
	extensions := map[string]any{"code": string(e.Code), "reason": e.Reason}
	if e.Field != "" {
		extensions["field"] = e.Field
	}
	if e.Format != "" {
		extensions["format"] = e.Format
	}
	if e.Limit != nil {
		extensions["limit"] = *e.Limit
	}
	if e.RetryAfterSeconds > 0 {
		extensions["retryAfterSeconds"] = e.RetryAfterSeconds
	}
	return extensions
}

// New makes an error whose message the client will see.
func New(reason Reason, format string, args ...any) error {
	return newError(reason, fmt.Sprintf(format, args...))
}

// OverLimit refuses a request as a whole. The format has one %d, for the limit.
func OverLimit(reason LimitReason, format string, limit int) error {
	e := newError(reason.reason, fmt.Sprintf(format, limit))
	e.Limit = &limit
	return e
}

// TooCostly refuses an operation that passes a limit, and names the flag that sets the limit.
func TooCostly(flag, problem string, limit int) error {
	return OverLimit(OperationTooLarge, problem+" ("+flag+")", limit)
}

// TooOften refuses a client for a while.
func TooOften(flag, problem string, wait time.Duration) error {
	return forNow(tooOften, flag, problem, wait)
}

// TooManyOpen refuses a client who holds as many connections or operations as it may.
func TooManyOpen(flag, problem string, limit int, wait time.Duration) error {
	e := forNow(tooManyOpen.reason, flag, problem, wait)
	e.Limit = &limit
	return e
}

// Busy refuses work that the site has no room for now, whoever sent it. The flag is empty if none
// would make more room.
func Busy(flag, problem string, wait time.Duration) error {
	return forNow(busy, flag, problem, wait)
}

// forNow rounds the wait up, so that a retry is never early.
func forNow(reason Reason, flag, problem string, wait time.Duration) *Error {
	if flag != "" {
		problem += " (" + flag + ")"
	}
	seconds := int((wait + time.Second - 1) / time.Second)
	e := newError(reason, fmt.Sprintf("%s; try again in %d s", problem, seconds))
	e.RetryAfterSeconds = seconds
	return e
}

// Outage reports that something which the request needs did not answer.
func Outage(what string, cause error) error {
	return causedBy(cause, outage, what+" is unavailable; try again shortly")
}

// From gives the client's view of any error. What was not written for a client becomes INTERNAL.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return causedBy(err, outage, "the request ran out of time; try again shortly")
	}
	return causedBy(err, Bug, "something went wrong on the server")
}

func causedBy(cause error, reason Reason, message string) *Error {
	e := newError(reason, message)
	e.Cause = cause
	return e
}

// Is reports whether a client would see err under the given code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}
