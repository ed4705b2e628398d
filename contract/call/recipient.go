package call

import (
	"madang/internal/ids"
	"madang/internal/rpc"
)

// Recipient is where to mail a user. Ask when the mail is sent, and keep it nowhere.
type Recipient struct {
	Email string `json:"email"`
	// Language is a mail.Language, and never empty.
	Language string `json:"language"`
}

// Recipients is what a batch of mail needs of account.
type Recipients struct {
	// Site is the site's name.
	Site string `json:"site"`
	// Each has a slot for each user, which is nil without a confirmed address.
	Each []*Recipient `json:"each"`
}

var (
	// LoadRecipients is exact.
	LoadRecipients = rpc.NewCall[[]ids.ID, Recipients]("load_recipients", "account")
	// FindHandles answers with the user who has each handle, in any spelling, or zero. Ask for 2,000 at most.
	FindHandles = rpc.NewCall[[]string, []ids.ID]("find_handles", "account")
)
