package site

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"madang/internal/cache/rediscache"
)

// secure adds the operator's certificates to a connection's TLS settings, if it has any.
func (s Settings) secure(config *tls.Config) error {
	if config == nil {
		return nil
	}
	if s.TLSCA != "" {
		authorities, err := os.ReadFile(s.TLSCA)
		if err != nil {
			return fmt.Errorf("--tls-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authorities) {
			return fmt.Errorf("--tls-ca: %s holds no PEM certificate", s.TLSCA)
		}
	}
	if s.TLSCert != "" || s.TLSKey != "" {
		identity, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{identity}
	}
	return nil
}

const howToUseTLS = "turn TLS on with ?tls=true for MySQL, rediss://, tls:// for NATS or https:// for OpenSearch and peers; Cassandra has --cassandra-tls flags of its own"

// checkTLS refuses certificates that no connection would use, as whoever gave them believes that the
// connections are protected.
func (s Settings) checkTLS() error {
	if err := s.secure(&tls.Config{MinVersion: tls.VersionTLS12}); err != nil {
		return err
	}
	configs, isMalformed := s.tlsConfigs()
	switch {
	case isMalformed: // Connecting says what is wrong with the address.
	case s.TLSCA != "" && !slices.ContainsFunc(configs, func(c *tls.Config) bool { return c != nil && !c.InsecureSkipVerify }):
		return errors.New("--tls-ca is set, but no connection checks a certificate: " + howToUseTLS)
	case s.TLSCert != "" && !slices.ContainsFunc(configs, func(c *tls.Config) bool { return c != nil }):
		return errors.New("--tls-cert is set, but no connection uses TLS: " + howToUseTLS)
	}
	return nil
}

// tlsConfigs lists the TLS settings that the addresses ask for, with nil for a plain connection. It
// covers the whole site, because processes that run only a part are given the same settings.
func (s Settings) tlsConfigs() (configs []*tls.Config, isMalformed bool) {
	for _, dsn := range append(slices.Collect(maps.Values(s.MySQLFor)), s.MySQL) {
		config, err := mysql.ParseDSN(dsn)
		if err != nil {
			return nil, true
		}
		configs = append(configs, config.TLS)
	}
	for _, address := range append(slices.Collect(maps.Values(s.RedisFor)), s.Redis) {
		if address == "" {
			continue
		}
		config, err := rediscache.TLSConfig(address)
		if err != nil {
			return nil, true
		}
		configs = append(configs, config)
	}
	if strings.Contains(s.NATS, "tls://") || strings.Contains(strings.ToLower(strings.Join(s.Peers, ",")+s.Search.OpenSearch), "https://") {
		configs = append(configs, &tls.Config{MinVersion: tls.VersionTLS12})
	}
	return configs, false
}
