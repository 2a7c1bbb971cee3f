package main

import (
	"bytes"
	"fmt"
	"maps"
	"math/bits"
	"slices"
)

// machine writes a target's assembly, an instruction or two at a time. Registers are numbered from 0.
type machine interface {
	// begin starts a routine, and loads its parameters and the address of its constants.
	begin(name string, s signature)
	end()
	data(name string, words []uint32)

	load(from address, to int)
	spread(from address, to int) // loads one word into every word of the register
	store(from int, to address)
	prefetch(at address)
	compute(i instruction, sources []source, to int)
	// readsMemory reports whether the instruction's second source may be in memory.
	readsMemory(i instruction) bool
	// commutes reports whether its two sources may change places.
	commutes(i instruction) bool

	// firstX sets x to 0. It is the offset in bytes that an address with byX moves on by.
	firstX()

	// loadCall loads the fields of the call that a program has got to.
	loadCall()

	// These each leave a condition, for jump to go by.
	test(register int)    // some bit is set
	testBlock(bit int)    // the block is in use
	nextX(count int)      // x has moved on by a register, and has not reached that many
	testCode(bit int)     // that bit of the call's code is set
	nextRow(outWords int) // the call's operands have moved on by a row, and it has one more
	nextCall()            // the program has moved on by a call, and has one more
	jump(when bool, label string)
	label(name string)
}

// source is an instruction's input: a register, or memory if at is set.
type source struct {
	register int
	at       *address
}

// spillSlots is how many values can wait in the frame for want of a register.
const spillSlots = 64

// assembler is the emitter of every assembly target. It assigns the registers,
// and spills values to the frame when they run out.
type assembler struct {
	machine
	variant *variant
	goFile  *bytes.Buffer
	labels  int

	// The state of the current run.
	uses    map[*node][]int // the actions that still need a value, earliest first
	holds   []*node         // the value in each register, or nil
	spilled map[*node]address
}

func newAssembler(v *variant, goFile *bytes.Buffer, m machine, registers int) *assembler {
	return &assembler{machine: m, variant: v, goFile: goFile, holds: make([]*node, registers)}
}

func (e *assembler) begin(name string, s signature) {
	s.declare(e.goFile, name)
	e.machine.begin(name, s)
}

func (e *assembler) newLabel() string {
	e.labels++
	return fmt.Sprint("l", e.labels)
}

func (e *assembler) ifBlock(bit int, body func()) {
	e.testBlock(bit)
	e.ifSet(body)
}

func (e *assembler) ifSet(body func()) {
	skip := e.newLabel()
	e.jump(false, skip)
	body()
	e.label(skip)
}

func (e *assembler) whileSet(body func()) {
	top := e.newLabel()
	e.label(top)
	body()
	e.jump(true, top)
}

func (e *assembler) forX(count int, body func()) {
	e.firstX()
	e.whileSet(func() {
		body()
		e.nextX(count)
	})
}

func (e *assembler) forRows(outWords int, body func()) {
	e.whileSet(func() {
		body()
		e.nextRow(outWords)
	})
}

// forCalls finds a call's body by testing the bits of its code, since Go's assembler has no table of labels.
// A program takes the same branches every time, so the CPU predicts them.
func (e *assembler) forCalls(bodies []func()) {
	top := e.newLabel()
	e.label(top)
	e.loadCall()
	var choose func(bodies []func())
	choose = func(bodies []func()) {
		if len(bodies) == 1 {
			bodies[0]()
			e.nextCall()
			e.jump(true, top)
			e.end()
			return
		}
		highestBit := bits.Len(uint(len(bodies)-1)) - 1
		isSet := e.newLabel()
		e.testCode(highestBit)
		e.jump(true, isSet)
		choose(bodies[:1<<highestBit])
		e.label(isSet)
		choose(bodies[1<<highestBit:])
	}
	choose(bodies)
}

func (e *assembler) run(stores []store, cond *node) {
	actions := schedule(stores, cond)
	e.uses = findUses(actions, cond)
	e.spilled = map[*node]address{}
	clear(e.holds)
	for _, a := range actions {
		switch {
		case a.to == nil:
			e.evaluate(a.value)
		case a.to.prefetch:
			e.prefetch(*a.to)
		default:
			e.store(e.inRegister(a.value), *a.to)
			e.used(a.value)
		}
	}
	if cond != nil {
		e.test(e.inRegister(cond))
	}
}

