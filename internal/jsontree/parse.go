package jsontree

import "encoding/json"

const (
	// A block has room for about as many values as the rest of the text holds, and for maxBlock at most.
	bytesPerValue = 24
	maxBlock      = 256
)

// Parse reads a text into a tree.
func Parse(text string) (*Value, error) {
	p := parser{scanner: scanner{text: text}, open: make([]Member, 0, min(48, len(text)/bytesPerValue))}
	root := p.value()
	return root, p.finish()
}

type parser struct {
	scanner
	// freeValues and freeMembers are what is left of the current blocks.
	freeValues  []Value
	freeMembers []Member
	// open holds the members of all the objects and arrays that have not ended.
	open []Member
}

func (p *parser) value() *Value {
	if first := p.peek(); first != '{' && first != '[' {
		if raw := p.scalar(); raw != "null" {
			return p.newValue(raw, nil)
		}
		return Null
	}
	bracket, start := p.text[p.at:p.at+1], len(p.open)
	p.members(func(key string) {
		value := p.value()
		p.open = append(p.open, Member{key, value})
	})
	members := cut(&p.freeMembers, len(p.open)-start, p.blockSize())
	copy(members, p.open[start:])
	p.open = p.open[:start]
	return p.newValue(bracket, members)
}

func (p *parser) newValue(raw string, members []Member) *Value {
	value := &cut(&p.freeValues, 1, p.blockSize())[0]
	value.raw, value.members = raw, members
	return value
}

func (p *parser) blockSize() int { return min(maxBlock, 4+(len(p.text)-p.at)/bytesPerValue) }

// cut takes n elements off a block, and starts a new block if there are too few.
func cut[T any](free *[]T, n, blockSize int) []T {
	if len(*free) < n {
		*free = make([]T, max(n, blockSize))
	}
	taken := (*free)[:n:n]
	*free = (*free)[n:]
	return taken
}

// Shortcut may decode a field's value in a way of its own. It gets the key, and the text from the value
// on. It returns how many bytes the value takes, or zero to leave it to Decode.
type Shortcut func(key, text string) (value any, length int)

// Decode gives what encoding/json would for an any, with numbers as json.Number. The shortcut may be nil.
func Decode(text string, shortcut Shortcut) (any, error) {
	d := decoder{scanner{text: text}, shortcut}
	value := d.value()
	return value, d.finish()
}

type decoder struct {
	scanner
	shortcut Shortcut
}

func (d *decoder) value() any {
	switch d.peek() {
	case '{':
		object := map[string]any{}
		d.members(func(key string) { object[key] = d.field(key) })
		return object
	case '[':
		array := []any{}
		d.members(func(string) { array = append(array, d.value()) })
		return array
	}
	switch raw := d.scalar(); raw[0] {
	case '"':
		return unquote(raw)
	case 'n':
		return nil
	case 't', 'f':
		return raw[0] == 't'
	default:
		return json.Number(raw)
	}
}

func (d *decoder) field(key string) any {
	if d.shortcut != nil {
		if value, length := d.shortcut(key, d.text[d.at:]); length > 0 {
			d.at += length
			return value
		}
	}
	return d.value()
}
