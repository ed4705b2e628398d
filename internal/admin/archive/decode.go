package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"madang/internal/ids"
)

// decode refuses unknown fields, since a misspelt one would be data lost in silence.
func decode(line []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New("the line is not a JSON object")
		}
		return fmt.Errorf("%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the line is cut short")
	case malformed:
		return fmt.Errorf("the line is not JSON: %w", err)
	case err != nil:
		return fmt.Errorf("%.200s", strings.TrimPrefix(err.Error(), "json: ")) // It may quote a long value.
	case decoder.InputOffset() < int64(len(line)):
		return errors.New("there is text after the JSON object")
	}
	return nil
}

var idType = reflect.TypeFor[ids.ID]()

// checkIDs requires each ID field of a record to be set unless it is omitempty, and not above the header's last ID.
func (r *Reader) checkIDs(record reflect.Value) error {
	for i := range record.NumField() {
		if record.Field(i).Type() != idType {
			continue
		}
		name, option, _ := strings.Cut(record.Type().Field(i).Tag.Get("json"), ",")
		switch id := ids.ID(record.Field(i).Int()); {
		case id == 0 && option == "omitempty":
		case id == 0:
			return fmt.Errorf("%s is missing", name)
		case id > r.header.LastID:
			return fmt.Errorf("%s is above the header's lastId", name)
		}
	}
	return nil
}
