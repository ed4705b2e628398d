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

// decode returns a pointer to a value, which is shared and must not be changed. It is nil for a key that
// names nothing.
func decode(of reflect.Type, text string) (any, error) {
	if text == absent {
		return nil, nil
	}
	key, isShort := encoding{of, text}, len(text) <= LongValue
	if isShort {
		if value, ok := decoded.Get(key); ok {
			return value, nil
		}
	}
	value := reflect.New(of).Interface()
	if err := json.Unmarshal([]byte(text), value); err != nil {
		return nil, err
	}
	if isShort {
		decoded.Add(key, value, int(of.Size())+decodedGrowth*len(text))
	}
	return value, nil
}
