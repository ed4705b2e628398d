package outbox

import (
	"context"
	"fmt"
	"strconv"

	"madang/internal/batch"
	"madang/internal/events/stream"
	"madang/internal/store/instance"
)

// marks holds the high-water mark of each topic: the highest sequence number that the broker has acknowledged
// to this database. A stream whose last number is below its mark has lost events.
type marks map[string]uint64

func markStamp(topic string) string { return "mark_" + topic }

// markText has a fixed width, so that SQL compares marks as text in the order of their numbers.
func markText(sequence uint64) string { return fmt.Sprintf("%020d", sequence) }

func (o *Outbox) readMarks(ctx context.Context, topics []string) (marks, error) {
	texts, err := instance.ReadStamps(ctx, o.reads, batch.Map(topics, markStamp)...)
	if err != nil {
		return nil, err
	}
	found := marks{}
	for _, topic := range topics {
		if text := texts[markStamp(topic)]; text != "" {
			if found[topic], err = strconv.ParseUint(text, 10, 64); err != nil {
				return nil, fmt.Errorf("read the mark of %s: %w", topic, err)
			}
		}
	}
	return found, nil
}

// advanceMarks raises the marks to the receipts' numbers. before is the marks as they were before publishing.
// A new message with a number at or below its mark means that the stream lost events. That is reported here,
// since further messages could take the stream past its mark before checkMarks looks.
func (o *Outbox) advanceMarks(ctx context.Context, before marks, receipts []stream.Receipt) error {
	highest, wentBackTo := marks{}, marks{}
	for _, r := range receipts {
		highest[r.Topic] = max(highest[r.Topic], r.Sequence)
		if _, seen := wentBackTo[r.Topic]; !seen && !r.Duplicate && r.Sequence <= before[r.Topic] {
			wentBackTo[r.Topic] = r.Sequence - 1
		}
	}
	for topic, sequence := range wentBackTo {
		if err := o.reportLoss(ctx, topic, before[topic], sequence); err != nil {
			return err
		}
	}
	for topic, sequence := range highest {
		_, exists := before[topic]
		if err := o.raiseMark(ctx, topic, sequence, exists); err != nil {
			return err
		}
	}
	return nil
}

func (o *Outbox) raiseMark(ctx context.Context, topic string, sequence uint64, exists bool) error {
	if !exists {
		if created, err := instance.SwapStamp(ctx, o.writes, markStamp(topic), "", markText(sequence)); created || err != nil {
			return err
		}
	}
	return instance.RaiseStamp(ctx, o.writes, markStamp(topic), markText(sequence))
}

// checkMarks finds the losses of topics on which nothing is being published.
func (o *Outbox) checkMarks(ctx context.Context) (more bool, err error) {
	if !o.bus.Up() {
		return false, nil
	}
	// Read the marks before asking the broker. A healthy stream can then only be at or above its mark.
	found, err := o.readMarks(ctx, o.bus.Topics())
	if err != nil {
		return false, err
	}
	for topic, mark := range found {
		last, err := o.bus.LastSequence(ctx, topic)
		if err == nil && last < mark {
			err = o.reportLoss(ctx, topic, mark, last)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// reportLoss emits a Lost event, and then lowers the mark to where the stream is. In this order, a crash can
// repeat the report but cannot drop it.
func (o *Outbox) reportLoss(ctx context.Context, topic string, mark, last uint64) error {
	lease, err := o.self.Lease(ctx)
	if err != nil {
		return err
	}
	loss := stream.Loss{Cause: fmt.Sprintf("the stream of %s went back from event %d to %d", topic, mark, last)}
	messages, err := Add(ctx, o.writes, lease.Next, stream.Lost.Event(0, loss))
	if err != nil {
		return err
	}
	o.Committed(messages[0])
	_, err = instance.SwapStamp(ctx, o.writes, markStamp(topic), markText(mark), markText(last))
	return err
}
