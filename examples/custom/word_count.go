package main

import (
	"context"
	"strings"

	"github.com/weirflow/weir/node"
)

type countIn struct {
	Text string `json:"text" node:"required" doc:"The text whose words are counted."`
}

type countOut struct {
	Words int `json:"words" doc:"How many there are."`
}

func wordCount() *node.Processor {
	count := func(_ context.Context, in countIn) (countOut, error) {
		return countOut{len(strings.Fields(in.Text))}, nil
	}
	return node.New("word_count", count, node.Description{Label: "Word Count", Summary: "Counts the words of a text."})
}
