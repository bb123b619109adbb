// This is Weir with a trigger and a node of its own: it counts the words of each
// text file that is put into a folder.
//
//	go build -o weir-custom .
//	DROP_FOLDER=./drop ./weir-custom serve --load workflows
package main

import (
	"cmp"
	"os"

	"github.com/weirflow/weir"
	"github.com/weirflow/weir/node"
)

func main() {
	weir.Main(weir.Config{
		Nodes:     []*node.Processor{fileDropped(), wordCount()},
		Listeners: []weir.Listener{watch(cmp.Or(os.Getenv("DROP_FOLDER"), "drop"))},
	})
}
