package site

import (
	"context"

	"madang/contract/call"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
	"madang/internal/events/stream"
	"madang/internal/rpc"
)

// Controls is what an operator's commands can do to a site, whether it is running or not.
type Controls interface {
	Verify(ctx context.Context, repair bool, note func(verify.Note)) error
	Repairs(context.Context) ([]verify.Unfinished, error)
	ResetPassword(context.Context, call.PasswordReset) error
	AssignRole(context.Context, call.RoleAssignment) error
	ReviewParked(ctx context.Context, review Review, done func(stream.ParkedEvent)) error
	Close() error
}

// Reach finds a site that exists: through the process that holds its data folder, or else by opening
// its stores.
func Reach(ctx context.Context, settings Settings, env Environment) (Controls, error) {
	if err := settings.check(); err != nil {
		return nil, err
	}
	if everything := Subgraphs(settings, env); (share{all: everything, local: everything}).needsFolder(settings) {
		if holder, err := embedded.FindHolder(settings.Data); err != nil {
			return nil, err
		} else if holder != nil {
			return controlClient{*holder}, nil
		}
	}
	if err := settings.requireSite(ctx); err != nil {
		return nil, err
	}
	s, err := OpenIdle(ctx, settings, env)
	if err != nil {
		return nil, err
	}
	return stoppedSite{s}, nil
}

// Review is a verdict on the parked events with the given numbers, or on all.
type Review struct {
	Verdict stream.Verdict `json:"verdict"`
	Numbers []uint64       `json:"numbers,omitempty"`
}

// ReviewParked lists, replays or discards parked events.
func (s *Site) ReviewParked(ctx context.Context, review Review, done func(stream.ParkedEvent)) error {
	return s.Bus.ReviewParked(ctx, review.Verdict, review.Numbers, done)
}

// ResetPassword replaces a user's password, and ends their sessions.
func (s *Site) ResetPassword(ctx context.Context, reset call.PasswordReset) error {
	_, err := call.ResetPassword.Do(ctx, rpc.NewClient(s.transport, s.key), reset)
	return err
}

// AssignRole gives a user a role.
func (s *Site) AssignRole(ctx context.Context, assignment call.RoleAssignment) error {
	_, err := call.AssignRole.Do(ctx, rpc.NewClient(s.transport, s.key), assignment)
	return err
}
