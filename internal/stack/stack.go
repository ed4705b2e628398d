// Package stack spares a short-lived goroutine the cost of growing its stack bit by bit.
package stack

// usualBytes makes the stack 32 KiB, which holds a subgraph's whole request with its SQL driver.
const usualBytes = 20 << 10

// Reserve is for the start of a goroutine that will call deep. The runtime copies a stack each time that
// it doubles, and adjusts every frame in it. Here there are hardly any frames yet, and it grows only once.
//
//go:noinline
func Reserve() {
	// The array sets the size of the frame. It is never made, which would mean clearing it.
	if never {
		keep(new([usualBytes]byte))
	}
}

var never bool

//go:noinline
func keep(*[usualBytes]byte) {}
