package main

import (
	"fmt"
	"slices"
)

// A routine is built as straight runs of pure operations that end in stores.
// Within a run, equal operations are shared and unused ones dropped; between
// runs, values pass through memory.

// space is a region of memory, which a routine has a pointer to.
type space int

const (
	inFrame space = iota // the routines' variables
	inOut                // the results of a routine
	inCalls              // a formula's program, which only the interpreter's loop reads
	inConst
	inLeft // the operands of assess or of a call, whose results are inOut
	inRight
	nowhere // no memory: see builder.now
)

// address is a register-sized place in memory.
type address struct {
	space space
	word  int
	// byX says that it moves on with x: by a register for each column that the piece moves.
	byX bool
	// spread says that it is one word, which a load repeats over the register.
	spread bool
	// If via is not 0, word via-1 of the left operand holds a number of bytes to add to the place.
	via int
	// prefetch says that a store has no value, and only asks for the place to be brought into the cache.
	prefetch bool
}

// instruction is what a target lowers operations to. Only that target reads it.
type instruction struct {
	name      string
	immediate int // or noImmediate
}

const noImmediate = -1

// node is a value: a load, a constant, or an instruction over other values.
type node struct {
	id   int
	run  int         // the number of the run that made it
	code instruction // none for a load or a constant
	args []*node
	at   address // of a load or a constant

	known bool // every lane holds value
	value uint32
	// If offset is not 0, the node is the sum of base and that constant.
	base   *node
	offset int
}

func (n *node) isLoad() bool { return n.code.name == "" }

type store struct {
	at    address
	value *node
}

// emitter turns routines into code.
type emitter interface {
	begin(name string, s signature)
	end()
	// data writes a variant's constants.
	data(name string, words []uint32)
	// run emits the stores and, if cond is not nil, tests it for a set bit.
	run(stores []store, cond *node)

	// These emit control flow around what body emits.
	ifBlock(bit int, body func())      // if that bit of the blocks is set
	ifSet(body func())                 // if the last run's test found a bit
	whileSet(body func())              // once, and again while its own last test finds one
	forX(count int, body func())       // for that many columns
	forCalls(bodies []func())          // for each call of a program, the body that its code numbers; then returns
	forRows(outWords int, body func()) // over a call's rows, which at out are that far apart
}

// builder makes the nodes of a variant's routines, and hands them to the emitter a run at a time.
type builder struct {
	*variant
	out     emitter
	nodes   map[string]*node // of this run, by a key that equal nodes share
	pending []store          // of this run
	runs    int
	ids     int
}

// intern returns the run's node with that key, which is n if it had none.
func (b *builder) intern(key string, n node) *node {
	if b.nodes[key] == nil {
		b.ids++
		n.id = b.ids
		n.run = b.runs
		b.nodes[key] = &n
	}
	return b.nodes[key]
}

// instr returns the result of one of the target's instructions.
func (b *builder) instr(name string, args ...*node) *node {
	return b.instrWith(name, noImmediate, args...)
}

// instrWith is instr, for an instruction that holds a number.
func (b *builder) instrWith(name string, immediate int, args ...*node) *node {
	code := instruction{name: name, immediate: immediate}
	key := fmt.Sprint(code)
	for _, a := range args {
		if !a.isLoad() && a.run != b.runs {
			panic("a value outlived its run: " + a.code.name)
		}
		key += fmt.Sprint(" ", a.id)
	}
	return b.intern(key, node{code: code, args: args})
}

// load returns what is at an address. If the run has stored there, that is the stored node itself.
func (b *builder) load(at address) *node {
	for _, s := range slices.Backward(b.pending) {
		if s.at == at {
			return s.value
		}
	}
	return b.intern(fmt.Sprint(at), node{at: at})
}

// store writes a value at an address, in place of any that the run was to write there.
func (b *builder) store(at address, value *node) {
	b.pending = slices.DeleteFunc(b.pending, func(s store) bool { return s.at == at })
	b.pending = append(b.pending, store{at: at, value: value})
}

