package site

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"madang/contract/call"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
	"madang/internal/events/stream"
)

// controlClient is the Controls of a site that another process runs.
type controlClient struct{ holder embedded.Holder }

func (c controlClient) Verify(ctx context.Context, repair bool, note func(verify.Note)) error {
	return c.send(ctx, order{Repair: repair}, func(line reply) { note(*line.Note) })
}

func (c controlClient) Repairs(ctx context.Context) (left []verify.Unfinished, err error) {
	err = c.send(ctx, order{Status: true}, func(line reply) { left = append(left, *line.Unfinished) })
	return left, err
}

func (c controlClient) ResetPassword(ctx context.Context, reset call.PasswordReset) error {
	return c.send(ctx, order{Reset: &reset}, func(reply) {})
}

func (c controlClient) AssignRole(ctx context.Context, assignment call.RoleAssignment) error {
	return c.send(ctx, order{Role: &assignment}, func(reply) {})
}

func (c controlClient) ReviewParked(ctx context.Context, review Review, done func(stream.ParkedEvent)) error {
	return c.send(ctx, order{Review: &review}, func(line reply) { done(*line.Parked) })
}

func (controlClient) Close() error { return nil }

func (c controlClient) send(ctx context.Context, given order, news func(reply)) error {
	body, err := json.Marshal(given)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.holder.Address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.holder.Token)
	// A bare transport uses no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return fmt.Errorf("cannot reach the running site: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the running site answered %s", response.Status)
	}
	for lines := json.NewDecoder(response.Body); ; {
		var line reply
		switch err := lines.Decode(&line); {
		case err != nil:
			return fmt.Errorf("lost the running site before the command had finished: %w", err)
		case line.Error != "":
			return errors.New(line.Error)
		case line == reply{}:
			return nil
		}
		news(line)
	}
}
