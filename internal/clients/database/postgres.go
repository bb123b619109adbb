package database

import (
	"context"
	"database/sql"
	"encoding/base64"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

// queryPostgres goes below database/sql, which hides the count of changed rows and the types of parameters.
// Values travel as text both ways, so the server reads them as it would a literal, and no digit is lost.
func queryPostgres(ctx context.Context, conn *sql.Conn, s Statement) (result Result, err error) {
	err = conn.Raw(func(driver any) error {
		result, err = postgresConn{driver.(*stdlib.Conn).Conn()}.run(ctx, s)
		return err
	})
	return result, err
}

type postgresConn struct{ *pgx.Conn }

func (c postgresConn) run(ctx context.Context, s Statement) (Result, error) {
	described, err := c.PgConn().Prepare(ctx, "", s.SQL, nil)
	if err != nil {
		return Result{}, err
	} else if len(described.ParamOIDs) != len(s.Parameters) {
		return Result{}, node.Invalid("The statement has %d placeholders, and is given %d values. Postgres writes them $1, $2.", len(described.ParamOIDs), len(s.Parameters))
	}
	arguments, names := make([][]byte, len(s.Parameters)), make([]string, len(described.Fields))
	for i, v := range s.Parameters {
		if v != nil {
			arguments[i] = []byte(c.literal(v, described.ParamOIDs[i]))
		}
	}
	for i, field := range described.Fields {
		names[i] = field.Name
	}
	t, err := newTable(names, s.MostRows)
	if err != nil {
		return Result{}, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	reader := c.PgConn().ExecPrepared(ctx, "", arguments, nil, nil)
	for reader.NextRow() {
		if err := t.add(func(i int) any { return c.cell(reader.Values()[i], described.Fields[i].DataTypeOID) }); err != nil {
			stop()
			_, _ = reader.Close() // It has been told to give up.
			return Result{}, err
		}
	}
	tag, err := reader.Close()
	return Result{Rows: t.rows, Changed: tag.RowsAffected()}, err
}

// elementOf gives the type of an array's items.
func (c postgresConn) elementOf(oid uint32) (element uint32, isArray bool) {
	if known, ok := c.TypeMap().TypeForOID(oid); ok {
		if array, ok := known.Codec.(*pgtype.ArrayCodec); ok {
			return array.ElementType.OID, true
		}
	}
	return 0, false
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (c postgresConn) literal(v any, oid uint32) string {
	list, isList := v.([]any)
	element, isArray := c.elementOf(oid)
	if !isList || !isArray {
		return value.Text(v)
	}
	items := make([]string, len(list))
	for i, item := range list {
		if items[i] = "NULL"; item != nil {
			items[i] = `"` + arrayEscapes.Replace(c.literal(item, element)) + `"`
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

func (c postgresConn) cell(raw []byte, oid uint32) any {
	if raw == nil {
		return nil
	}
	read := func(target any) bool { return c.TypeMap().Scan(oid, pgtype.TextFormatCode, raw, target) == nil }
	var moment time.Time
	var data []byte
	var array pgtype.Array[*string]
	switch element, isArray := c.elementOf(oid); {
	case oid == pgtype.BoolOID:
		return string(raw) == "t"
	case oid == pgtype.Int2OID, oid == pgtype.Int4OID, oid == pgtype.Int8OID, oid == pgtype.Float4OID, oid == pgtype.Float8OID, oid == pgtype.NumericOID:
		return number(string(raw))
	case oid == pgtype.JSONOID, oid == pgtype.JSONBOID:
		return document(string(raw))
	case oid == pgtype.TimestamptzOID && read(&moment):
		return moment.UTC().Format(time.RFC3339Nano)
	case oid == pgtype.ByteaOID && read(&data):
		return base64.StdEncoding.EncodeToString(data)
	case isArray && c.TypeMap().Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, raw, &array) == nil && len(array.Dims) < 2:
		items := make([]any, len(array.Elements))
		for i, item := range array.Elements {
			if item != nil {
				items[i] = c.cell(append([]byte{}, *item...), element)
			}
		}
		return items
	}
	return strings.ToValidUTF8(string(raw), "\uFFFD")
}
