package engine

import "madang/internal/jsontree"

var null = jsontree.Null

func isNull(value *jsontree.Value) bool { return value == nil || value == null }

// typenameOf may be empty, except where the schema expects an interface or a union.
func typenameOf(object *jsontree.Value) string { return object.Get(typenameField).Text() }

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
