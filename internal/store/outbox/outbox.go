// Package outbox makes an event as durable as the write that caused it. The event is a row of the
// write's transaction, is published right after the commit, and is deleted once the broker has it.
// A relay publishes whatever a crash or an outage left behind. The outbox also notices when the
// broker loses what it has acknowledged, and asks for a repair.
//
// Rows fall into 64 lanes by their shard key, and the processes that are alive split the lanes among them.
// If two relay one lane for a moment, an event is only sent twice, so nothing is locked.
//
// Before a row is deleted, the sequence number that the broker gave its event is saved. The highest for
// each topic is its mark. A stream's sequence falls only when data is lost, so the mark is compared with
// each new acknowledgement, and with the stream every two seconds.
package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"entgo.io/ent/dialect/sql"
	"go.opentelemetry.io/otel/trace"

	"madang/ent/basedb"
	row "madang/ent/basedb/outbox"
	"madang/internal/batch"
	"madang/internal/clock"
	"madang/internal/events/stream"
	"madang/internal/ids"
	"madang/internal/store/instance"
	"madang/internal/store/sqldb"
	"madang/internal/telemetry"
	"madang/internal/worker"
)

const (
	batchSize = 256
	queueSize = 1024
	// maxPayload leaves room for headers in the broker's limit of 1 MiB.
	maxPayload = 1000 << 10
	// relayInterval is also how long the relay leaves a new row to the process that wrote it.
	relayInterval = time.Second
	// publishGap spaces out batches, each of which costs the database two commits. A lone event does not wait.
	// Under steady load the gap grows, since each batch also costs every consumer a transaction.
	publishGap, maxPublishGap = 15 * time.Millisecond, 120 * time.Millisecond
	publishTimeout            = 10 * time.Second
)

// Outbox publishes one database's events.
type Outbox struct {
	reads, writes *basedb.Client
	bus           *stream.Bus
	self          *instance.Instance
	committed     chan stream.Message
	// Rows that the broker refuses as too large stay in the table, and would fill every batch. So after such
	// a batch the relay's next pass starts above resumeAfter, and its last pass returns the error in
	// tooLarge.
	resumeAfter ids.ID
	tooLarge    error
}

// Start runs the publisher, the relay and the check for lost events among workers.
func Start(workers *worker.Group, reads, writes *basedb.Client, bus *stream.Bus, self *instance.Instance) *Outbox {
	o := &Outbox{reads: reads, writes: writes, bus: bus, self: self, committed: make(chan stream.Message, queueSize)}
	workers.Go(o.publishCommitted)
	workers.Every(relayInterval, "relay the outbox", o.relayOnce)
	workers.Every(stream.LossCheckInterval, "check the broker for lost events", o.checkMarks)
	return o
}

// Add stores events in a transaction. Pass the messages to Committed afterwards.
func Add(ctx context.Context, tx *basedb.Client, newID func() ids.ID, events ...stream.Event) ([]stream.Message, error) {
	messages, parent := make([]stream.Message, len(events)), telemetry.Parent(ctx)
	for i, event := range events {
		payload, err := json.Marshal(event.Payload)
		if err != nil {
			return nil, err
		}
		// Committing an event that the broker will never take would leave it stuck for good.
		if len(payload) > maxPayload {
			return nil, fmt.Errorf("a %s event of %d bytes is too large", event.Topic, len(payload))
		}
		messages[i] = stream.Message{ID: newID(), Topic: event.Topic, Shard: event.Shard, Payload: payload, Trace: parent}
	}
	for some := range batch.ChunkBy(messages, func(m stream.Message) int { return len(m.Payload) }, maxPayload) {
		err := tx.Outbox.MapCreateBulk(some, func(row *basedb.OutboxCreate, i int) {
			m := some[i]
			row.SetTrace(parent).SetID(m.ID).SetShardKey(m.Shard).SetLane(m.Shard.Lane()).SetTopic(m.Topic).SetPayload(m.Payload).SetCreatedAt(clock.System())
		}).Exec(ctx)
		if err != nil {
			return nil, err
		}
	}
	return messages, nil
}

// Committed publishes a message without making its writer wait. If the queue is full, the relay will.
func (o *Outbox) Committed(message stream.Message) {
	select {
	case o.committed <- message:
	default:
	}
}

func (o *Outbox) publishCommitted(ctx context.Context) {
	for gap := publishGap; ; {
		select {
		case <-ctx.Done():
			return
		case first := <-o.committed:
			began, batch := time.Now(), []stream.Message{first}
			for len(batch) < batchSize && len(o.committed) > 0 {
				batch = append(batch, <-o.committed)
			}
			_ = o.publish(ctx, batch) // The relay tries again, and reports what it cannot send.
			if gap = min(2*gap, maxPublishGap); len(batch) == 1 {
				gap = publishGap
			}
			if len(o.committed) < batchSize/4 {
				worker.Sleep(ctx, gap-time.Since(began))
			}
		}
	}
}

