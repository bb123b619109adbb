package data

import (
	"context"

	"github.com/weirflow/weir/node"
	"github.com/weirflow/weir/value"
)

type toFrameIn struct {
	Data         []any  `json:"data" doc:"The rows, each an object."`
	Orient       string `json:"orient" node:"hidden" default:"records" enum:"records,index,columns,split" doc:"What the dataframe's data is: the rows (records and index), one list for each column, or a dataframe of its own (split)."`
	IncludeIndex bool   `json:"includeIndex" node:"hidden" default:"false" doc:"Number the rows, from 0, in the dataframe's index."`
	Format       string `json:"format" node:"hidden" default:"json" enum:"json,csv,parquet" doc:"A label that is passed on. It converts nothing."`
}

type toFrameOut struct {
	Dataframe    *value.Object `json:"dataframe" doc:"An object of data, columns and index. The columns are every key that any row has."`
	RowsCount    int           `json:"rows_count" node:"hidden" doc:"How many rows it has."`
	ColumnsCount int           `json:"columns_count" node:"hidden" doc:"How many columns it has."`
	Orient       string        `json:"orient" node:"hidden" doc:"As given."`
	IncludeIndex bool          `json:"include_index" node:"hidden" doc:"As given."`
	Format       string        `json:"format" node:"hidden" doc:"As given."`
}

func dataToDataframe() *node.Processor {
	return node.New("flowdrop_node_processor:data_to_dataframe", makeFrame, node.ResolvesFlowTags,
		describe("Data to Dataframe", "mdi:table-plus", "Makes a table of a list of rows."))
}

func makeFrame(_ context.Context, in toFrameIn) (toFrameOut, error) {
	f, err := frameOf(in.Data)
	if err != nil {
		return toFrameOut{}, err
	}
	if in.IncludeIndex {
		f.index = f.places()
	}
	var data any = f.items()
	switch in.Orient {
	case "columns":
		data, err = f.byColumn()
	case "split":
		data = f.holding(data)
	}
	return toFrameOut{f.holding(data), len(f.rows), len(f.columns), in.Orient, in.IncludeIndex, in.Format}, err
}