// dropStores takes back the run's stores to a space, whose values only the run itself needed.
func (b *builder) dropStores(to space) {
	b.pending = slices.DeleteFunc(b.pending, func(s store) bool { return s.at.space == to })
}

// now has the values computed before any that a later store needs.
// It orders a run that would otherwise keep too many values alive.
func (b *builder) now(values ...*node) {
	for _, v := range values {
		b.pending = append(b.pending, store{at: address{space: nowhere}, value: v})
	}
}

// prefetch asks for an address to be brought into the cache, at this point of the run. Any address is harmless.
func (b *builder) prefetch(at address) {
	at.prefetch = true
	b.pending = append(b.pending, store{at: at})
}

// variable returns register i of a named array in the frame. The array gets its place when it is first named.
func (b *builder) variable(name string, size, i int) address {
	if i < 0 || i >= size {
		panic(fmt.Sprint(name, " has no element ", i))
	}
	if _, ok := b.frame[name]; !ok {
		b.frame[name] = b.frameSize
		b.frameSize += size * b.words
	}
	return address{word: b.frame[name] + i*b.words}
}

func byX(at address) address {
	at.byX = true
	return at
}

// pool returns the address of constant data.
func (b *builder) pool(words []uint32) address {
	key := fmt.Sprint(words)
	if _, ok := b.constAt[key]; !ok {
		b.constAt[key] = len(b.constants)
		b.constants = append(b.constants, words...)
	}
	return address{space: inConst, word: b.constAt[key]}
}

// pattern returns a constant that repeats the given words.
func (b *builder) pattern(words ...uint32) *node {
	return b.load(b.pool(slices.Repeat(words, b.words/len(words))))
}

// bytePattern returns a constant that repeats the 16 bytes f(0) to f(15).
func (b *builder) bytePattern(f func(i int) int) *node {
	words := make([]uint32, 16/wordBytes)
	for i := range 16 {
		words[i/wordBytes] |= (uint32(f(i)) & 0xff) << (i % wordBytes * 8)
	}
	return b.pattern(words...)
}

// splat returns the word that holds v in each of its lanes.
func (b *builder) splat(v uint32) uint32 {
	if b.bits == 16 {
		return v&0xffff | v<<16
	}
	return v
}

// num returns the constant v, cut to the width of a lane.
func (b *builder) num(v int) *node {
	n := b.pattern(b.splat(uint32(v)))
	n.known = true
	n.value = uint32(v) & b.ones()
	return n
}

// word returns a constant of 32-bit words, whatever the width of a lane.
func (b *builder) word(w uint32) *node {
	if b.bits == 32 {
		return b.num(int(w))
	}
	return b.pattern(w)
}

// perX returns f of the piece's column, from a table with a register for each.
func (b *builder) perX(f func(x int) int) *node {
	var words []uint32
	for x := range columns {
		words = append(words, slices.Repeat([]uint32{b.splat(uint32(f(x)))}, b.words)...)
	}
	return b.load(byX(b.pool(words)))
}

// flush ends the current run, with a test of cond if that is not nil.
func (b *builder) flush(cond *node) {
	b.out.run(b.pending, cond)
	b.pending = nil
	b.nodes = map[string]*node{}
	b.runs++
}

// asRuns returns a body that ends its last run, as it must before a jump.
func (b *builder) asRuns(body func()) func() {
	return func() {
		body()
		b.flush(nil)
	}
}

// ifBlock runs body when the players weigh a feature of the block.
func (b *builder) ifBlock(bit int, body func()) {
	b.flush(nil)
	b.out.ifBlock(bit, b.asRuns(body))
}

// forX runs body for each column of the piece.
func (b *builder) forX(count int, body func()) {
	b.flush(nil)
	b.out.forX(count, b.asRuns(body))
}

// ifAny runs body if any lane of cond is not zero.
func (b *builder) ifAny(cond *node, body func()) {
	b.flush(cond)
	b.out.ifSet(b.asRuns(body))
}

// repeat runs body until every lane of its result is zero.
func (b *builder) repeat(body func() *node) {
	b.flush(nil)
	b.out.whileSet(func() { b.flush(body()) })
}
