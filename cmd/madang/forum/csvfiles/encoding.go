package csvfiles

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"madang/cmd/madang/forum"
)

// encodingOf leaves UTF-8 as it is. Its decoder would replace the bytes that must be refused.
func encodingOf(name string) (encoding.Encoding, error) {
	label := strings.ToLower(name)
	if page, isCodePage := strings.CutPrefix(label, "cp"); isCodePage {
		label = "windows-" + strings.NewReplacer("932", "31j").Replace(page)
	}
	switch named, err := htmlindex.Get(label); {
	case name == "" || named == unicode.UTF8:
		return encoding.Nop, nil
	case err != nil:
		return nil, fmt.Errorf("--encoding %.40q is not known; try utf-8, cp949, cp1252, shift_jis or gbk", name)
	default:
		return named, nil
	}
}

// decoder is that of --encoding for one file. It refuses text that was saved in another.
type decoder struct {
	transform.Transformer
	name     string
	encoding encoding.Encoding
	// isUsed stays false for UTF-8, and for a file whose byte-order mark names its encoding.
	isUsed bool
	// A decoder such as that of cp1252 takes almost any bytes, so the values vote on whether they were UTF-8.
	// One is not enough to say no, as old forums cut texts in the middle of a character.
	asUTF8, notUTF8 votes
}

type votes struct {
	first forum.Origin
	count int
}

func (v *votes) add(at forum.Origin) { v.first, v.count = cmp.Or(v.first, at), v.count+1 }

func newDecoder(name string, savedAs encoding.Encoding) *decoder {
	return &decoder{Transformer: savedAs.NewDecoder(), name: name, encoding: savedAs}
}

func (d *decoder) Transform(into, saved []byte, atEOF bool) (written, read int, err error) {
	d.isUsed = d.encoding != encoding.Nop
	return d.Transformer.Transform(into, saved, atEOF)
}

// check goes by U+FFFD if the decoder ran, since that is what it puts in the place of bytes that it does not know.
func (d *decoder) check(r *record) error {
	for _, value := range r.values {
		if !utf8.ValidString(value) || d.isUsed && strings.ContainsRune(value, utf8.RuneError) {
			return d.refuse(r.Origin)
		}
		if !d.isUsed || isASCII(value) {
			continue
		}
		// What the encoding cannot write back was hardly saved in it.
		switch saved, err := d.encoding.NewEncoder().String(value); {
		case err != nil || utf8.ValidString(saved) && !isASCII(saved):
			d.asUTF8.add(r.Origin)
		case !isASCII(saved):
			d.notUTF8.add(r.Origin)
		}
	}
	return nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (d *decoder) refuse(at forum.Origin) error {
	switch {
	case d.isUsed:
		return at.Refuse("the text is not %s, as --encoding says; leave that flag out for UTF-8", d.name)
	case d.encoding != encoding.Nop:
		return at.Refuse("the text is not UTF-8, as the file's byte-order mark says; without the mark, it would be read as %s", d.name)
	}
	return at.Refuse("the text is not UTF-8; save it as that, or name its encoding, as in --encoding cp949")
}

func (d *decoder) verdict() error {
	switch {
	case d.asUTF8.count <= d.notUTF8.count:
		return nil
	case d.notUTF8.count > 0:
		return d.notUTF8.first.Refuse("the text is not UTF-8, but most of the file is, and %s would garble that; "+
			"mend this row, and leave --encoding out", d.name)
	}
	return d.asUTF8.first.Refuse("the text may be UTF-8 or %s, which read it differently; "+
		"save this file as UTF-8 with a byte-order mark, or leave --encoding out if all files are UTF-8", d.name)
}
