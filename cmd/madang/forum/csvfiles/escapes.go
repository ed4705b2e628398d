package csvfiles

import (
	"bufio"
	"errors"
	"io"
	"strings"
)

// The second pair gives a line break the one form that it has in a quoted value.
var unescape = strings.NewReplacer(`\\`, `\`, `\r\n`, "\n", "\r"+`\n`, "\n", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00", `\b`, "\b", `\f`, "\f", `\v`, "\v")

func splitEscaped(lines *bufio.Reader) splitter {
	number := 0
	return func(r *record) (int, error) {
		number++
		line, err := lines.ReadString('\n')
		if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
			return number, err
		}
		r.values = strings.Split(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t")
		for i, value := range r.values {
			if strings.Contains(value, `\`) {
				r.values[i] = unescape.Replace(value)
			}
		}
		return number, nil
	}
}
