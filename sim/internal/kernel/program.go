package kernel

import (
	"slices"

	"stackwright/features/formula"
)

// A program runs formulas an operation at a time, over many moves. A value has a row of words for each of its
// elements, with a lane for each move. So an operation on all ten columns is one call of a list routine.
type program struct {
	engine  *engine
	width   int            // words in a row
	inputs  []programInput // to be filled before the calls
	calls   []call
	results [][]uint32 // of each formula

	slots [][]uint32 // all the memory, which is kept from one linking to the next
	used  int        // how many of the slots this program has taken
	free  [][]uint32 // those of them whose values no later step reads
}

// A slot holds a value's elements between two rows of zeros. So the left and right
// neighbours of all ten columns are the same memory, seen from a row earlier or later.
const slotRows = formula.Columns + 2

type programInput struct {
	rows []uint32
	what formula.Op
	fact formula.Fact // if it is a MoveFact
}

// call is a list routine with its arguments, or else a Go function.
type call struct {
	routine          listRoutine
	out, left, right *uint32
	words            uint64
	inGo             func()
}

func (p *program) run(calls []call) {
	frame := &p.engine.frame[0]
	for i := range calls {
		c := &calls[i]
		if c.routine != nil {
			c.routine(frame, c.out, c.left, c.right, c.words)
		} else {
			c.inGo()
		}
	}
}

// reads reports whether the program has that input.
func (p *program) reads(what formula.Op) bool {
	return slices.ContainsFunc(p.inputs, func(in programInput) bool { return in.what == what })
}

// freshSlot returns memory that no other step of the program uses.
func (p *program) freshSlot() []uint32 {
	if p.used == len(p.slots) {
		p.slots = append(p.slots, aligned(slotRows*p.width))
	}
	p.used++
	return p.slots[p.used-1]
}

// spareSlot returns memory that earlier steps may have used. The latest is the likeliest to be in the cache.
func (p *program) spareSlot() []uint32 {
	if len(p.free) == 0 {
		return p.freshSlot()
	}
	slot := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return slot
}

// elements returns a slot from its first element on, past the row of zeros.
func (p *program) elements(slot []uint32) []uint32 { return slot[p.width:] }

func (p *program) row(rows []uint32, i int) []uint32 { return rows[i*p.width:][:p.width] }

// addCall adds a call of the named list routine, on that many rows.
func (p *program) addCall(routine string, out, left, right []uint32, rows int) {
	p.calls = append(p.calls, call{
		routine: p.engine.lists[routine],
		out:     &out[0],
		left:    &left[0],
		right:   &right[0],
		words:   uint64(rows * p.width),
	})
}

// addGo adds a step that has no list routine.
func (p *program) addGo(f func()) { p.calls = append(p.calls, call{inGo: f}) }
