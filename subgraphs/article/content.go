package article

import (
	"cmp"
	"context"
	"net/url"

	"madang/contract/viewer"
	"madang/ent/articledb/stored"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

const (
	maxTitle       = 200
	maxAttachments = 10
	maxURL         = 2000
	maxAlt         = 500
)

// AttachmentDraft is a linked image as its author gives it, before it is checked.
type AttachmentDraft struct {
	URL string
	Alt *string
}

// Preview renders a body that is not posted yet.
func Preview(ctx context.Context, by viewer.Viewer, body string) (string, error) {
	if err := cmp.Or(by.MustSignIn(), text.Verbatim("body", body, 0, markdown.MaxLength)); err != nil {
		return "", err
	}
	return graph.HTML(ctx, body)
}

func checkBody(body string) (string, error) {
	return body, text.Body("body", body, markdown.MaxLength)
}

func checkAttachments(given []AttachmentDraft) ([]stored.Attachment, error) {
	if len(given) > maxAttachments {
		return nil, fault.BeyondLimit(fault.TooMany, "attachments", maxAttachments, "may be %d at most, and are %d", len(given))
	}
	checked := make([]stored.Attachment, len(given))
	for i, attachment := range given {
		address, badURL := checkImageURL(attachment.URL)
		alt, badAlt := text.Optional("alt", attachment.Alt, maxAlt)
		if err := cmp.Or(badURL, badAlt); err != nil {
			return nil, err
		}
		checked[i] = stored.Attachment{URL: address, Alt: graph.Optional(alt)}
	}
	return checked, nil
}

func checkImageURL(given string) (string, error) {
	address, err := text.Required("url", given, maxURL)
	if err != nil {
		return "", err
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", fault.BadInput(fault.BadURL, "url", "must start with https://, as in https://example.com/photo.jpg")
	}
	return address, nil
}
