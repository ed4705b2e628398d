package gateway

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"madang/internal/fault"
)

// variableReader decodes a request's variables. JSON can grow a hundredfold in memory, so it passes
// over those that the operation does not declare, and counts the values of the rest.
type variableReader struct {
	decoder           *json.Decoder
	values, maxValues int
}

// readVariables takes an object of valid JSON, and also returns how many values it decoded.
func readVariables(object json.RawMessage, declared ast.VariableDefinitionList, maxValues int) (_ map[string]any, values int, err error) {
	if len(declared) == 0 {
		return nil, 0, nil
	}
	isDeclared := make(map[string]bool, len(declared))
	for _, definition := range declared {
		isDeclared[definition.Variable] = true
	}
	r, variables := variableReader{maxValues: maxValues}, map[string]any{}
	gjson.ParseBytes(object).ForEach(func(name, value gjson.Result) bool {
		if isDeclared[name.Str] {
			r.decoder = json.NewDecoder(strings.NewReader(value.Raw))
			r.decoder.UseNumber()
			// The name is cloned because it is a slice of the whole request.
			variables[strings.Clone(name.Str)], err = r.value()
		}
		return err == nil
	})
	return variables, r.values, err
}

func (r *variableReader) value() (any, error) {
	r.values++
	if r.values > r.maxValues {
		return nil, fault.TooCostly("--max-tokens", "the variables hold more than %d values", r.maxValues)
	}
	token, err := r.decoder.Token()
	switch token {
	case json.Delim('['):
		return r.list()
	case json.Delim('{'):
		return r.object()
	}
	if number, ok := token.(json.Number); ok {
		return numberValue(number)
	}
	return token, err
}

func (r *variableReader) list() (any, error) {
	list := []any{}
	for r.decoder.More() {
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	_, err := r.decoder.Token()
	return list, err
}

func (r *variableReader) object() (any, error) {
	object := map[string]any{}
	for r.decoder.More() {
		key, err := r.decoder.Token()
		if err != nil {
			return nil, err
		}
		if object[key.(string)], err = r.value(); err != nil {
			return nil, err
		}
	}
	_, err := r.decoder.Token()
	return object, err
}

// maxExactInteger is where a float64 stops telling whole numbers apart.
const maxExactInteger = 1 << 53

// numberValue goes by a number's value and not by its spelling, as JSON has no integers: 20.0 and 2e1
// are the Int 20.
func numberValue(number json.Number) (any, error) {
	if whole, err := number.Int64(); err == nil {
		return whole, nil
	}
	value, err := strconv.ParseFloat(string(number), 64)
	switch {
	case err != nil:
		return nil, fault.Malformed("variables", "variables hold a number that is out of range")
	case value == math.Trunc(value) && math.Abs(value) < maxExactInteger:
		return int64(value), nil
	}
	return value, nil
}
