package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"time"

	"madang/contract/viewer"
	"madang/gateway/browser"
	"madang/internal/fault"
	"madang/internal/rpc/forwarded"
)

// stallTimeout is how long a client may take to send or accept each piece of a file.
const stallTimeout = 30 * time.Second

// Forward is the handler for a route that a subgraph answers in plain HTTP. Each request draws on the named rate,
// or without a name counts as a query or a mutation.
func (g *Gateway) Forward(subgraph, rate string) (http.Handler, error) {
	if _, known := g.executor.rates.byName[rate]; !known && rate != "" {
		return nil, fmt.Errorf("a route of %s names %q, and there is no such rate", subgraph, rate)
	}
	proxy := g.proxyTo(subgraph)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		address := g.addresses.of(r)
		leave, rejected := g.transfers.enter(address, onePlace)
		if rejected != nil {
			fault.Write(w, rejected.err)
			return
		}
		defer leave()
		ctx, cancel := context.WithTimeout(r.Context(), forwarded.Timeout)
		defer cancel()
		proof, err := g.admitTransfer(r, address, rate)
		if err != nil {
			fault.Write(w, err)
			return
		}
		r = r.Clone(ctx)
		r.Header.Set(viewer.Header, proof)
		client := pacedClient{w, r.Body, http.NewResponseController(w)}
		r.Body = io.NopCloser(client)
		proxy.ServeHTTP(client, r)
	}), nil
}

// admitTransfer charges the sender, and signs who they are.
func (g *Gateway) admitTransfer(r *http.Request, address, rate string) (proof string, err error) {
	access, reads := g.executor.access, r.Method == http.MethodGet || r.Method == http.MethodHead
	identify := access.sessions.current
	if reads {
		identify = access.sessions.recent
	}
	ctx := withToken(r.Context(), browser.Token(r.Header.Get("Authorization")))
	sender, err := identify(ctx, tokenFrom(ctx))
	if err != nil {
		return "", err
	}
	sender.Address = address
	if err := g.executor.rates.admitTransfer(ctx, sender, rate, reads); err != nil {
		return "", err
	}
	return sender.Sign(access.key)
}

func (g *Gateway) proxyTo(subgraph string) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Transport: g.transport,
		ErrorLog:  slog.NewLogLogger(g.log.Handler(), slog.LevelDebug),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.Host = ""
			r.Out.URL = &url.URL{Scheme: "http", Host: subgraph, Path: forwarded.Prefix + r.In.URL.Path, RawQuery: r.Out.URL.RawQuery}
			// A client could have had the signed viewer dropped, by naming it in Connection.
			r.Out.Header.Set(viewer.Header, r.In.Header.Get(viewer.Header))
			for _, name := range []string{"Authorization", "Cookie", "Connection", "Upgrade", "Expect", "Accept", "Idempotency-Key"} {
				r.Out.Header.Del(name)
			}
			// A copy that refuses the connection closes the body, which the next copy still needs.
			if r.Out.Body != nil {
				r.Out.Body = io.NopCloser(r.Out.Body)
			}
		},
		ModifyResponse: func(response *http.Response) error {
			// A process that does not run the subgraph answers 404, which must not pass for the subgraph's own.
			if response.Header.Get(forwarded.AnswerHeader) == "" {
				return errors.New(response.Status)
			}
			response.Header.Del(forwarded.AnswerHeader)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if r.Context().Err() == nil {
				g.log.Warn("a subgraph did not answer a route", "subgraph", subgraph, "error", err)
			}
			fault.Write(w, fault.Outage(subgraph, err))
		},
	}
}

// pacedClient lets a transfer outlast the server's deadlines, for as long as it makes progress.
type pacedClient struct {
	http.ResponseWriter
	body       io.Reader
	connection *http.ResponseController
}

func (c pacedClient) Read(into []byte) (int, error) {
	_ = c.connection.SetReadDeadline(time.Now().Add(stallTimeout)) // Only a test's writer has no deadlines.
	n, err := c.body.Read(into)
	if errors.Is(err, io.EOF) {
		// From here on the server reads only to notice a hang-up, and would take a timeout for one.
		_ = c.connection.SetReadDeadline(time.Time{})
	}
	return n, err
}

func (c pacedClient) WriteHeader(status int) {
	_ = c.connection.SetWriteDeadline(time.Now().Add(stallTimeout))
	c.ResponseWriter.WriteHeader(status)
}

func (c pacedClient) Write(data []byte) (int, error) {
	_ = c.connection.SetWriteDeadline(time.Now().Add(stallTimeout))
	return c.ResponseWriter.Write(data)
}

func (c pacedClient) Unwrap() http.ResponseWriter { return c.ResponseWriter }
