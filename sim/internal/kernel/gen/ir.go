package main

import (
	"fmt"
	"slices"
)

// A routine is built as straight runs of pure operations that end in stores.
// Within a run, equal operations are shared and unused ones dropped; between
// runs, values pass through memory.

type space int

const (
	inFrame space = iota // the routines' variables
	inOut                // the results of Score
	inRows               // an input of a formula's program
	inConst
	inLeft // the operands of a list routine, whose results are inOut
	inRight
	nowhere // see builder.now
)

// address is a register-sized place in memory.
type address struct {
	space space
	word  int
	byX   bool // moves on a register for each column that the piece moves
	// spread says that it is one word, which a load repeats over the register.
	spread bool
	// If via is not 0, word via-1 of the left list holds a number of bytes to add to the place.
	via int
}

// instruction is what a target lowers operations to. Only that target reads it.
type instruction struct {
	name      string
	immediate int // or -1
}

// node is a value: a load, a constant, or an instruction over other values.
type node struct {
	id   int
	run  int
	code instruction
	args []*node
	at   address

	known bool // every lane holds value
	value uint32
	// If offset is not 0, it is the sum of that constant and another node.
	offset  int
	unmoved *node
}

func (n *node) isLoad() bool { return n.code.name == "" }

type store struct {
	at    address
	value *node
}

// emitter turns routines into code.
type emitter interface {
	begin(name string, second string) // second is the name of the second pointer, if any
	// beginList begins a routine of (frame, out, left, right, words). Within it, forX(-n) runs over all the words, n registers at a time.
	beginList(name string)
	end()
	data(name string, words []uint32)
	// run emits the stores and, if cond is not nil, tests it for a set bit.
	run(stores []store, cond *node)
	ifBlock(bit int, body func())
	ifSet(body func())    // on the last run's test
	whileSet(body func()) // repeats the body on its own last test
	forX(count int, body func())
}

type builder struct {
	*variant
	out     emitter
	nodes   map[string]*node
	pending []store
	runs    int
	ids     int
}

func (b *builder) intern(key string, n node) *node {
	if b.nodes[key] == nil {
		b.ids++
		n.id, n.run = b.ids, b.runs
		b.nodes[key] = &n
	}
	return b.nodes[key]
}

func (b *builder) instr(name string, args ...*node) *node { return b.instrWith(name, -1, args...) }

func (b *builder) instrWith(name string, immediate int, args ...*node) *node {
	code := instruction{name, immediate}
	key := fmt.Sprint(code)
	for _, a := range args {
		if !a.isLoad() && a.run != b.runs {
			panic("a value outlived its run: " + a.code.name)
		}
		key += fmt.Sprint(" ", a.id)
	}
	return b.intern(key, node{code: code, args: args})
}

func (b *builder) load(at address) *node {
	for _, s := range slices.Backward(b.pending) {
		if s.at == at {
			return s.value
		}
	}
	return b.intern(fmt.Sprint(at), node{at: at})
}

func (b *builder) store(at address, value *node) {
	b.pending = slices.DeleteFunc(b.pending, func(s store) bool { return s.at == at })
	b.pending = append(b.pending, store{at, value})
}

// now has the values computed before any that a later store needs. It orders a run that would otherwise keep too many values alive.
func (b *builder) now(values ...*node) {
	for _, v := range values {
		b.pending = append(b.pending, store{address{space: nowhere}, v})
	}
}

// variable returns register i of a named array in the frame.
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
	words := make([]uint32, 4)
	for i := range 16 {
		words[i/4] |= uint32(f(i)) & 0xff << (i % 4 * 8)
	}
	return b.pattern(words...)
}

// splat returns the word that holds v in each of its lanes.
func (b *builder) splat(v uint32) uint32 {
	if b.bits == 16 {
		return v & 0xffff * 0x10001
	}
	return v
}

// num returns the constant v, cut to the width of a lane.
func (b *builder) num(v int) *node {
	n := b.pattern(b.splat(uint32(v)))
	n.known, n.value = true, uint32(v)&b.ones()
	return n
}

// perX returns f of the piece's column.
func (b *builder) perX(f func(x int) int) *node {
	var words []uint32
	for x := range columns {
		words = append(words, slices.Repeat([]uint32{b.splat(uint32(f(x)))}, b.words)...)
	}
	return b.load(byX(b.pool(words)))
}

// flush ends the current run.
func (b *builder) flush(cond *node) {
	b.out.run(b.pending, cond)
	b.pending, b.nodes = nil, map[string]*node{}
	b.runs++
}

func (b *builder) closed(body func()) func() {
	b.flush(nil)
	return func() { body(); b.flush(nil) }
}

// ifBlock runs body when the policy weighs a feature of the block.
func (b *builder) ifBlock(bit int, body func()) { b.out.ifBlock(bit, b.closed(body)) }

// forX runs body for each column of the piece.
func (b *builder) forX(count int, body func()) { b.out.forX(count, b.closed(body)) }

// ifAny runs body if any lane of cond is not zero.
func (b *builder) ifAny(cond *node, body func()) {
	b.flush(cond)
	b.out.ifSet(func() { body(); b.flush(nil) })
}

// repeat runs body until every lane of its result is zero.
func (b *builder) repeat(body func() *node) {
	b.flush(nil)
	b.out.whileSet(func() { b.flush(body()) })
}

// action is one step of a scheduled run: compute value, or store it.
type action struct {
	value *node
	to    *address
}

// schedule orders a run depth first, which keeps few values alive. A store to
// an address that the run reads waits until all values are computed.
func schedule(stores []store, cond *node) []action {
	var actions, late []action
	seen, read := map[*node]bool{}, map[address]bool{}
	var findReads, visit func(n *node)
	findReads = func(n *node) {
		if !seen[n] {
			seen[n] = true
			read[n.at] = read[n.at] || n.isLoad()
			for _, a := range n.args {
				findReads(a)
			}
		}
	}
	for _, s := range stores {
		findReads(s.value)
	}
	if cond != nil {
		findReads(cond)
	}
	clear(seen)
	visit = func(n *node) {
		if !seen[n] && !n.isLoad() {
			seen[n] = true
			for _, a := range n.args {
				visit(a)
			}
			actions = append(actions, action{value: n})
		}
	}
	for _, s := range stores {
		visit(s.value)
		switch {
		case s.at.space == nowhere:
		case read[s.at]:
			late = append(late, action{s.value, &s.at})
		default:
			actions = append(actions, action{s.value, &s.at})
		}
	}
	if cond != nil {
		visit(cond)
	}
	return append(actions, late...)
}
