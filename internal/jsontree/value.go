// Package jsontree reads the JSON that passes between the gateway and subgraphs, which is a large part of
// what a page costs.
//
// General parsers allocate for each value, and unescape strings that the gateway would only escape again.
// Here a scalar stays a slice of the text that it came from, and values are allocated in blocks that are used
// again. So a tree keeps all of its text alive.
package jsontree

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// Value is any JSON value. A nil one is absent, and can still be read.
type Value struct {
	// raw is a scalar's JSON, or the opening bracket of an object or an array.
	raw     string
	members []Member
}

// Member is an object's field, or an array's item, which has no key.
type Member struct {
	Key   string
	Value *Value
}

// Null is the value of every null.
var Null = &Value{raw: "null"}

// Object makes an empty object.
func Object() *Value { return &Value{raw: "{"} }

// Array makes an empty array.
func Array() *Value { return &Value{raw: "["} }

// String makes a string.
func String(text string) *Value {
	raw, _ := json.Marshal(text) // Every string has an encoding.
	return &Value{raw: string(raw)}
}

// Bool makes a true or a false.
func Bool(b bool) *Value {
	if b {
		return &Value{raw: "true"}
	}
	return &Value{raw: "false"}
}

// IsObject reports whether v is an object.
func (v *Value) IsObject() bool { return v != nil && v.raw[0] == '{' }

// IsArray reports whether v is an array.
func (v *Value) IsArray() bool { return v != nil && v.raw[0] == '[' }

// Fields is nil unless v is an object.
func (v *Value) Fields() []Member {
	if !v.IsObject() {
		return nil
	}
	return v.members
}

// Items is nil unless v is an array. The caller may replace an item's value.
func (v *Value) Items() []Member {
	if !v.IsArray() {
		return nil
	}
	return v.members
}

// Get is nil unless v is an object with that key.
func (v *Value) Get(key string) *Value {
	for _, field := range v.Fields() {
		if field.Key == key {
			return field.Value
		}
	}
	return nil
}

// Set adds or replaces a field, if v is an object.
func (v *Value) Set(key string, value *Value) {
	if !v.IsObject() {
		return
	}
	for i := range v.members {
		if v.members[i].Key == key {
			v.members[i].Value = value
			return
		}
	}
	v.members = append(v.members, Member{key, value})
}

// Push adds an item to an array.
func (v *Value) Push(item *Value) { v.members = append(v.members, Member{Value: item}) }

// Text is empty unless v is a string.
func (v *Value) Text() string {
	if v == nil || v.raw[0] != '"' {
		return ""
	}
	return unquote(v.raw)
}

// unquote takes a string that the scanner has accepted.
func unquote(raw string) string {
	if text := raw[1 : len(raw)-1]; strings.IndexByte(text, '\\') < 0 && utf8.ValidString(text) {
		return text
	}
	var text string
	_ = json.Unmarshal([]byte(raw), &text)
	return text
}

// JSON is what AppendTo writes. For a scalar it copies nothing.
func (v *Value) JSON() string {
	if v.IsObject() || v.IsArray() {
		return string(v.AppendTo(nil))
	}
	return v.raw
}

// AppendTo writes v as JSON, with no white space outside its strings.
func (v *Value) AppendTo(to []byte) []byte {
	to = append(to, v.raw...)
	if !v.IsObject() && !v.IsArray() {
		return to
	}
	for i, member := range v.members {
		if i > 0 {
			to = append(to, ',')
		}
		if v.IsObject() {
			to = append(String(member.Key).AppendTo(to), ':')
		}
		to = member.Value.AppendTo(to)
	}
	return append(to, closing(v.raw[0]))
}

func closing(bracket byte) byte {
	if bracket == '{' {
		return '}'
	}
	return ']'
}
