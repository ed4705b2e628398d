package opensearch

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	// requestTimeout is for a caller who has no deadline.
	requestTimeout = 30 * time.Second
	maxAnswerBytes = 16 << 20
	maxConnections = 64
)

// object is a JSON object in a request.
type object = map[string]any

// refusal is an error that the server reports, of a request or of one item in it.
type refusal struct {
	Type   string `json:"type"`
	Reason string `json:"reason"`
}

func (r *refusal) Error() string { return "OpenSearch answers " + r.Type + ": " + r.Reason }

func isRefusal(err error, kind string) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.Type == kind
}

// ParseURL checks a server's address. Its error does not quote that, as it may hold a password.
func ParseURL(address string) (*url.URL, error) {
	server, err := url.Parse(address)
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" || server.RawQuery != "" || server.Fragment != "" {
		return nil, errors.New("the address of OpenSearch is no http or https URL")
	}
	return server, nil
}

type client struct {
	base      string
	user      *url.Userinfo
	transport *http.Transport
}

func newClient(config Config) (*client, error) {
	server, err := ParseURL(config.URL)
	if err != nil {
		return nil, err
	}
	certificates := &tls.Config{MinVersion: tls.VersionTLS12}
	if config.Secure != nil {
		if err := config.Secure(certificates); err != nil {
			return nil, err
		}
	}
	user := server.User
	server.User = nil
	return &client{base: strings.TrimSuffix(server.String(), "/"), user: user, transport: &http.Transport{
		TLSClientConfig: certificates, MaxConnsPerHost: maxConnections, MaxIdleConnsPerHost: maxConnections, IdleConnTimeout: time.Minute,
	}}, nil
}

// ask sends body as JSON, or as it is if it is lines of JSON in a []byte. Either it or answer may be nil.
func (c *client) ask(ctx context.Context, method, path string, body, answer any) (err error) {
	if _, isBounded := ctx.Deadline(); !isBounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, requestTimeout)
		defer cancel()
	}
	payload, isEncoded := body.([]byte)
	if body != nil && !isEncoded {
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.user != nil {
		password, _ := c.user.Password()
		request.SetBasicAuth(c.user.Username(), password)
	}
	// The transport, unlike a client, follows no redirect.
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("cannot reach OpenSearch: %w", err)
	}
	defer response.Body.Close()
	return decode(response, answer)
}

func decode(response *http.Response, answer any) error {
	content, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return fmt.Errorf("read the answer of OpenSearch: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		var failed struct{ Error *refusal }
		if json.Unmarshal(content, &failed) == nil && failed.Error != nil {
			return failed.Error
		}
		return fmt.Errorf("OpenSearch answers %s", response.Status)
	}
	if answer == nil {
		return nil
	}
	return json.Unmarshal(content, answer)
}
