package sqldb

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// VSchema is the part of Vitess's format that says on which shard a row lives.
type VSchema struct {
	Sharded  bool              `json:"sharded"`
	Vindexes map[string]vindex `json:"vindexes"`
	Tables   map[string]struct {
		Keys []struct {
			Column string `json:"column"`
			Vindex string `json:"name"`
		} `json:"column_vindexes"`
	} `json:"tables"`
}

type vindex struct {
	Type   string            `json:"type"`
	Params map[string]string `json:"params"`
}

// placement is a table's primary vindex, in the words of SHOW VSCHEMA VINDEXES.
type placement struct{ column, vindexType, params string }

func (v VSchema) placementOf(table string) placement {
	key := v.Tables[table].Keys[0]
	var params []string
	for name, value := range v.Vindexes[key.Vindex].Params {
		params = append(params, name+"="+value)
	}
	slices.Sort(params)
	return placement{key.Column, v.Vindexes[key.Vindex].Type, strings.Join(params, "; ")}
}

// KeyspaceGap is what a keyspace lacks. Commands, for a shell, close it. There are none where a
// command could put rows out of reach.
type KeyspaceGap struct {
	Problem  string
	Commands []string
}

// CheckKeyspace compares a keyspace with the VSchema that it needs, and changes nothing. It returns nil
// if the keyspace will do, or if the server is not Vitess.
func CheckKeyspace(ctx context.Context, server Server, keyspace string, vschema []byte) (*KeyspaceGap, error) {
	var wanted VSchema
	var compact bytes.Buffer
	if err := errors.Join(json.Unmarshal(vschema, &wanted), json.Compact(&compact, vschema)); err != nil {
		return nil, err
	}
	apply := fmt.Sprintf("vtctldclient ApplyVSchema --vschema '%s' %s", &compact, keyspace)

	pool, err := mysqlPool(server.config(), "", 1)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	if onVitess, err := isVitess(ctx, pool); !onVitess || err != nil {
		return nil, err
	}
	shards, err := shardsOf(ctx, pool, keyspace)
	if err != nil {
		return nil, err
	}
	if len(shards) == 0 {
		return missingKeyspace(keyspace, wanted, apply), nil
	}
	switch sharded, err := isSharded(ctx, pool, keyspace); {
	case err != nil:
		return nil, err
	case !sharded && len(shards) == 1:
		return nil, nil // vtgate sends everything to the one shard, and needs no list of tables.
	case !wanted.Sharded:
		return &KeyspaceGap{Problem: keyspace + " must have one shard, and a VSchema that is not sharded"}, nil
	case !sharded:
		return &KeyspaceGap{Problem: keyspace + " has several shards and no VSchema for them", Commands: []string{apply}}, nil
	}
	return compareTables(ctx, pool, keyspace, wanted, apply)
}

func missingKeyspace(keyspace string, wanted VSchema, apply string) *KeyspaceGap {
	commands := []string{"vtctldclient CreateKeyspace " + keyspace}
	if wanted.Sharded {
		commands = append(commands, apply, "# Then start tablets for the shards of "+keyspace+".")
	} else {
		commands = append(commands, "# Then start tablets for one shard of "+keyspace+".")
	}
	return &KeyspaceGap{Problem: "there is no keyspace " + keyspace + " with a serving shard", Commands: commands}
}

func compareTables(ctx context.Context, pool *sql.DB, keyspace string, wanted VSchema, apply string) (*KeyspaceGap, error) {
	var missing []string
	hasOwnVindexes := false
	for _, table := range slices.Sorted(maps.Keys(wanted.Tables)) {
		want := wanted.placementOf(table)
		have, err := findPlacement(ctx, pool, keyspace, table)
		switch {
		case err != nil:
			return nil, err
		case have == placement{}:
			missing = append(missing, table)
		case have.column != want.column:
			return &KeyspaceGap{Problem: fmt.Sprintf("%s.%s is sharded by %s, and must be by %s", keyspace, table, have.column, want.column)}, nil
		case have != want:
			hasOwnVindexes = true
		}
	}
	if len(missing) == 0 {
		return nil, nil
	}
	problem := fmt.Sprintf("the VSchema of %s lacks %s", keyspace, strings.Join(missing, ", "))
	if hasOwnVindexes {
		// Applying ours would make vtgate look for the present rows on other shards.
		return &KeyspaceGap{Problem: problem + " (it has vindexes of its own, so add that by hand, after deploy/vitess)"}, nil
	}
	return &KeyspaceGap{Problem: problem, Commands: []string{apply}}, nil
}

// findPlacement returns the zero value for a table that the VSchema lacks. SHOW VSCHEMA TABLES cannot tell,
// as it also lists the tables that vtgate has merely seen on a shard.
func findPlacement(ctx context.Context, pool *sql.DB, keyspace, table string) (found placement, err error) {
	var name, owner string
	err = pool.QueryRowContext(ctx, "SHOW VSCHEMA VINDEXES ON "+quote(keyspace)+"."+quote(table)).
		Scan(&found.column, &name, &found.vindexType, &found.params, &owner)
	if errors.Is(err, sql.ErrNoRows) || mysqlErrorNumber(err) == errNoSuchTable {
		return placement{}, nil
	}
	return found, err
}

func isSharded(ctx context.Context, pool *sql.DB, keyspace string) (bool, error) {
	keyspaces, err := pool.QueryContext(ctx, "SHOW VSCHEMA KEYSPACES")
	if err != nil {
		return false, err
	}
	defer keyspaces.Close()
	for keyspaces.Next() {
		var name, foreignKeys, comment string
		var sharded bool
		if err := keyspaces.Scan(&name, &sharded, &foreignKeys, &comment); err != nil || name == keyspace {
			return sharded, err
		}
	}
	return false, keyspaces.Err()
}
