package api

import (
	"madang/graph"
	"madang/internal/ids"
)

// NotificationConnection is a page of the list.
type NotificationConnection = graph.Connection[Notification]

// User is this subgraph's share of a user. Its one field has a resolver.
type User struct {
	ID string
	id ids.ID
}

func (User) IsEntity() {}

func user(id ids.ID) *User {
	if id == 0 {
		return nil
	}
	return &User{ID: graph.UserID(id), id: id}
}
