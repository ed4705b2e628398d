package cache

import (
	"encoding/json"
	"reflect"

	"madang/internal/lru"
)

const (
	decodedBytes = 16 << 20
	// decodedGrowth counts a value's text, and the strings and lists that are decoded from it.
	decodedGrowth = 3
)

// decoded spares the process from parsing one value again for each reader. Its key is the value's own
// text, which every read still takes from the backend, so it cannot be stale.
var decoded = lru.New[encoding, any](decodedBytes)

type encoding struct {
	of   reflect.Type
	json string
}

// decode returns a pointer to the slot's value, which is shared and must not be changed. It prefers an
// old value to the origin's failure, and is nil if the key names nothing.
func (s *slot) decode(of reflect.Type) (any, error) {
	switch {
	case s.JSON == "":
		return nil, s.failure
	case s.JSON == absent:
		return nil, nil
	case s.JSON == s.known.json:
		return s.known.value, nil
	}
	key, isShort := encoding{of, s.JSON}, len(s.JSON) <= LongValue
	if isShort {
		if value, ok := decoded.Get(key); ok {
			s.known = loaded{value: value, json: s.JSON}
			return value, nil
		}
	}
	value := reflect.New(of).Interface()
	if err := json.Unmarshal([]byte(s.JSON), value); err != nil {
		return nil, err
	}
	if isShort {
		decoded.Add(key, value, int(of.Size())+decodedGrowth*len(s.JSON))
	}
	return value, nil
}
