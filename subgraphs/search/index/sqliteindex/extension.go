package sqliteindex

import (
	"math"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// The index needs two things of SQLite's C API that the driver does not wrap. The driver's SQLite is C translated
// to Go, so this file is an extension, written as it would be in C.

// extensionOption, in a connection's URI, asks for the extension.
const extensionOption = "search_index"

// registerExtension has SQLite call loadExtension for every connection that is opened from now on.
var registerExtension = sync.OnceFunc(func() {
	tls := libc.NewTLS()
	defer tls.Close()
	sqlite3.Xsqlite3_auto_extension(tls, reinterpret[uintptr](loadExtension))
})

func loadExtension(tls *libc.TLS, db, _, _ uintptr) int32 {
	option := cString(tls, extensionOption)
	defer tls.Free(len(extensionOption) + 1)
	if sqlite3.Xsqlite3_uri_boolean(tls, sqlite3.Xsqlite3_db_filename(tls, db, 0), option, 0) == 0 {
		return sqlite3.SQLITE_OK
	}
	if code := keepPlans(tls, db); code != sqlite3.SQLITE_OK {
		return code
	}
	return addOccurrences(tls, db)
}

// keepPlans stops SQLite from planning a statement again for each new value of a parameter. FTS5 runs one for each
// term in each segment, and planning was a third of a search for a rare word.
func keepPlans(tls *libc.TLS, db uintptr) int32 {
	arguments, size := allocate[[2]int64](tls)
	defer tls.Free(size)
	const on = int32(1)
	return sqlite3.Xsqlite3_db_config(tls, db, sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG, libc.VaList(reinterpret[uintptr](arguments), on, uintptr(0)))
}

// addOccurrences adds the SQL function occurrences(texts), which gives a byte for each phrase of the query: how
// often the row has it. FTS5 tells that only to a function of its own kind: https://sqlite.org/fts5.html#extending_fts5
func addOccurrences(tls *libc.TLS, db uintptr) int32 {
	out, size := allocate[struct{ statement, api uintptr }](tls)
	defer tls.Free(size)
	const query, pointerType, name = "SELECT fts5(?)", "fts5_api_ptr", "occurrences"
	cQuery := cString(tls, query)
	defer tls.Free(len(query) + 1)
	cPointerType := cString(tls, pointerType)
	defer tls.Free(len(pointerType) + 1)
	cName := cString(tls, name)
	defer tls.Free(len(name) + 1)

	if code := sqlite3.Xsqlite3_prepare_v2(tls, db, cQuery, -1, reinterpret[uintptr](&out.statement), 0); code != sqlite3.SQLITE_OK {
		return code
	}
	sqlite3.Xsqlite3_bind_pointer(tls, out.statement, 1, reinterpret[uintptr](&out.api), cPointerType, 0)
	sqlite3.Xsqlite3_step(tls, out.statement)
	if code := sqlite3.Xsqlite3_finalize(tls, out.statement); code != sqlite3.SQLITE_OK || out.api == 0 {
		return code
	}
	create := reinterpret[func(tls *libc.TLS, api, name, data, function, destroy uintptr) int32](reinterpret[*sqlite3.Tfts5_api](out.api).FxCreateFunction)
	return create(tls, out.api, cName, 0, reinterpret[uintptr](occurrences), 0)
}

// occurrences is an fts5_extension_function.
func occurrences(tls *libc.TLS, apiAddress, row, result uintptr, _ int32, _ uintptr) {
	api := reinterpret[*sqlite3.TFts5ExtensionApi](apiAddress)
	phraseCount := reinterpret[func(tls *libc.TLS, row uintptr) int32](api.FxPhraseCount)
	phraseFirst := reinterpret[func(tls *libc.TLS, row uintptr, phrase int32, iterator, column, offset uintptr) int32](api.FxPhraseFirst)
	phraseNext := reinterpret[func(tls *libc.TLS, row, iterator, column, offset uintptr)](api.FxPhraseNext)

	type place struct {
		iterator       sqlite3.TFts5PhraseIter
		column, offset int32
	}
	at, size := allocate[place](tls)
	defer tls.Free(size)
	iterator, column, offset := reinterpret[uintptr](&at.iterator), reinterpret[uintptr](&at.column), reinterpret[uintptr](&at.offset)

	phrases := phraseCount(tls, row)
	blob := tls.Alloc(int(phrases))
	defer tls.Free(int(phrases))
	counts := libc.GoBytes(blob, int(phrases))
	for phrase := range phrases {
		if code := phraseFirst(tls, row, phrase, iterator, column, offset); code != sqlite3.SQLITE_OK {
			sqlite3.Xsqlite3_result_error_code(tls, result, code)
			return
		}
		for counts[phrase] = 0; at.column >= 0 && counts[phrase] < math.MaxUint8; counts[phrase]++ {
			phraseNext(tls, row, iterator, column, offset)
		}
	}
	sqlite3.Xsqlite3_result_blob(tls, result, blob, phrases, sqlite3.SQLITE_TRANSIENT)
}

// allocate gives a zero T on the C stack, where SQLite can write to it and Go does not move it.
func allocate[T any](tls *libc.TLS) (value *T, size int) {
	var zero T
	size = int(unsafe.Sizeof(zero))
	value = reinterpret[*T](tls.Alloc(size))
	*value = zero
	return value, size
}

// cString lasts until tls.Free(len(s) + 1).
func cString(tls *libc.TLS, s string) uintptr {
	address := tls.Alloc(len(s) + 1)
	copy(libc.GoBytes(address, len(s)+1), s+"\x00")
	return address
}

// reinterpret converts between an address in C and a Go pointer or top-level function, which are one word each.
func reinterpret[To, From any](value From) To { return *(*To)(unsafe.Pointer(&value)) }
