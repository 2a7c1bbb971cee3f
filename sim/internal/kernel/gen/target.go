package main

import (
	"bytes"
	"fmt"
	"log"
	"strings"
)

// target is an instruction set. Its file adds it to targets.
type target struct {
	name  string // of the kernel
	words int    // 32-bit words in a register; 1 for pure Go
	// arch is the GOARCH of its assembly, and supported a Go expression over
	// golang.org/x/sys/cpu that says whether this CPU can run it.
	arch, supported string
	// proven says that it has passed the tests on real hardware.
	proven bool

	// lower computes an operation with the target's instructions, which it adds through b.instr.
	lower func(b *builder, o operation, args []*node) *node
	// emitter returns what writes a variant's routines. Go code goes to out.
	emitter func(v *variant, out *bytes.Buffer) emitter
	// gather provides the routine that loads that many lanes, and returns its name.
	gather func(lanes int) string
}

var (
	targets []*target
	// finishers run after all targets, for those that share a file.
	finishers []func()
)

// variant is a target's routines for one width of lane.
type variant struct {
	*target
	prefix string // of its routines' names
	bits   int    // in a lane: 16 for low stacks, 32 for any

	frame     map[string]int // word offsets of the routines' variables
	frameSize int
	constants []uint32
	constAt   map[string]int
}

func (v *variant) lanes() int   { return v.words * 32 / v.bits }
func (v *variant) halves() int  { return 32 / v.bits }
func (v *variant) ones() uint32 { return 1<<v.bits - 1 }

// write writes the target's routines, and the Go file that offers them to the kernel.
func (t *target) write() {
	var out bytes.Buffer
	out.WriteString(header)
	name, imports := t.name+"_gen.go", "math/bits"
	if t.arch != "" {
		name, imports = fmt.Sprintf("%s_gen_%s.go", t.name, t.arch), "golang.org/x/sys/cpu"
		out.WriteString("//go:build !noasm\n\n")
	}
	fmt.Fprintf(&out, "package kernel\n\nimport %q\n\n", imports)
	variants := []*variant{{target: t, prefix: t.name + "Low", bits: 16}, {target: t, prefix: t.name + "Tall", bits: 32}}
	assess := variants[0].prefix + "Assess"
	if t.words == 1 { // half a register is no gain
		variants, assess = variants[1:], "assessGo" // which is written by hand
	}
	fmt.Fprintf(&out, "func init() {\nregister(target{kind: %q, supported: %s, proven: %v, low: &%s, tall: &%s, assess: %s})\n}\n\n",
		t.name, t.supported, t.proven, variants[0].prefix, variants[len(variants)-1].prefix, assess)
	for _, v := range variants {
		writeRoutines(v, t.emitter(v, &out))
		v.declare(&out)
	}
	writeGo(name, &out)
}

// declare writes the kernel's description of the variant: its routines and its frame.
func (v *variant) declare(out *bytes.Buffer) {
	if v.frameSize > frameRegisters*v.words {
		log.Fatalf("%s: the frame needs %d words", v.prefix, v.frameSize)
	}
	sieves := ""
	for i := range turns() {
		sieves += fmt.Sprint("\n@Sift", i, ",")
	}
	fmt.Fprintf(out, strings.ReplaceAll(`var @ = variant{
		bits: %d, words: %d,
		heightAt: %d, siftedAt: %d, sumsAt: %d, describedAt: %d,
		gather: %s, prepare: @Prepare, score: @Score, measure: @Measure, describe: @Describe,
		sift: []sieve{`+sieves+`
},
		boards: [5]routine{@Boards0, @Boards1, @Boards2, @Boards3, @Boards4},
		pieces: [4]routine{@Pieces1, @Pieces2, @Pieces3, @Pieces4},
		addFormula: @AddFormula, rerank: @Rerank,
		%s
	}

	`, "@", v.prefix), v.bits, v.words, v.frame["height"], v.frame["sifted"], v.frame["sums"], v.frame["described"], v.gather(v.lanes()), v.listTable())
}
