package site

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"

	"madang/contract/call"
	"madang/internal/admin/verify"
	"madang/internal/embedded"
	"madang/internal/events/stream"
)

const maxOrderBytes = 64 << 10

// order is a request on the control channel: a password reset, a role, a review of parked events, the
// status of repairs, or else a run of the checks.
type order struct {
	Reset  *call.PasswordReset  `json:"reset,omitempty"`
	Role   *call.RoleAssignment `json:"role,omitempty"`
	Review *Review              `json:"review,omitempty"`
	Status bool                 `json:"status,omitempty"`
	Repair bool                 `json:"repair,omitempty"`
}

// reply is one line of the answer. The last is empty, or has an error.
type reply struct {
	Note       *verify.Note        `json:"note,omitempty"`
	Parked     *stream.ParkedEvent `json:"parked,omitempty"`
	Unfinished *verify.Unfinished  `json:"unfinished,omitempty"`
	Error      string              `json:"error,omitempty"`
}

// OfferControls lets an operator's commands reach a site that holds a data folder, and so keeps them
// out of its stores. Only whoever can read that folder learns the port and its token.
func (s *Site) OfferControls(ctx context.Context) error {
	if !s.share.needsFolder(s.settings) {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("cannot open the control channel: %w", err)
	}
	holder := embedded.Holder{Address: listener.Addr().String(), Token: rand.Text()}
	withdraw, err := holder.Advertise(s.settings.Data)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		ReadHeaderTimeout: s.settings.RequestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+holder.Token)) != 1 {
				http.Error(w, "the token is wrong", http.StatusUnauthorized)
				return
			}
			s.obey(w, r)
		}),
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	server.BaseContext = func(net.Listener) context.Context { return ctx }
	served := make(chan error, 1)
	go func() { served <- s.serve(ctx, listener, server) }()
	s.onClose(func() error {
		stop()
		return errors.Join(withdraw(), <-served)
	})
	return nil
}

func (s *Site) obey(w http.ResponseWriter, r *http.Request) {
	var given order
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxOrderBytes)).Decode(&given); err != nil {
		http.Error(w, "the order is malformed", http.StatusBadRequest)
		return
	}
	// A write fails only if the command has gone, and that ends the request's context.
	send := func(line reply) {
		_ = json.NewEncoder(w).Encode(line)
		_ = http.NewResponseController(w).Flush()
	}
	var err error
	switch {
	case given.Reset != nil:
		err = s.ResetPassword(r.Context(), *given.Reset)
	case given.Role != nil:
		err = s.AssignRole(r.Context(), *given.Role)
	case given.Review != nil:
		err = s.ReviewParked(r.Context(), *given.Review, func(event stream.ParkedEvent) { send(reply{Parked: &event}) })
	case given.Status:
		var left []verify.Unfinished
		left, err = s.Repairs(r.Context())
		for _, check := range left {
			send(reply{Unfinished: &check})
		}
	default:
		err = s.Verify(r.Context(), given.Repair, func(note verify.Note) { send(reply{Note: &note}) })
	}
	switch {
	case err == nil:
		send(reply{})
	case r.Context().Err() != nil:
		send(reply{Error: "the site stopped before the command had finished"})
	default:
		send(reply{Error: err.Error()})
	}
}
