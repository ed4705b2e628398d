package gateway

import (
	"context"
	"strings"
)

// maxTokenBytes is more than any token takes, so a longer one is as unknown when it is cut.
const maxTokenBytes = 256

type tokenKey struct{}

// withToken keeps little, since a socket holds its token for life and sends it on for each operation.
func withToken(ctx context.Context, token string) context.Context {
	return context.WithValue(ctx, tokenKey{}, strings.Clone(token[:min(len(token), maxTokenBytes)]))
}

// tokenFrom returns the caller's token, which is empty for a guest.
func tokenFrom(ctx context.Context) string {
	token, _ := ctx.Value(tokenKey{}).(string)
	return token
}
