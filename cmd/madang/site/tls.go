package site

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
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
