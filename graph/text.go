package graph

import (
	"context"

	"madang/contract/upload"
	"madang/internal/budget"
	"madang/internal/ids"
	"madang/internal/jsontree"
	"madang/internal/text/markdown"
)

// LongText resolves a field that may be long, and pays for its copy in the response.
func LongText(ctx context.Context, text string) (string, error) {
	size := len(text)
	for i := jsontree.Unescaped(text); i < len(text); i += 1 + jsontree.Unescaped(text[i+1:]) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			size += len(`\n`) - 1
		case c < ' ':
			size += len(`\u0000`) - 1
		}
	}
	if err := budget.Spend(ctx, size); err != nil {
		return "", err
	}
	return text, nil
}

// HTML resolves a field that holds a text as HTML. It shows no uploads.
func HTML(ctx context.Context, body string) (string, error) {
	return render(ctx, body, markdown.LocalImages{})
}

// PostHTML is HTML for a post's body, which shows its author's uploads.
func PostHTML(ctx context.Context, author ids.ID, body string) (string, error) {
	return render(ctx, body, upload.ImagesOf(author, body))
}

func render(ctx context.Context, body string, images markdown.LocalImages) (string, error) {
	if err := budget.Err(ctx); err != nil {
		return "", err
	}
	html, err := markdown.CachedHTML(ctx, body, images)
	if err != nil {
		return "", err
	}
	return LongText(ctx, html)
}
