package site

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/go-sql-driver/mysql"
)

// requireSite looks for a start or an import before the stores are opened, which would make a new site. It leaves
// any other trouble for the opening to report.
func (s Settings) requireSite(ctx context.Context) error {
	const subgraph = "account"
	if s.mysqlOf(subgraph) == "" {
		if _, err := os.Stat(s.fileOf(subgraph)); errors.Is(err, fs.ErrNotExist) && !exists(s.fileOf("article")) {
			return fmt.Errorf("there is no site in %s", s.Data)
		}
		return nil
	}
	config, err := mysql.ParseDSN(s.mysqlOf(subgraph))
	if err != nil || s.secure(config.TLS) != nil {
		return nil
	}
	config.DBName = cmp.Or(config.DBName, s.Namespace) + "_" + subgraph
	config.Timeout, config.Logger = cmp.Or(config.Timeout, s.MySQLTimeout), &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil
	}
	pool := sql.OpenDB(connector)
	defer pool.Close()
	const unknownDatabase, unknownTable = 1049, 1146
	err = pool.QueryRowContext(ctx, "SELECT id FROM instances LIMIT 1").Scan(new(int64))
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, &mysql.MySQLError{Number: unknownDatabase}) || errors.Is(err, &mysql.MySQLError{Number: unknownTable}) {
		return fmt.Errorf("there is no site in the MySQL database %s", config.DBName)
	}
	return nil
}
