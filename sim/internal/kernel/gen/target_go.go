package main

import (
	"bytes"
	"fmt"
	"slices"
)

// The pure Go target has one lane. Its instructions are formats for Go expressions.
func init() {
	targets = append(targets, &target{
		name: "go", words: 1, supported: "true", proven: true, lower: lowerGo,
		gather:  func(int) string { return "gatherGo" }, // which is written by hand
		emitter: func(_ *variant, out *bytes.Buffer) emitter { return &goEmitter{out: out} },
	})
}

// A comparison subtracts in 64 bits, and spreads the sign over the word.
var goExpressions = map[opKind]string{
	opAnd: "%s & %s", opAndNot: "%s &^ %s", opOr: "%s | %s", opXor: "%s ^ %s", opAdd: "%s + %s", opSub: "%s - %s", opMul: "%s * %s",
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
	case opLookup:
		var words []uint32
		for _, entry := range o.table {
			words = append(words, uint32(entry))
		}
		return b.instr(fmt.Sprintf("%s[%d+%%s&7]", goSpaces[inConst], b.pool(words).word), args...)
	case opLookupTiny: // the whole table fits in one number
		table, size := uint64(0), 64/len(o.table)
		for i, entry := range o.table {
			table |= uint64(entry) << (size * i)
		}
		return b.instr(fmt.Sprintf("uint32(uint64(%#x)>>(%d*%%s&63)) & %d", table, size, 1<<size-1), args...)
	case opCountNear:
		return b.count(args...)
	case opCount:
		return countInPairs(b, slices.Clone(args), slices.Clone(o.table))
	default:
		return b.instr(goExpressions[o.kind], args...)
	}
}

// countInPairs counts two masks of the same worth at once, as one 64-bit number.
func countInPairs(b *builder, masks []*node, shifts []int) *node {
	total := b.num(0)
	for i := 0; i < len(masks); i++ {
		count := b.instr("uint32(bits.OnesCount32(%s))", masks[i])
		if other := i + 1 + slices.Index(shifts[i+1:], shifts[i]); other > i {
			count = b.instr("uint32(bits.OnesCount64(uint64(%s)<<32 | uint64(%s)))", masks[i], masks[other])
			masks, shifts = slices.Delete(masks, other, other+1), slices.Delete(shifts, other, other+1)
		}
		total = b.add(total, b.shl(count, shifts[i]))
	}
	return total
}

// goEmitter writes routines as Go.
type goEmitter struct {
	out   *bytes.Buffer
	loads map[*node]bool
}

var goSpaces = [...]string{inFrame: "f", inOut: "out", inRows: "rows", inConst: "goTallData", inLeft: "left", inRight: "right"}

func (e *goEmitter) printf(format string, args ...any) { fmt.Fprintf(e.out, format+"\n", args...) }

func (e *goEmitter) begin(name, second string) {
	if second == "" {
		e.printf("func %s(frame *uint32, blocks uint64) {", name)
	} else {
		e.printf("func %s(frame, %sAt *uint32, blocks uint64) {\n%[2]s := %[2]sView(%[2]sAt)", name, second)
	}
	e.printf("f, set := frameView(frame), false\n_ = set")
}

func (e *goEmitter) beginList(name string) {
	e.printf("func %s(frame, outAt, leftAt, rightAt *uint32, words uint64) {", name)
	e.printf("f, set, out, left, right := frameView(frame), false, listView(outAt, words), listView(leftAt, words), listView(rightAt, words)")
	e.printf("_, _, _, _ = f, set, out, right")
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
	if count < 0 {
		e.braced(fmt.Sprint("for x := 0; x < int(words); x += ", -count), body)
	} else {
		e.braced(fmt.Sprint("for x := range ", count), body)
	}
}

func (e *goEmitter) data(name string, words []uint32) {
	e.printf("var %s = [...]uint32{", name)
	for i, w := range words {
		fmt.Fprintf(e.out, "%#x,", w)
		if i%10 == 9 {
			e.printf("")
		}
	}
	e.printf("\n}\n")
}
