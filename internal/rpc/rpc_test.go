package rpc_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"madang/internal/fault"
	"madang/internal/rpc"
	"madang/internal/rpc/inprocess"
	"madang/internal/rpc/signing"
	"madang/internal/teststores"
)

var (
	key  = signing.Key("the site's key")
	echo = rpc.NewCall[string, string]("echo", "owner")
)

func serve(t *testing.T, host string, answer func(context.Context, string) (string, error)) *inprocess.Transport {
	server, transport := rpc.NewServer(key, teststores.Log(t)), &inprocess.Transport{}
	echo.Serve(server, answer)
	transport.Mount(host, server)
	return transport
}

func repeat(_ context.Context, text string) (string, error) { return text, nil }

func TestOnlySignedCallsAreAnswered(t *testing.T) {
	transport := serve(t, "owner", repeat)
	forViewers, err := signing.Sign(key, "viewer", struct{}{})
	require.NoError(t, err)
	for _, proof := range []string{"", forViewers} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://owner/internal/echo", strings.NewReader(`"hi"`))
		request.Header.Set("Madang-Caller", proof)
		response, err := transport.RoundTrip(request)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, http.StatusUnauthorized, response.StatusCode)
	}
	_, err = echo.Do(t.Context(), rpc.NewClient(transport, signing.Key("another key")), "hi")
	require.ErrorContains(t, err, "401")
}

func TestErrorsKeepTheirCodeAndHideTheirCause(t *testing.T) {
	client := rpc.NewClient(serve(t, "owner", func(_ context.Context, text string) (string, error) {
		switch text {
		case "panic":
			panic("secret")
		case "bug":
			return "", errors.New("secret")
		}
		return "", fault.BeyondLimit(fault.TooShort, "title", 1, "needs %d character")
	}), key)
	for _, text := range slices.Repeat([]string{"panic", "bug"}, 5) {
		_, err := echo.Do(t.Context(), client, text)
		require.True(t, fault.Is(err, fault.Internal), err)
		require.NotContains(t, err.Error(), "secret")
	}
	_, err := echo.Do(t.Context(), client, "")
	require.Equal(t, fault.BeyondLimit(fault.TooShort, "title", 1, "needs %d character"), err)
}

func TestNextServerAnswersForOneThatIsDown(t *testing.T) {
	call := rpc.NewCall[string, string]("echo", "owner", "copy")
	answer, err := call.Do(t.Context(), rpc.NewClient(serve(t, "copy", repeat), key), "hi")
	require.NoError(t, err)
	require.Equal(t, "hi", answer)
}

func TestBreakerSparesAFailingServerUntilItIsBack(t *testing.T) {
	const calls = 50
	transport, reached := &inprocess.Transport{}, 0
	transport.Mount("owner", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached++
		w.WriteHeader(http.StatusBadGateway)
	}))
	client := rpc.NewClient(transport, key)
	for range calls {
		_, err := echo.Do(t.Context(), client, "hi")
		require.True(t, fault.Is(err, fault.Unavailable), err)
	}
	require.Less(t, reached, calls/2)

	server := rpc.NewServer(key, teststores.Log(t))
	echo.Serve(server, repeat)
	transport.Mount("owner", server)
	teststores.Until(t, func() bool {
		_, err := echo.Do(t.Context(), client, "hi")
		return err == nil
	})
}
