// Package sql holds the nodes that run a statement on a user's database.
package sql

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/weirflow/weir/internal/clients/database"
	"github.com/weirflow/weir/internal/nodes/expr"
	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type statementIn struct {
	Database   string `json:"database" node:"setting,required,verbatim" doc:"postgres://USER:PASSWORD@HOST/NAME, the same with mysql://, or sqlite:PATH. Keep it in a secret: ${{ secrets.NAME }}."`
	Query      string `json:"query" node:"setting,required,verbatim" format:"code" doc:"One statement. Values go in by placeholders: $1, $2 for Postgres, and ? for the others."`
	Parameters []any  `json:"parameters" node:"hidden" default:"[]" doc:"The placeholders' values, in order. The node's own inputs follow them."`
	expr.Inputs
	MaxRows int     `json:"max_rows" node:"setting" group:"advanced" default:"1000" min:"1" max:"1000000" doc:"The node fails if the statement gives more rows."`
	Timeout float64 `json:"timeout" node:"setting" group:"advanced" default:"30" min:"0.01" max:"3600" doc:"How many seconds it may take."`
}

type queryOut struct {
	Rows  []any `json:"rows" doc:"Each row, as an object by column."`
	First any   `json:"first" node:"hidden" doc:"The first row, or null."`
	Count int   `json:"count" node:"hidden" doc:"The number of rows."`
}

type executeOut struct {
	Changed int64 `json:"changed" doc:"How many rows the statement matched or added."`
	Rows    []any `json:"rows" doc:"The rows of its RETURNING clause."`
	LastID  int64 `json:"last_insert_id" node:"hidden" title:"Last insert ID" doc:"After an INSERT on MySQL or SQLite, the new row's id."`
}

// Nodes returns the family's processors.
func Nodes() []*node.Processor {
	shared := []node.Contract{
		node.Waits, node.ResolvesFlowTags, node.ValidatesSettings(checkStatement),
		node.NeedsPermission{Permission: node.RunSQL, Open: []string{"max_rows", "timeout"}},
	}
	return []*node.Processor{
		node.New("weir:sql_query", query, append(slices.Clip(shared), node.Description{
			Label: "SQL Query", Summary: "Reads rows from Postgres, MySQL or SQLite.", Category: "tools", Icon: "mdi:database-search-outline", Tool: true,
		})...),
		node.New("weir:sql_execute", execute, append(slices.Clip(shared), node.HasSideEffects, node.StandIn(pretend), node.Description{
			Label: "SQL Execute", Summary: "Changes rows in Postgres, MySQL or SQLite.", Category: "tools", Icon: "mdi:database-edit-outline", Tool: true, Confirmation: "ask",
		})...),
	}
}

var flowTag = regexp.MustCompile(`(^|[^$])\{\{\s*("|inputs\.|run\.|item\b)`)

func checkStatement(settings *value.Object, _ node.Expressions) (findings []node.Finding) {
	if flowTag.MatchString(settings.Text("query")) {
		findings = append(findings, node.Finding{Setting: "query", Code: "TAG_IS_TEXT", Warning: true,
			Message: "a flow tag in SQL is plain text.", Hint: `Write a placeholder, and put the tag in "parameters".`})
	}
	if written := settings.Text("database"); written == "" {
		return findings
	} else if address, err := database.ParseAddress(written); err != nil {
		findings = append(findings, node.Finding{Setting: "database", Message: err.Error() + "."})
	} else if address.HasPassword() {
		findings = append(findings, node.Finding{Setting: "database", Code: "SECRET_IN_WORKFLOW", Warning: true,
			Message: "whoever may view the workflow can read its password.", Hint: "Store the address as a secret, and write ${{ secrets.NAME }}."})
	}
	return findings
}

func (in statementIn) run(ctx context.Context, readOnly bool) (database.Result, error) {
	job := node.JobFrom(ctx)
	address, err := database.ParseAddress(in.Database)
	if err != nil {
		return database.Result{}, node.Invalid("The database's address cannot be used: %v.", err)
	}
	db, err := database.Open(address, job.Dialer, readOnly)
	if err != nil {
		return database.Result{}, err
	}
	type key struct {
		address  string
		readOnly bool
	}
	shared := job.Resources.Share(key{in.Database, readOnly}, func() io.Closer { return db }).(*database.DB)
	if shared != db {
		_ = db.Close() // It has no connection yet.
	}
	parameters, inputs := slices.Clip(in.Parameters), in.Variables(nil)
	for _, port := range in.Ports {
		parameters = append(parameters, inputs.Get(port.Name))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(in.Timeout*float64(time.Second)),
		&node.Error{Code: "timeout", Message: fmt.Sprintf("The statement took longer than its timeout of %v s.", in.Timeout), Retryable: readOnly})
	defer cancel()
	return shared.Run(ctx, database.Statement{SQL: in.Query, Parameters: parameters, MostRows: in.MaxRows})
}

func query(ctx context.Context, in statementIn) (queryOut, error) {
	result, err := in.run(ctx, true)
	out := queryOut{Rows: result.Rows, Count: len(result.Rows)}
	if out.Count > 0 {
		out.First = out.Rows[0]
	}
	return out, err
}

func execute(ctx context.Context, in statementIn) (executeOut, error) {
	result, err := in.run(ctx, false)
	return executeOut{result.Changed, result.Rows, result.InsertID}, err
}

func pretend(ctx context.Context, _ statementIn) (executeOut, error) {
	node.TestNote(ctx, "The statement was not run.")
	return executeOut{}, nil
}
