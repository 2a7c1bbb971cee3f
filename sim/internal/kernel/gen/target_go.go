package main

import (
	"bytes"
	"fmt"
	"slices"
)

// The pure Go target has one lane. Its instructions are formats for Go expressions.
func init() {
	targets = append(targets, &target{
		name:       "go",
		words:      1,
		supported:  "true",
		proven:     true,
		lower:      lowerGo,
		newBackend: func(goFile *bytes.Buffer) backend { return &goEmitter{out: goFile} },
	})
}

// A comparison subtracts in 64 bits, and spreads the sign over the word, which takes no branch.
// A shift's amount is masked, which spares the compiler's test for one that is too large.
var goExpressions = map[opKind]string{
	opAnd:         "%s & %s",
	opAndNot:      "%s &^ %s",
	opOr:          "%s | %s",
	opXor:         "%s ^ %s",
	opAdd:         "%s + %s",
	opSub:         "%s - %s",
	opMul:         "%s * %s",
	opMin:         "uint32(min(int32(%s), int32(%s)))",
	opMax:         "uint32(max(int32(%s), int32(%s)))",
	opMinUnsigned: "min(%s, %s)",
	opExcess:      "uint32(max(int32(%s-%s), 0))",
	opEqual:       "uint32((int64(%s^%s) - 1) >> 63)",
	opGreater:     "uint32((int64(int32(%[2]s)) - int64(int32(%[1]s))) >> 63)",
	opAbs:         "uint32(max(int32(%[1]s), -int32(%[1]s)))",
	opBelow:       "uint32(1)<<(%s&31) - 1",
	opLength:      "uint32(bits.Len32(%s))",
	opDot:         "%[1]s*uint32(int16(%[3]s)) + %[2]s*uint32(int32(%[3]s)>>16)",
}

func lowerGo(b *builder, o operation, args []*node) *node {
	switch o.kind {
	case opShiftLeft:
		return b.instr(fmt.Sprintf("%%s<<%d", o.amount), args...)
	case opShiftRight:
		return b.instr(fmt.Sprintf("%%s>>%d", o.amount), args...)
	case opLookup: // the mask on the index spares a bounds check
		var words []uint32
		for _, entry := range o.table {
			words = append(words, uint32(entry))
		}
		return b.instr(fmt.Sprintf("%s[%d+%%s&7]", goSpaces[inConst], b.pool(words).word), args...)
	case opLookupTiny: // the whole table fits in one number, which is shifted to the entry
		entryBits := 64 / len(o.table)
		var table uint64
		for i, entry := range o.table {
			table |= uint64(entry) << (entryBits * i)
		}
		const format = "uint32(uint64(%#x)>>(%d*%%s&63)) & %d"
		return b.instr(fmt.Sprintf(format, table, entryBits, 1<<entryBits-1), args...)
	case opCountNear:
		return b.count(args...)
	case opCount:
		return countInPairs(b, args, o.table)
	default:
		return b.instr(goExpressions[o.kind], args...)
	}
}

// countInPairs counts two masks of the same worth at once, as one 64-bit number.
func countInPairs(b *builder, masks []*node, shifts []int) *node {
	masks = slices.Clone(masks)
	shifts = slices.Clone(shifts)
	total := b.num(0)
	for i := 0; i < len(masks); i++ {
		count := b.instr("uint32(bits.OnesCount32(%s))", masks[i])
		if distance := slices.Index(shifts[i+1:], shifts[i]); distance >= 0 {
			partner := i + 1 + distance
			count = b.instr("uint32(bits.OnesCount64(uint64(%s)<<32 | uint64(%s)))", masks[i], masks[partner])
			masks = slices.Delete(masks, partner, partner+1)
			shifts = slices.Delete(shifts, partner, partner+1)
		}
		total = b.add(total, b.shl(count, shifts[i]))
	}
	return total
}

// goEmitter writes routines as Go, and is its own backend. A node is a variable, and the variable "set" holds a test.
type goEmitter struct {
	out   *bytes.Buffer
	loads map[*node]bool // those that the run has declared
}

func (e *goEmitter) emitter(*variant) emitter { return e }

