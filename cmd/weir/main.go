// Command weir runs, checks and converts workflows.
package main

import "github.com/weirflow/weir"

func main() { weir.Main(weir.Config{}) }
