package csvfiles

import (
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
	// asUTF8 is needed because a decoder such as that of cp1252 takes almost any bytes.
	asUTF8 doubt
}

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
		if !d.isUsed || d.asUTF8.isRuledOut || isASCII(value) {
			continue
		}
		if saved, err := d.encoding.NewEncoder().String(value); err != nil || !isASCII(saved) {
			d.asUTF8.raise(r.Origin, err != nil || !utf8.ValidString(saved))
		}
	}
	return nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (d *decoder) refuse(at forum.Origin) error {
	if d.isUsed {
		return at.Refuse("the text is not %s, as --encoding says; leave that flag out for UTF-8", d.name)
	}
	return at.Refuse("the text is not UTF-8; save it as that, or name its encoding, as in --encoding cp949")
}

func (d *decoder) verdict() error {
	return d.asUTF8.verdict("the text may be UTF-8 or %s, which read it differently; "+
		"save this file as UTF-8 with a byte-order mark, or leave --encoding out if all files are UTF-8", d.name)
}
