package mail

import "crypto/x509"

// Trust replaces the system's certificate authorities.
func (s *Sender) Trust(roots *x509.CertPool) { s.roots = roots }

// PretendRemote makes a server on loopback count as one elsewhere.
func (s *Sender) PretendRemote() { s.server.isLoopback = false }

// IsLoopback reports whether the server may be spoken to in plain text.
func (s *Sender) IsLoopback() bool { return s.server.isLoopback }
