package csvfiles

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"madang/cmd/madang/forum"
)

// doubt is a second way to read a file. Unless some row rules it out, the file is refused.
type doubt struct {
	// first is the first row that it would read differently.
	first      forum.Origin
	isRuledOut bool
}

func (d *doubt) raise(at forum.Origin, isRuledOut bool) {
	d.first, d.isRuledOut = cmp.Or(d.first, at), d.isRuledOut || isRuledOut
}

func (d *doubt) verdict(format string, args ...any) error {
	if d.isRuledOut || d.first.Line == 0 {
		return nil
	}
	return d.first.Refuse(format, args...)
}

// clientDoubt looks for signs that a file is a database client's, which would be misread as CSV.
type clientDoubt struct {
	separator           rune
	backslashes, quotes doubt
}

const backslashAdvice = "give --backslashes escapes for the output of mysql --batch or of COPY, and --backslashes text for CSV"

var escape = regexp.MustCompile(`\\[\\nrt0bfv\n]`)

func (d *clientDoubt) considerBackslashes(r *record) {
	for _, value := range r.values {
		if value == `\N` || !strings.ContainsAny(value, "\\\n") {
			continue
		}
		breaks := strings.Count(value, "\n")
		couldBeEscaped := breaks == strings.Count(value, "\\\n") // As INTO OUTFILE writes a line break.
		switch {
		case d.separator != '\t' && breaks == 0:
			continue
		case d.separator != '\t':
		case breaks > 0 && strings.Count(value, "\t") == breaks*(len(r.values)-1):
			// A client writes a quote as it is, and one has swallowed the rows up to the next.
			r.refuse("a quote here takes in what look like other rows; %s", backslashAdvice)
		default:
			couldBeEscaped = couldBeEscaped && !strings.Contains(escape.ReplaceAllString(value, ""), `\`)
		}
		d.backslashes.raise(r.Origin, !couldBeEscaped)
	}
}

// considerQuotes trusts them once a value needs them. A client writes "Hello" for a text that has those quotes.
func (d *clientDoubt) considerQuotes(r *record) {
	if d.separator == '\t' && bytes.ContainsRune(r.written, '"') {
		d.quotes.raise(r.Origin, slices.ContainsFunc(r.values, func(value string) bool { return strings.ContainsAny(value, "\"\t\n") }))
	}
}

func (d *clientDoubt) verdict() error {
	return cmp.Or(
		d.backslashes.verdict(`a backslash here may be text, or an escape such as \n for a new line; %s`, backslashAdvice),
		d.quotes.verdict("the quotes here may be text, or only enclose it; %s", backslashAdvice),
	)
}