// gather names the routine that is written by hand.
func (e *goEmitter) gather(*variant) string { return "gatherGo" }

func (e *goEmitter) assembly() []byte { return nil }

// goSpaces names the array or slice of each space.
var goSpaces = [...]string{
	inFrame: "f", inOut: "out", inConst: "goTallData", inLeft: "left", inRight: "right",
}

func (e *goEmitter) printf(format string, args ...any) { fmt.Fprintf(e.out, format+"\n", args...) }

// begin turns the pointers into arrays or slices, by the functions of the kernel's purego.go.
// Not every routine uses them all, so it assigns them to _.
func (e *goEmitter) begin(name string, s signature) {
	if len(s.pointers) == 1 || s.isProgram() {
		e.printf("func %s%s {", name, s)
	} else {
		second := s.pointers[1]
		e.printf("func %s(frame, %sAt *uint32, blocks uint64) {", name, second)
		e.printf("%[1]s := %[1]sView(%[1]sAt)", second)
	}
	e.printf("f, set := frameView(frame), false")
	e.printf("_ = set")
}

func (e *goEmitter) end() { e.printf("}\n") }

func goPlace(at address) string {
	if at.byX {
		return fmt.Sprintf("%s[%d+x]", goSpaces[at.space], at.word)
	}
	return fmt.Sprintf("%s[%d]", goSpaces[at.space], at.word)
}

// name returns the variable that holds n, declaring a load at its first use.
func (e *goEmitter) name(n *node) string {
	if n.isLoad() && !e.loads[n] {
		e.loads[n] = true
		if n.known {
			e.printf("v%d := uint32(%#x)", n.id, n.value)
		} else {
			e.printf("v%d := %s", n.id, goPlace(n.at))
		}
	}
	return fmt.Sprint("v", n.id)
}

func (e *goEmitter) run(stores []store, cond *node) {
	if len(stores) == 0 && cond == nil {
		return
	}
	e.loads = map[*node]bool{}
	e.printf("{")
	for _, a := range schedule(stores, cond) {
		if a.to != nil {
			e.printf("%s = %s", goPlace(*a.to), e.name(a.value))
			continue
		}
		var args []any
		for _, arg := range a.value.args {
			args = append(args, e.name(arg))
		}
		e.printf("v%d := %s", a.value.id, fmt.Sprintf(a.value.code.name, args...))
	}
	if cond != nil {
		e.printf("set = %s != 0", e.name(cond))
	}
	e.printf("}")
}

func (e *goEmitter) braced(head string, body func()) {
	e.printf("%s {", head)
	body()
	e.printf("}")
}

func (e *goEmitter) ifBlock(bit int, body func()) {
	e.braced(fmt.Sprintf("if blocks&%d != 0", 1<<bit), body)
}
func (e *goEmitter) ifSet(body func())    { e.braced("if set", body) }
func (e *goEmitter) whileSet(body func()) { e.braced("for set = true; set;", body) }
func (e *goEmitter) forX(count int, body func()) {
	e.braced(fmt.Sprint("for x := range ", count), body)
}

// forCalls and forRows use the functions of the kernel's program.go.
func (e *goEmitter) forCalls(bodies []func()) {
	e.braced("for _, c := range callsView(calls, count)", func() {
		e.printf("out, left, right := operandView(c.out), operandView(c.left), operandView(c.right)")
		e.braced("switch c.code", func() {
			for code, body := range bodies {
				e.printf("case %d:", code)
				body()
			}
		})
	})
}

func (e *goEmitter) forRows(outWords int, body func()) {
	e.braced("for range c.rows", func() {
		body()
		const nextRow = "out, left, right = out.skip(%d), left.skip(c.leftStride), right.skip(c.rightStride)"
		e.printf(nextRow, wordBytes*outWords)
	})
}

func (e *goEmitter) data(name string, words []uint32) {
	const wordsPerLine = 10
	e.printf("var %s = [...]uint32{", name)
	for line := range slices.Chunk(words, wordsPerLine) {
		for _, w := range line {
			fmt.Fprintf(e.out, "%#x,", w)
		}
		e.printf("")
	}
	e.printf("}\n")
}
