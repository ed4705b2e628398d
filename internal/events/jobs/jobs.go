// Package jobs does long work in bounded chunks. Each chunk is a message, and ends by leaving the next one in
// the outbox. So a crash repeats one chunk at most, and a job holds one handler at a time and then goes to the
// back of its queue, where it cannot keep short jobs waiting.
//
// The broker may deliver a message twice, and each copy would start a chain of its own. So a job has a row
// that counts its chunks, and which is updated together with the next message. A copy that finds the row
// ahead of it is dropped.
package jobs

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"hash/fnv"

	"madang/internal/events/stream"
	"madang/internal/ids"
)

// Kind is a kind of job. W says what is left to do, and travels as JSON.
type Kind[W any] struct {
	// Name is that of the kind's topic, so no other kind or event of the site may have it.
	Name string
}

// Chunk does a bounded part of the work, and returns what is left, or nil. It may run more than once.
type Chunk[W any] func(context.Context, W) (next *W, err error)

// Progress is how far a job has got.
type Progress struct {
	Chunks   int  `json:"chunks"`
	Finished bool `json:"finished,omitempty"`
}

// Ledger is where a subgraph keeps its jobs' rows. An empty text means that there is no row.
type Ledger interface {
	ReadJob(ctx context.Context, row ids.ID) (string, error)
	// SwapJob writes a row and emits the events, or does neither if the row no longer has the old text.
	SwapJob(ctx context.Context, row ids.ID, old, text string, events ...stream.Event) error
}

// message asks for one chunk.
type message[W any] struct {
	Job string `json:"job"`
	// Kept means that the row outlives the job, to stop a second start.
	Kept bool `json:"kept,omitempty"`
	// Chunks is how many came before this one.
	Chunks int `json:"chunks,omitempty"`
	Work   *W  `json:"work"`
}

// Start is the event that begins a job. Emit it in the transaction that makes the work necessary, with that
// transaction's shard key.
func (k Kind[W]) Start(shard ids.ID, work W) stream.Event {
	return k.event(shard, message[W]{Job: rand.Text(), Work: &work})
}

// StartAs is Start for a job that must run once. A second start with the same ID does nothing, for as
// long as the ledger keeps the row.
func (k Kind[W]) StartAs(id, shard ids.ID, work W) stream.Event {
	return k.event(shard, message[W]{Job: id.String(), Kept: true, Work: &work})
}

// Consumer returns the loop that runs the named subgraph's jobs of this kind.
func (k Kind[W]) Consumer(bus *stream.Bus, name string, ledger Ledger, chunk Chunk[W]) func(context.Context) {
	return stream.Consumer(bus, name, stream.Topic[json.RawMessage]{Name: k.Name}, func(ctx context.Context, payload json.RawMessage) error {
		m, err := decode[W](payload)
		if err != nil {
			return err
		}
		return k.runChunk(ctx, ledger, chunk, m)
	})
}

func (k Kind[W]) runChunk(ctx context.Context, ledger Ledger, chunk Chunk[W], m message[W]) error {
	progress, old, err := k.read(ctx, ledger, m.Job)
	if err != nil || progress.Chunks > m.Chunks {
		return err
	}
	if m.Work, err = chunk(ctx, *m.Work); err != nil {
		return err
	}
	m.Chunks++
	row := k.rowOf(m.Job)
	text, err := json.Marshal(Progress{Chunks: m.Chunks, Finished: m.Work == nil})
	switch {
	case err != nil:
		return err
	case m.Work != nil:
		// The row's ID is its shard key, and one transaction writes both.
		return ledger.SwapJob(ctx, row, old, string(text), k.event(row, m))
	case m.Kept:
		return ledger.SwapJob(ctx, row, old, string(text))
	case old != "":
		return ledger.SwapJob(ctx, row, old, "")
	}
	return nil
}

func (k Kind[W]) read(ctx context.Context, ledger Ledger, job string) (progress Progress, text string, err error) {
	if text, err = ledger.ReadJob(ctx, k.rowOf(job)); text == "" || err != nil {
		return Progress{}, "", err
	}
	err = json.Unmarshal([]byte(text), &progress)
	return progress, text, err
}

// FirstRow is the lowest ID that a job's row can have.
const FirstRow ids.ID = 1 << 62

func (k Kind[W]) rowOf(job string) ids.ID {
	hash := fnv.New64a()
	fmt.Fprint(hash, k.Name, " ", job)
	return FirstRow | ids.ID(hash.Sum64()%uint64(FirstRow))
}

func (k Kind[W]) event(shard ids.ID, m message[W]) stream.Event {
	return stream.Topic[message[W]]{Name: k.Name}.Event(shard, m)
}

// decode also reads a payload that is only the work, which is how the first release queued its fan-outs.
func decode[W any](payload []byte) (m message[W], err error) {
	if err = json.Unmarshal(payload, &m); m.Work != nil || err != nil {
		return m, err
	}
	m = message[W]{Job: string(payload), Work: new(W)}
	return m, json.Unmarshal(payload, m.Work)
}
