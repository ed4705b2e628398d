// Package event is all that subgraphs say to each other: the events that they publish, and the
// calls that they answer. It holds types only.
//
// An event carries absolute values and a version, because it may arrive late, twice or out of
// order. Events wait in outboxes and streams across upgrades, so a JSON name here is a stored
// format: add fields, but never rename one or change its meaning.
package event

import "madang/internal/rpc"

// Count is a counter's value, and how many times it has changed.
type Count struct {
	Value   int `json:"value"`
	Version int `json:"version"`
}

// IsUnused asks account or article whether it holds only what its first start made.
func IsUnused(subgraph string) rpc.Call[struct{}, bool] {
	return rpc.NewCall[struct{}, bool]("is_unused", subgraph)
}
