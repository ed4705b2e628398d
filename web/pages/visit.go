package pages

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"madang/internal/fault"
)

// visit is one response in the making.
type visit struct {
	*server
	request *http.Request
	// origin is how the site's absolute addresses start.
	origin string
	// turnErr is set if it got no turn, and so may ask nothing.
	turnErr error
	isLong  bool
}

func (v *visit) end() {
	if v.turnErr == nil {
		v.turns.Release(1)
	}
	if v.isLong {
		v.longTurns.Release(1)
	}
}

type variables = map[string]any

// ask runs a query as a guest at the client's address.
func (v *visit) ask(query string, given variables, data any) error {
	if v.turnErr != nil {
		return v.turnErr
	}
	body, err := json.Marshal(map[string]any{"query": query, "variables": given})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(v.request.Context(), http.MethodPost, "/graphql", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.RemoteAddr = v.request.RemoteAddr
	request.Header = http.Header{"Content-Type": {"application/json"}, "X-Forwarded-For": v.request.Header["X-Forwarded-For"]}
	answer := &answer{visit: v, header: http.Header{}}
	v.API.ServeHTTP(answer, request)
	if answer.isRefused {
		return errBusy
	}
	response := struct {
		Data   any
		Errors []apiError
	}{Data: data}
	if err := json.Unmarshal(answer.body.Bytes(), &response); err != nil {
		return fault.Outage("the API", err)
	}
	if len(response.Errors) > 0 {
		return response.Errors[0].cause()
	}
	return nil
}

type apiError struct {
	Message    string
	Extensions struct {
		Code              fault.Code
		Field             string
		RetryAfterSeconds int
	}
}

func (e apiError) cause() error {
	switch about := e.Extensions; {
	case about.Code == fault.RateLimited:
		return fault.TooOften("", "too many pages", time.Duration(about.RetryAfterSeconds)*time.Second)
	case about.Code == fault.BadUserInput && about.Field != "":
		return errNotFound // The address has characters that no name has.
	case about.Code == fault.Unavailable:
		return fault.Outage("this page", errors.New(e.Message))
	}
	return errors.New(e.Message)
}

// answer is where the API writes.
type answer struct {
	*visit
	header    http.Header
	body      bytes.Buffer
	isRefused bool
}

func (a *answer) Header() http.Header { return a.header }
func (*answer) WriteHeader(int)       {}

func (a *answer) Write(data []byte) (int, error) {
	if a.body.Len()+len(data) > longAnswer && !a.isLong {
		if a.isLong = a.longTurns.TryAcquire(1); !a.isLong {
			a.isRefused = true
			return 0, errBusy
		}
	}
	return a.body.Write(data)
}

const maxPageNumber = 1_000_000

// pageNumber reads ?page as the app does.
func (v *visit) pageNumber() int {
	number, _ := strconv.Atoi(v.request.URL.Query().Get("page")) // Anything else is the first page.
	return min(max(number, 1), maxPageNumber)
}

// absolute takes a path of this site, or an address of another.
func (v *visit) absolute(address string) string {
	if len(address) > 0 && address[0] == '/' {
		return v.origin + address
	}
	return address
}
