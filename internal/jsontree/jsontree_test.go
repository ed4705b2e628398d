package jsontree_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"madang/internal/jsontree"
)

func decodeByLibrary(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func FuzzAgreesWithStandardLibrary(f *testing.F) {
	for _, text := range []string{
		``, ` `, `null`, `nul`, `true false`, `-0.5e+10`, `01`, `1.`, `1e`, `-`, `[1,]`, `[,1]`, `[1 2]`, `[1}`, `{"a":1,}`, `{"a"}`, `{a:1}`, "1\x00",
		` { "a" : [ 1 , { } , [ ] , null ] , "b\n" : "마당 \ud83d\ude00 \ud83d \"quoted\" \\" , "a" : false } `,
		`"eight by eight, then a \q"`, "\"eight by eight, then a \n\"", "\"\xff is not UTF-8\"", `"\u12g4"`, `"\u12`, `"open`,
		`[` + strings.Repeat(`{"id":"x","n":1},`, 300) + `0]`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		arena := jsontree.NewArena()
		defer arena.Release()
		tree, badTree := arena.Parse(text)
		decoded, badDecoded := jsontree.Decode(text, nil)
		if !json.Valid([]byte(text)) {
			require.ErrorIs(t, badTree, jsontree.ErrMalformed)
			require.ErrorIs(t, badDecoded, jsontree.ErrMalformed)
			return
		}
		require.NoError(t, badTree)
		require.NoError(t, badDecoded)
		wanted := decodeByLibrary(t, text)
		assert.Equal(t, wanted, decoded)
		assert.Equal(t, wanted, decodeByLibrary(t, string(tree.AppendTo(nil))))
	})
}

func TestEndlessNestingIsRefused(t *testing.T) {
	_, err := new(jsontree.Arena).Parse(strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000))
	assert.ErrorIs(t, err, jsontree.ErrMalformed)
}

func TestAddingToAnObjectLeavesItsNeighbourAlone(t *testing.T) {
	tree, err := new(jsontree.Arena).Parse(`[{"a":1},{"b":2}]`)
	require.NoError(t, err)
	for _, key := range []string{"c", "d", "e", "f", "g"} {
		tree.Items()[0].Value.Set(key, jsontree.Null)
	}
	assert.JSONEq(t, `[{"a":1,"c":null,"d":null,"e":null,"f":null,"g":null},{"b":2}]`, tree.JSON())
}
