package jsontree

import (
	"encoding/json"
	"sync"
)

const (
	// A first block has room for about as many values as the text holds.
	bytesPerValue = 16
	maxBlock      = 2048
	// spareFields is the room in each object for what other subgraphs add.
	spareFields = 3
)

// Arena is the memory of one tree. The zero Arena is ready for use, and needs no Release.
type Arena struct {
	scanner
	values  block[Value]
	members block[Member]
	// open holds the members of all the objects and arrays that have not ended.
	open []Member
}

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// NewArena returns one that may have been used before.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Release ends the use of the arena and of every value in it.
func (a *Arena) Release() {
	if max(cap(a.values), cap(a.members), cap(a.open)) <= maxBlock {
		clear(a.values)
		clear(a.members)
		clear(a.open[:cap(a.open)])
		*a = Arena{values: a.values[:0], members: a.members[:0], open: a.open[:0]}
		arenas.Put(a)
	}
}

// Parse reads a text into a tree.
func (a *Arena) Parse(text string) (*Value, error) {
	a.scanner = scanner{text: text}
	root := a.value()
	return root, a.finish()
}

func (a *Arena) value() *Value {
	first := a.peek()
	if first != '{' && first != '[' {
		if raw := a.scalar(); raw != "null" {
			return a.newValue(raw, nil)
		}
		return Null
	}
	bracket, start := a.text[a.at:a.at+1], len(a.open)
	a.eachMember(func(key string) {
		value := a.value()
		a.open = append(a.open, Member{key, value})
	})
	room := len(a.open) - start
	if first == '{' {
		room += spareFields
	}
	members := a.members.cut(room, len(a.text))[:0]
	members = append(members, a.open[start:]...)
	a.open = a.open[:start]
	return a.newValue(bracket, members)
}

func (a *Arena) newValue(raw string, members []Member) *Value {
	value := &a.values.cut(1, len(a.text))[0]
	value.raw, value.members = raw, members
	return value
}

// block is in use up to its length.
type block[T any] []T

// cut takes n elements, and starts a larger block if too few are left.
func (b *block[T]) cut(n, textBytes int) []T {
	if cap(*b)-len(*b) < n {
		*b = make([]T, 0, max(n, min(maxBlock, max(2*cap(*b), textBytes/bytesPerValue))))
	}
	start := len(*b)
	*b = (*b)[:start+n]
	return (*b)[start : start+n : start+n]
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
		d.eachMember(func(key string) { object[key] = d.field(key) })
		return object
	case '[':
		array := []any{}
		d.eachMember(func(string) { array = append(array, d.value()) })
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
