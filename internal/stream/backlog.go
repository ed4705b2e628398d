package stream

import "context"

// Parked counts the events that were set aside.
func (b *Bus) Parked(ctx context.Context) (uint64, error) { return b.held(ctx, parked) }

// Backlog counts the events that some consumer has yet to handle.
func (b *Bus) Backlog(ctx context.Context) (events uint64, err error) {
	for topic := range b.topology {
		held, err := b.held(ctx, topic)
		if err != nil {
			return 0, err
		}
		events += held
	}
	return events, nil
}

func (b *Bus) held(ctx context.Context, name string) (uint64, error) {
	stream, err := b.js.Stream(ctx, b.streamName(name))
	if err != nil {
		return 0, err
	}
	return stream.CachedInfo().State.Msgs, nil
}
