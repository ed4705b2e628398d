package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"time"

	"madang/bench/plain"
	madang "madang/cmd/madang/site"
)

// baseline is a server to compare Madang with. The benchmark runs itself again to give it a process.
type baseline struct {
	Kind    string `arg:"" enum:"gqlgen,static"`
	Address string `arg:""`
	// Content is the response itself, or for gqlgen a plain.Content.
	Content []byte `arg:"" type:"filecontent"`
}

// Run serves until the context ends.
func (b *baseline) Run(ctx context.Context) error {
	debug.SetGCPercent(madang.GCPercent) // As Madang does.
	handler := staticHandler(b.Content)
	if b.Kind == "gqlgen" {
		var content plain.Content
		if err := json.Unmarshal(b.Content, &content); err != nil {
			return err
		}
		handler = plain.Handler(content)
	}
	server := &http.Server{Addr: b.Address, Handler: handler, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // ListenAndServe tells the outcome.
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func staticHandler(response []byte) http.Handler {
	length := strconv.Itoa(len(response))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		// The client notices a failure of either.
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(response)
	})
}

func (b *bench) startBaseline(ctx context.Context, kind string, content []byte) (*server, error) {
	file := filepath.Join(b.folder, kind+".json")
	self, err := os.Executable()
	if err := errors.Join(err, os.WriteFile(file, content, 0o600)); err != nil {
		return nil, err
	}
	return startServer(ctx, nil, func(address string) []string { return []string{self, "baseline", kind, address, file} })
}

func (b *bench) startApollo(ctx context.Context, subgraphs string) (*server, error) {
	variables := []string{"NODE_ENV=production", "MADANG_SECRET=" + b.secret, "MADANG_SESSION_CACHE_MS=1000"}
	return startServer(ctx, variables, func(address string) []string {
		_, port, _ := net.SplitHostPort(address) // It is a listener's address.
		return []string{"node", "--import", "./conformance/node_modules/tsx/dist/loader.mjs", "conformance/apollo/main.ts", subgraphs, port}
	})
}
