package cassandra

import (
	"log/slog"

	gocql "github.com/apache/cassandra-gocql-driver/v2"
)

// driverLog passes the driver's warnings on at debug level, since it repeats them at every attempt
// to reconnect. The client reports an outage once.
type driverLog struct{ log *slog.Logger }

func (d driverLog) Error(message string, fields ...gocql.LogField) { d.Warning(message, fields...) }

func (d driverLog) Warning(message string, fields ...gocql.LogField) {
	args := []any{"message", message}
	for _, field := range fields {
		args = append(args, field.Name, field.Value.Any())
	}
	d.log.Debug("Cassandra driver", args...)
}

func (driverLog) Info(string, ...gocql.LogField)  {}
func (driverLog) Debug(string, ...gocql.LogField) {}
