package engine

import "github.com/wundergraph/astjson"

// null is the one value that astjson gives for every null. Comparing with it spares the call to
// Type, which unescapes a string only for it to be escaped again.
var null = astjson.MustParse("null")

func isNull(value *astjson.Value) bool { return value == nil || value == null }

// appendComma separates what comes next, unless it is the first of its object or list.
func appendComma(to []byte) []byte {
	if last := to[len(to)-1]; last == '{' || last == '[' {
		return to
	}
	return append(to, ',')
}

// appendName writes a GraphQL name, which never needs escaping, as a JSON string.
func appendName(to []byte, name string) []byte {
	return append(append(append(to, '"'), name...), '"')
}

func appendKey(to []byte, name string) []byte {
	return append(appendName(appendComma(to), name), ':')
}