// findUses returns, for each value, the indexes of the actions that need it. The test of cond comes after them all.
func findUses(actions []action, cond *node) map[*node][]int {
	uses := map[*node][]int{}
	for i, a := range actions {
		needs := []*node{a.value}
		if a.to == nil {
			needs = a.value.args
		}
		for _, n := range needs {
			uses[n] = append(uses[n], i)
		}
	}
	if cond != nil {
		uses[cond] = append(uses[cond], len(actions))
	}
	return uses
}

// evaluate emits a node's instruction, and whatever loads and spills that takes.
func (e *assembler) evaluate(n *node) {
	args := slices.Clone(n.args)
	// Only the second source can come from memory, so the one that is in a register should be first.
	if len(args) == 2 && e.commutes(n.code) && !e.isHeld(args[0]) && e.isHeld(args[1]) {
		slices.Reverse(args)
	}
	sources := make([]source, len(args))
	for i, arg := range args {
		if i == 1 && e.readsMemory(n.code) && !e.deservesRegister(arg) {
			sources[i].at = new(e.home(arg))
		} else {
			sources[i].register = e.inRegister(arg, args...)
		}
	}
	for _, a := range args {
		e.used(a)
	}
	to := e.claim(n, nil)
	// Only now may the operands' spill slots be reused: claim may spill, and does so before the instruction reads them.
	maps.DeleteFunc(e.spilled, func(v *node, _ address) bool { return len(e.uses[v]) == 0 })
	e.compute(n.code, sources, to)
}

func (e *assembler) isHeld(n *node) bool { return slices.Contains(e.holds, n) }

// isInMemory reports whether a value can be loaded again.
func (e *assembler) isInMemory(n *node) bool {
	_, spilled := e.spilled[n]
	return spilled || n.isLoad()
}

// deservesRegister reports whether an operand should be in a register, though the instruction could read memory.
func (e *assembler) deservesRegister(n *node) bool {
	const manyUses = 3
	someAreFree := slices.Contains(e.holds, nil)
	return n.at.spread || e.isHeld(n) || len(e.uses[n]) >= manyUses && someAreFree
}

// home returns where in memory a value is.
func (e *assembler) home(n *node) address {
	if n.isLoad() {
		return n.at
	}
	at, ok := e.spilled[n]
	if !ok {
		panic("lost a value: " + n.code.name)
	}
	return at
}

// used notes one use of a value, and frees its register after the last.
func (e *assembler) used(n *node) {
	e.uses[n] = e.uses[n][1:]
	if len(e.uses[n]) == 0 {
		if i := slices.Index(e.holds, n); i >= 0 {
			e.holds[i] = nil
		}
	}
}

// inRegister returns the register that holds a value, and loads it if none does. The values to keep stay in theirs.
func (e *assembler) inRegister(n *node, keep ...*node) int {
	if i := slices.Index(e.holds, n); i >= 0 {
		return i
	}
	r := e.claim(n, keep)
	if at := e.home(n); at.spread {
		e.spread(at, r)
	} else {
		e.load(at, r)
	}
	return r
}

// claim gives n a register, and evicts a value if none is free.
func (e *assembler) claim(n *node, keep []*node) int {
	register := slices.Index(e.holds, nil)
	if register < 0 {
		register = e.toEvict(keep)
		e.spill(register)
	}
	e.holds[register] = n
	return register
}

// toEvict returns the register whose value is needed last, which is Belady's rule.
func (e *assembler) toEvict(keep []*node) int {
	// Evicting a value that is in memory takes no store, so it counts as needed this many actions later.
	const inMemoryBonus = 30
	register := -1
	latest := -1
	for i, held := range e.holds {
		nextUse := e.uses[held][0]
		if e.isInMemory(held) {
			nextUse += inMemoryBonus
		}
		if nextUse > latest && !slices.Contains(keep, held) {
			register = i
			latest = nextUse
		}
	}
	return register
}

// spill stores a register's value in the first free spill slot, unless it is in memory already.
func (e *assembler) spill(register int) {
	n := e.holds[register]
	if e.isInMemory(n) {
		return
	}
	taken := map[address]bool{}
	for _, at := range e.spilled {
		taken[at] = true
	}
	first := e.variant.frame["spills"]
	at := address{word: first}
	for taken[at] {
		at.word += e.variant.words
	}
	if at.word >= first+spillSlots*e.variant.words {
		panic("out of spill slots")
	}
	e.spilled[n] = at
	e.store(register, at)
}
