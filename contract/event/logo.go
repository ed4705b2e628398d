package event

import (
	"madang/contract/upload"
	"madang/internal/events/stream"
)

// LogoChange says that the site got another logo, or lost its own. Two may arrive out of order, so whoever
// keeps the present one asks for it with call.Logo.
type LogoChange struct {
	Logo upload.Name `json:"logo,omitempty"`
}

// LogoChanged is not sharded.
var LogoChanged = stream.Topic[LogoChange]{Name: "logo_changed"}
