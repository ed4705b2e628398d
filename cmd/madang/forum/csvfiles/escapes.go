package csvfiles

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"madang/cmd/madang/forum"
)

// The second pair gives a line break the one form that it has in a quoted value.
var unescape = strings.NewReplacer(`\\`, `\`, `\r\n`, "\n", "\r"+`\n`, "\n", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\0`, "\x00", `\b`, "\b", `\f`, "\f", `\v`, "\v")

func splitEscaped(lines *bufio.Reader) splitter {
	number := 0
	return func() ([]string, int, error) {
		number++
		line, err := lines.ReadString('\n')
		if err != nil && (line == "" || !errors.Is(err, io.EOF)) {
			return nil, number, err
		}
		values := strings.Split(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"), "\t")
		for i, value := range values {
			if strings.Contains(value, `\`) {
				values[i] = unescape.Replace(value)
			}
		}
		return values, number, nil
	}
}

var escape = regexp.MustCompile(`\\[\\nrt0bfv]`)

// escapeDoubt looks at a file with tabs. A spreadsheet's and a database client's look alike, and differ in what \n is.
type escapeDoubt struct {
	// first is the first row that has what could be an escape.
	first forum.Origin
	// isText means that some row has what a client never writes: a real line break or tab, or a lone backslash.
	isText bool
}

func (d *escapeDoubt) consider(r *record) {
	for _, value := range r.values {
		if d.isText || value == `\N` || !strings.ContainsAny(value, "\\\n\t") {
			continue
		}
		d.isText = strings.ContainsAny(escape.ReplaceAllString(value, ""), "\\\n\t")
		if d.first.Line == 0 {
			d.first = r.Origin
		}
	}
}

func (d *escapeDoubt) verdict() error {
	if d.isText || d.first.Line == 0 {
		return nil
	}
	return d.first.Refuse(`a backslash here may be text, or an escape such as \n for a new line; ` +
		`give --backslashes escapes for the output of mysql --batch or of COPY, and otherwise --backslashes text`)
}
