package db

import (
	"context"
	"errors"
	"io"
	"net"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// IsAway reports whether an error comes of a database that cannot be reached, or is stopping or starting.
func IsAway(err error) bool {
	switch state := sqlState(err); state {
	case "":
		_, unconnected := errors.AsType[*pgconn.ConnectError](err)
		_, cutOff := errors.AsType[*net.OpError](err)
		return unconnected || cutOff || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
	case pgerrcode.AdminShutdown, pgerrcode.CrashShutdown, pgerrcode.CannotConnectNow, pgerrcode.TooManyConnections:
		return true
	default:
		return pgerrcode.IsConnectionException(state)
	}
}

// IsFull reports whether the database refused for want of room on its disk.
func IsFull(err error) bool { return sqlState(err) == pgerrcode.DiskFull }

// TryRoom has the database take half a megabyte of new disk space, and give it back. A write to a
// table that is already there would prove nothing, since it may fit in space that the table has.
func (d *DB) TryRoom(ctx context.Context) error {
	return pgx.BeginFunc(ctx, d.Pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `create temporary table room on commit drop as select repeat('x', 1000)::char(1000) from generate_series(1, 500)`)
		return err
	})
}
