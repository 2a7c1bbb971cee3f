package main

import (
	"bytes"
	_ "embed"
	"fmt"
)

//go:embed memory.go
var memorySource []byte

//go:embed memory_critic.go
var criticMemorySource []byte

// writeLayout gives the kernel the constants of memory*.go, and tells it where each feature's weight goes.
func writeLayout() {
	out := bytes.NewBufferString(header)
	out.Write(bytes.Replace(memorySource, []byte("package main"), []byte("package kernel"), 1))
	out.Write(bytes.TrimPrefix(criticMemorySource, []byte("package main")))
	fmt.Fprintf(out, `
const (
	weightWords = %d // in a vector of weights
	siftableBlocks = %d // from the first: those that the sieve can compute
)

var slots = map[string]slot{
`, weightWords(), siftable)
	for i, blk := range blocks {
		for k, name := range blk.features {
			fmt.Fprintf(out, "%q: {%d, %d},\n", name, i, 2*firstWord(i)+k)
		}
	}
	out.WriteString("}\n")
	writeGo("layout_gen.go", out)
}
