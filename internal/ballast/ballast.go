// Package ballast makes the garbage collector run less often. It runs whenever the heap has doubled,
// which for one as small as Madang's would be dozens of times a second under load.
package ballast

import "runtime"

const size = 32 << 20

// Hold adds to the heap until release is called. Those bytes are never touched, and so are not resident.
// The price is that as much more garbage builds up between collections.
func Hold() (release func()) {
	weight := make([]byte, size)
	return func() { runtime.KeepAlive(weight) }
}