// relayOnce publishes the oldest rows of this process's lanes. It locks nothing: when two processes
// briefly claim one lane, an event is merely sent twice.
func (o *Outbox) relayOnce(ctx context.Context) (more bool, err error) {
	if !o.bus.Up() {
		return false, nil
	}
	rank, living, err := o.self.Rank(ctx)
	if err != nil {
		return false, err
	}
	var mine []int
	for lane := rank; lane < ids.Lanes; lane += living {
		mine = append(mine, lane)
	}
	// A row from the future was written before the clock was set back, and must not wait for it.
	now := clock.System()
	overdue := row.Or(row.CreatedAtLT(now.Add(-relayInterval)), row.CreatedAtGT(now.Add(relayInterval)))
	// The relay normally starts at the lowest row, as published rows are deleted. A position that it kept for
	// longer would skip rows that commit late.
	after, tooLarge := o.resumeAfter, o.tooLarge
	o.resumeAfter, o.tooLarge = 0, nil
	payloads := o.payloads()
	rows, err := payloads.Start(ctx, func(short func(*sql.Selector)) ([]*basedb.Outbox, error) {
		return o.reads.Outbox.Query().Where(row.LaneIn(mine...), overdue, row.IDGT(after), short).Order(row.ByID()).Limit(batchSize).All(ctx)
	})
	if err != nil {
		return false, err
	}
	err = payloads.FinishInBatches(ctx, rows, func(whole []*basedb.Outbox) error {
		err := o.relay(ctx, whole)
		if stream.IsTooLarge(err) {
			tooLarge, err = err, nil
		}
		return err
	})
	if err != nil || len(rows) < batchSize {
		return false, cmp.Or(err, tooLarge)
	}
	if tooLarge != nil {
		o.resumeAfter, o.tooLarge = rows[len(rows)-1].ID, tooLarge
	}
	return true, nil
}

// payloads reads rows in batches of bounded size, because a page of long posts is more than Vitess allows in
// one result.
func (o *Outbox) payloads() sqldb.LongColumn[*basedb.Outbox] {
	return sqldb.LongColumn[*basedb.Outbox]{
		Names: []string{row.FieldPayload},
		ID:    func(r *basedb.Outbox) ids.ID { return r.ID },
		Reread: func(ctx context.Context, events []ids.ID) ([]*basedb.Outbox, error) {
			return o.reads.Outbox.Query().Where(row.IDIn(events...)).All(ctx)
		},
	}
}

func (o *Outbox) relay(ctx context.Context, rows []*basedb.Outbox) error {
	batch := make([]stream.Message, len(rows))
	for i, r := range rows {
		batch[i] = stream.Message{ID: r.ID, Topic: r.Topic, Shard: r.ShardKey, Payload: r.Payload, Trace: r.Trace}
	}
	return o.publish(ctx, batch)
}

func (o *Outbox) publish(ctx context.Context, batch []stream.Message) error {
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	// Publish even if the marks cannot be read, so that the outage of their shard does not hold up the other
	// shards' events. The rows are then kept, and sent again later.
	before, marksErr := o.readMarks(ctx, topicsOf(batch))
	spans := make([]trace.Span, len(batch))
	for i, message := range batch {
		var traced context.Context
		traced, spans[i] = telemetry.Start(telemetry.Resume(ctx, message.Trace), "outbox "+message.Topic, trace.SpanKindProducer)
		batch[i].Trace = telemetry.Parent(traced)
	}
	stored, failure := o.bus.Publish(ctx, batch)
	for _, span := range spans {
		telemetry.End(span, failure)
	}
	if len(stored) == 0 || marksErr != nil {
		return errors.Join(failure, marksErr)
	}
	// Once the rows are gone, only the marks can show that the broker has lost their events.
	if err := o.advanceMarks(ctx, before, stored); err != nil {
		return errors.Join(failure, err)
	}
	done, shards := make([]ids.ID, len(stored)), make([]ids.ID, len(stored))
	for i, message := range stored {
		done[i], shards[i] = message.ID, message.Shard
	}
	_, err := o.writes.Outbox.Delete().Where(row.IDIn(done...), row.ShardKeyIn(shards...)).Exec(ctx)
	return errors.Join(failure, err)
}

func topicsOf(batch []stream.Message) (topics []string) {
	for _, message := range batch {
		if !slices.Contains(topics, message.Topic) {
			topics = append(topics, message.Topic)
		}
	}
	return topics
}

// Waiting counts the events that the broker may not have, and says how long the oldest has waited.
func (o *Outbox) Waiting(ctx context.Context) (events int, age time.Duration, err error) {
	oldest, err := o.reads.Outbox.Query().Order(row.ByID()).Select(row.FieldCreatedAt).First(ctx)
	if err != nil {
		return 0, 0, basedb.MaskNotFound(err)
	}
	events, err = o.reads.Outbox.Query().Count(ctx)
	return events, time.Since(oldest.CreatedAt), err
}
