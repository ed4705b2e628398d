package article

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"madang/contract/upload"
	"madang/contract/viewer"
	"madang/ent/articledb/stored"
	"madang/graph"
	"madang/internal/fault"
	"madang/internal/ids"
	"madang/internal/text"
	"madang/internal/text/markdown"
)

// The limits on an article.
const (
	MaxTitle       = 200
	maxAttachments = 10
	maxURL         = 2000
	maxAlt         = 500
)

// AttachmentDraft is an image as its author gives it, before it is checked.
type AttachmentDraft struct {
	URL string
	Alt *string
}

// Preview renders a body that is not posted yet.
func Preview(ctx context.Context, by viewer.Viewer, body string) (string, error) {
	if err := cmp.Or(by.MustSignIn(), text.Verbatim("body", body, 0, markdown.MaxLength)); err != nil {
		return "", err
	}
	return graph.PostHTML(ctx, by.User, body)
}

func checkBody(body string) (string, error) {
	return body, text.Body("body", body, markdown.MaxLength)
}

// bodyImage is the value of that column.
func bodyImage(author ids.ID, body string) string {
	if shown := upload.InBody(author, body); len(shown) > 0 {
		return string(shown[0])
	}
	return ""
}

func checkAttachments(author ids.ID, given []AttachmentDraft) ([]stored.Attachment, error) {
	if len(given) > maxAttachments {
		return nil, fault.BeyondLimit(fault.TooMany, "attachments", maxAttachments, "may be %d at most, and are %d", len(given))
	}
	checked := make([]stored.Attachment, len(given))
	for i, attachment := range given {
		address, badURL := checkImageURL(author, attachment.URL)
		alt, badAlt := text.Optional("alt", attachment.Alt, maxAlt)
		if err := cmp.Or(badURL, badAlt); err != nil {
			return nil, err
		}
		checked[i] = stored.Attachment{URL: address, Alt: graph.Optional(alt)}
	}
	return checked, nil
}

func checkImageURL(author ids.ID, given string) (string, error) {
	address, err := text.Required("url", given, maxURL)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(address, upload.Prefix) {
		if !upload.At(address).ShowsFor(author) {
			return "", upload.NotYours("url")
		}
		return address, nil
	}
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", fault.BadInput(fault.BadURL, "url", "must start with https://, as in https://example.com/photo.jpg")
	}
	return address, nil
}
