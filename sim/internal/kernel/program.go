package kernel

import "unsafe"

// A program runs formulas an operation at a time, over many moves. Its values are held in rows. A row is rowRegisters
// registers, with a move in each lane. A call does one operation on some rows, and gen/interpreter.go has those.

// call is an operation with its operands, as the interpreter reads it.
type call struct {
	code                    uint32
	rows                    uint32 // at least 1
	leftStride, rightStride uint32 // from one row to the next, in bytes
	out, left, right        *uint32
}

// interpret runs some calls.
func (e *engine) interpret(calls []call) {
	if len(calls) > 0 {
		e.interpreter(&e.frame[0], &calls[0].code, uint64(len(calls)))
	}
}

func codeOf(operation string) uint32 {
	code, ok := callCodes[operation]
	if !ok {
		panic("the interpreter has no operation " + operation)
	}
	return code
}

// program is calls that are ready to run.
type program struct {
	calls   []call
	lookups []lookup // in their order
}

// lookup is the one operation that the interpreter lacks, on one row.
type lookup struct {
	after        int // that many calls
	table        []int32
	out, indexes []uint32
}

func (p *program) run(e *engine) {
	done := 0
	for _, l := range p.lookups {
		e.interpret(p.calls[done:l.after])
		done = l.after
		l.run(e.bits)
	}
	e.interpret(p.calls[done:])
}

func (l lookup) run(laneBits int) {
	last := uint32(len(l.table) - 1)
	// The index of an illegal move, or of an idle lane, may be out of range.
	entry := func(index uint32) uint32 { return uint32(l.table[min(index, last)]) }
	for i, word := range l.indexes {
		if laneBits == 16 { // a word is two lanes
			l.out[i] = entry(word&0xffff)&0xffff | entry(word>>16)<<16
		} else {
			l.out[i] = entry(word)
		}
	}
}

// operand is how the pure Go interpreter sees a call's rows. No operation reaches further than that.
type operand [operandWords]uint32

const operandWords = rowRegisters * rowRegisters

func operandView(p *uint32) *operand { return (*operand)(unsafe.Pointer(p)) }

func (o *operand) skip(bytes uint32) *operand {
	return (*operand)(unsafe.Add(unsafe.Pointer(o), bytes))
}

func callsView(first *uint32, count uint64) []call {
	return unsafe.Slice((*call)(unsafe.Pointer(first)), count)
}

// operandMemory returns memory for operands, with room after it for the view of the last.
func operandMemory(words int) []uint32 { return aligned(words + operandWords + rowRegisters) }
