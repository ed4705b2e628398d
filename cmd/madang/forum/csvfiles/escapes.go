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

var escape = regexp.MustCompile(`\\[\\nrt0bfv\n]`)

// escapeDoubt looks for signs that a file is a database client's, which would be misread as CSV.
type escapeDoubt struct {
	// first is the first row that has what could be an escape.
	first forum.Origin
	// isText means that some row has what a client never writes.
	isText bool
}

func (d *escapeDoubt) consider(r *record, separator rune) {
	for _, value := range r.values {
		if value == `\N` || !strings.ContainsAny(value, "\\\n") {
			continue
		}
		breaks := strings.Count(value, "\n")
		couldBeEscaped := breaks == strings.Count(value, "\\\n") // As INTO OUTFILE writes a line break.
		switch {
		case separator != '\t' && breaks == 0:
			continue
		case separator != '\t':
		case breaks > 0 && strings.Count(value, "\t") == breaks*(len(r.values)-1):
			// A client writes a quote as it is, and one has swallowed the rows up to the next.
			r.refuse("a quote here takes in what look like other rows; %s", backslashAdvice)
		default:
			couldBeEscaped = couldBeEscaped && !strings.Contains(escape.ReplaceAllString(value, ""), `\`)
		}
		d.isText = d.isText || !couldBeEscaped
		if d.first.Line == 0 {
			d.first = r.Origin
		}
	}
}

const backslashAdvice = "give --backslashes escapes for the output of mysql --batch or of COPY, and --backslashes text for CSV"

func (d *escapeDoubt) verdict() error {
	if d.isText || d.first.Line == 0 {
		return nil
	}
	return d.first.Refuse(`a backslash here may be text, or an escape such as \n for a new line; %s`, backslashAdvice)
}
