package main

import (
	"bytes"
	"fmt"
	"log"
)

// target is an instruction set. Its file adds it to targets.
type target struct {
	name  string // of the kernel
	words int    // 32-bit words in a register; 1 for pure Go
	arch  string // the GOARCH of its assembly; "" for pure Go
	// supported is a Go expression over golang.org/x/sys/cpu that says whether this CPU can run it.
	supported string
	// proven says that it has passed the tests on real hardware. Until then the kernel uses it only after a self-test.
	proven bool

	// lower computes an operation with the target's instructions, which it adds through b.instr.
	lower func(b *builder, o operation, args []*node) *node
	// newBackend starts the target's output. Go code, and the declarations of assembly routines, go to goFile.
	newBackend func(goFile *bytes.Buffer) backend
}

var targets []*target

// backend collects the code of one target.
type backend interface {
	// emitter returns what writes a variant's routines.
	emitter(v *variant) emitter
	// gather writes the routine that fills a variant's input rows, and returns its name. gatherGo in the kernel
	// shows what it does for one lane.
	gather(v *variant) string
	// assembly returns the file with all that was written, or nil if that was Go.
	assembly() []byte
}

// variant is a target's routines for one width of lane.
type variant struct {
	*target
	prefix string // of its routines' names
	bits   int    // in a lane: 16 for low stacks, 32 for any

	frame     map[string]int // the offset of each of the routines' variables, in words
	frameSize int
	constants []uint32
	constAt   map[string]int // the offset of each constant, by its printed words
}

func newVariant(t *target, suffix string, bits int) *variant {
	return &variant{target: t, prefix: t.name + suffix, bits: bits, frame: map[string]int{}, constAt: map[string]int{}}
}

func (v *variant) lanes() int { return v.words * 32 / v.bits }

// halves returns how many registers it takes to hold a 32-bit word for each lane.
func (v *variant) halves() int { return 32 / v.bits }

// ones returns a lane with every bit set.
func (v *variant) ones() uint32 { return 1<<v.bits - 1 }

// write writes the target's Go file, which offers its routines to the kernel, and its assembly file if it has one.
func (t *target) write() {
	name := t.name + "_gen"
	goFile := bytes.NewBufferString(header)
	if t.arch == "" {
		goFile.WriteString("package kernel\n\nimport \"math/bits\"\n\n")
	} else {
		name += "_" + t.arch
		goFile.WriteString("//go:build !noasm\n\npackage kernel\n\nimport \"golang.org/x/sys/cpu\"\n\n")
	}

	low := newVariant(t, "Low", 16)
	tall := newVariant(t, "Tall", 32)
	variants := []*variant{low, tall}
	assess := low.prefix + "Assess"
	if t.words == 1 { // two lanes in a word would be no gain
		low = tall
		variants = []*variant{tall}
		assess = "assessGo" // which is written by hand
	}
	fmt.Fprintf(goFile, registration, t.name, t.supported, t.proven, low.prefix, tall.prefix, assess)

	out := t.newBackend(goFile)
	for _, v := range variants {
		writeRoutines(v, out.emitter(v))
		v.declare(goFile, out.gather(v))
	}
	writeGo(name+".go", goFile)
	if code := out.assembly(); code != nil {
		writeFile(name+".s", code)
	}
}

const registration = `func init() {
	register(target{kind: %q, supported: %s, proven: %v, low: &%s, tall: &%s, assess: %s})
}

`

// declare writes the kernel's description of the variant: its frame and its routines.
func (v *variant) declare(goFile *bytes.Buffer, gather string) {
	if v.frameSize > frameRegisters*v.words {
		log.Fatalf("%s: the frame needs %d words", v.prefix, v.frameSize)
	}
	line := func(format string, args ...any) { fmt.Fprintf(goFile, format+"\n", args...) }
	numbered := func(field, routine string, first, last int) {
		line("%s{", field)
		for i := first; i <= last; i++ {
			line("%s%s%d,", v.prefix, routine, i)
		}
		line("},")
	}

	line("var %s = variant{", v.prefix)
	line("bits: %d,", v.bits)
	line("words: %d,", v.words)
	for _, variable := range []string{"height", "sifted", "sums"} {
		line("%sAt: %d,", variable, v.frame[variable])
	}
	v.declareChoosers(line)
	line("gather: %s,", gather)
	line("prepare: %sPrepare,", v.prefix)
	line("rate: %sRate,", v.prefix)
	line("rateWithValues: %sRateWithValues,", v.prefix)
	line("describe: %sDescribe,", v.prefix)
	line("interpreter: %sInterpret,", v.prefix)
	numbered("sift: []sieve", "Sift", 0, len(turns())-1)
	line("}\n")
}
