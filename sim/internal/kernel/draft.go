package kernel

import (
	"fmt"
	"slices"
)

// This file builds a program from calls on places, and finds memory for those.

// buffer is the memory of a value. Unless it is made with some, it borrows a slot from its first call to its last.
type buffer struct {
	memory   []uint32
	borrows  bool
	lastCall int
}

// slotRows is the most rows that a value can have: mostReach of them on each side of the widest piece's columns.
const slotRows = 20

// place is where a value's rows are. Both of its numbers count registers.
type place struct {
	*buffer
	at     int // where row 0 is
	stride int // from one row to the next
}

// row returns the place from that row on.
func (p place) row(i int) place {
	p.at += i * p.stride
	return p
}

// repeated returns the place whose every row is row 0.
func (p place) repeated() place {
	p.stride = 0
	return p
}

// borrowed returns a place for rows that are needed only while the program runs. The first has that number.
func borrowed(first int) place {
	return place{buffer: &buffer{borrows: true}, at: -first * rowRegisters, stride: rowRegisters}
}

// workspace is the memory that some programs share. They never run at the same time.
type workspace struct {
	*engine
	slots     [][]uint32
	constants map[string]*buffer // by their numbers, printed
}

func newWorkspace(e *engine) *workspace {
	return &workspace{engine: e, constants: map[string]*buffer{}}
}

// kept returns memory of that many registers, which keeps its contents from one run to the next.
func (w *workspace) kept(registers int) *buffer {
	return &buffer{memory: operandMemory(registers * w.words)}
}

// filled is kept, with a number in every lane of each register.
func (w *workspace) filled(numbers []int32) *buffer {
	b := w.kept(len(numbers))
	for i, number := range numbers {
		w.fill(b.memory[i*w.words:], uint32(number))
	}
	return b
}

// constant is filled, for memory that nothing will write to, and that can so be shared.
func (w *workspace) constant(numbers []int32) *buffer {
	key := fmt.Sprint(numbers)
	if w.constants[key] == nil {
		w.constants[key] = w.filled(numbers)
	}
	return w.constants[key]
}

// memoryAt returns the words from a place's row 0 on. Its buffer must have memory by now.
func (w *workspace) memoryAt(p place) []uint32 { return p.memory[p.at*w.words:] }

// draft is a program whose values have no memory yet.
type draft struct {
	*workspace
	calls []draftCall
}

type draftCall struct {
	operation        string
	rows             int
	out, left, right place
	table            []int32 // of a lookup
}

func (c draftCall) operands() []place { return []place{c.out, c.left, c.right} }

// add adds a call, on that many rows. An operation with one operand is given it twice.
func (d *draft) add(operation string, out, left, right place, rows int) {
	if rows > 0 {
		d.calls = append(d.calls, draftCall{operation: operation, rows: rows, out: out, left: left, right: right})
	}
}

// addLookup adds a lookup, on one row.
func (d *draft) addLookup(table []int32, out, indexes place) {
	d.calls = append(d.calls, draftCall{table: table, out: out, left: indexes, right: indexes})
}

// finish gives the values their memory, and returns the program.
func (d *draft) finish() (p program) {
	d.lendSlots()
	registerBytes := d.words * wordBytes
	for _, c := range d.calls {
		out := d.memoryAt(c.out)
		left := d.memoryAt(c.left)
		right := d.memoryAt(c.right)
		if c.table != nil {
			indexes := left[:rowRegisters*d.words]
			p.lookups = append(p.lookups, lookup{after: len(p.calls), table: c.table, out: out, indexes: indexes})
			continue
		}
		p.calls = append(p.calls, call{
			code:        codeOf(c.operation),
			rows:        uint32(c.rows),
			leftStride:  uint32(c.left.stride * registerBytes),
			rightStride: uint32(c.right.stride * registerBytes),
			out:         &out[0],
			left:        &left[0],
			right:       &right[0],
		})
	}
	return p
}

// lendSlots gives each buffer that borrows a slot which is free from its first call to its last.
func (d *draft) lendSlots() {
	for i, c := range d.calls {
		for _, p := range c.operands() {
			p.lastCall = i
		}
	}
	free := slices.Clone(d.slots)
	slices.Reverse(free)
	for i, c := range d.calls {
		for _, p := range c.operands() {
			if p.memory != nil {
				continue
			}
			if len(free) == 0 {
				d.slots = append(d.slots, operandMemory(slotRows*rowRegisters*d.words))
				free = append(free, d.slots[len(d.slots)-1])
			}
			p.memory = free[len(free)-1] // the latest to be freed is the likeliest to be in the cache
			free = free[:len(free)-1]
		}
		// Only now are slots given back, so that a call never writes over what it reads.
		for _, p := range c.operands() {
			if p.borrows && p.lastCall == i {
				p.borrows = false
				free = append(free, p.memory)
			}
		}
	}
}
