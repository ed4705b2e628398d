// Package base62 writes numbers at a fixed width, in digits whose byte order is their numeric
// order. math/big's base 62 puts lower case first, and so would not sort.
package base62

import (
	"math"
	"strings"
)

const (
	digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	base   = int64(len(digits))
)

// values maps a character to its digit, or to -1.
var values = func() (values [256]int8) {
	for c := range values {
		values[c] = int8(strings.IndexByte(digits, byte(c)))
	}
	return values
}()

// Encode writes the low width digits of n, which must not be negative.
func Encode(n int64, width int) string { return string(Append(make([]byte, 0, 16), n, width)) }

// Append is Encode onto the end of a text.
func Append(text []byte, n int64, width int) []byte {
	start := len(text)
	text = append(text, make([]byte, width)...)
	for i, rest := len(text)-1, uint64(n); i >= start; i, rest = i-1, rest/uint64(base) {
		text[i] = digits[rest%uint64(base)]
	}
	return text
}

// Decode reads what Encode wrote. It fails on any other character, and on overflow.
func Decode(text string) (n int64, ok bool) {
	for i := range len(text) {
		digit := int64(values[text[i]])
		if digit < 0 || n > (math.MaxInt64-digit)/base {
			return 0, false
		}
		n = n*base + digit
	}
	return n, true
}
