package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/alicebob/miniredis/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	madang "madang/cmd/madang/site"
	st "madang/e2e/sitetest"
	"madang/internal/clock"
	"madang/internal/teststores"
)

func TestSubgraphCanHaveStoresOfItsOwn(t *testing.T) {
	t.Parallel()
	own, ownRedis := teststores.New(t), miniredis.RunT(t)
	if own.MySQL == "" || own.Lot != "" {
		t.Skip("needs a plain MySQL")
	}
	site := st.Start(t, "--mysql-for", "like="+own.MySQL+own.Namespace, "--redis-for", "view=redis://"+ownRedis.Addr())
	admin := site.Admin()
	id := st.Vars{"id": admin.Post(site.General(), "hello")}
	admin.Ask(st.Like, id)
	admin.Ask(st.View, id)

	var likes int
	require.NoError(t, own.Database(t, "like").QueryRowContext(t.Context(), "SELECT COUNT(*) FROM likes").Scan(&likes))
	assert.Equal(t, 1, likes)
	assert.NotEmpty(t, ownRedis.Keys())
	assert.Empty(t, site.RedisKeys("view"))
	assert.NotEmpty(t, site.RedisKeys("read"))
}

func TestStoresAreReachedWithTLSAndCredentials(t *testing.T) {
	t.Parallel()
	// httptest brings a certificate for 127.0.0.1. The servers ask their clients for one as well.
	issuer := httptest.NewTLSServer(nil)
	defer issuer.Close()
	identity := issuer.TLS.Certificates[0]
	secured := &tls.Config{Certificates: []tls.Certificate{identity}, ClientAuth: tls.RequireAnyClientCert}
	key, err := x509.MarshalPKCS8PrivateKey(identity.PrivateKey)
	require.NoError(t, err)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Certificate[0]})
	files := map[string][]byte{
		"--tls-ca": certificate, "--tls-cert": certificate, "--tls-key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	}

	stores := teststores.New(t)
	cache := miniredis.NewMiniRedis()
	cache.RequireUserAuth("madang", "p@ss")
	require.NoError(t, cache.StartTLS(secured))
	t.Cleanup(cache.Close)
	broker, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoLog: true, NoSigs: true,
		Username: "madang", Password: "p@ss", TLSConfig: secured, TLSTimeout: 60, AuthTimeout: 60,
	})
	require.NoError(t, err)
	broker.Start()
	t.Cleanup(func() { broker.Shutdown(); broker.WaitForShutdown() })
	require.True(t, broker.ReadyForConnections(st.Patience))
	addresses := map[string]string{"--redis": "rediss://madang:p%40ss@" + cache.Addr(), "--nats": "tls://madang:p%40ss@" + broker.Addr().String()}
	if stores.MySQL != "" && stores.Lot == "" {
		// MySQL accepts only its own certificate from a client. The other two take any.
		for flag, variable := range map[string]string{"--tls-cert": "MADANG_TEST_MYSQL_CERT", "--tls-key": "MADANG_TEST_MYSQL_KEY"} {
			files[flag], err = os.ReadFile(os.Getenv(variable))
			require.NoError(t, err)
		}
		files["--tls-ca"] = slices.Concat(certificate, files["--tls-cert"])
		addresses["--mysql"] = strings.Replace(stores.MySQL, "root", "secured:p@ss", 1) + "?tls=true"
	}

	var trust, flags []string
	for flag, content := range files {
		file := filepath.Join(t.TempDir(), "file.pem")
		require.NoError(t, os.WriteFile(file, content, 0o600))
		trust = append(trust, flag, file)
	}
	for flag, address := range addresses {
		assert.ErrorContains(t, tryToOpen(t, "--namespace", stores.Namespace, flag, address), "certificate", "%s without --tls-ca", flag)
		wrong := strings.Replace(address, "ss@", "ssword@", 1)
		assert.Error(t, tryToOpen(t, append(trust, "--namespace", stores.Namespace, flag, wrong)...), "%s with a wrong password", flag)
		flags = append(flags, flag, address)
	}

	site := st.StartOn(t, stores, clock.NewManual(time.Now()), append(flags, trust...)...)
	site.Admin().Post(site.General(), "hello")
	site.Settle()
	assert.NotEmpty(t, cache.Keys())
}

func tryToOpen(t *testing.T, flags ...string) error {
	var settings madang.Settings
	_, err := kong.Must(&settings).Parse(append(flags, "--data", t.TempDir(), "--admin-password", st.Password))
	require.NoError(t, err)
	site, err := madang.Open(t.Context(), settings, madang.Environment{Log: slog.New(slog.DiscardHandler)})
	if err == nil {
		require.NoError(t, site.Close())
	}
	return err
}
