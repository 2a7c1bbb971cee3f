package main

import (
	"fmt"
	"maps"
	"slices"
)

// machine writes a target's assembly, an instruction or two at a time. Registers are numbered from 0.
type machine interface {
	begin(name, second string)
	beginList(name string)
	end()
	data(name string, words []uint32)

	load(from address, to int)
	spread(from address, to int)
	store(from int, to address)
	compute(i instruction, sources []source, to int)
	// readsMemory reports whether the instruction's second source may be in memory,
	// and commutes whether its two sources may change places.
	readsMemory(i instruction) bool
	commutes(i instruction) bool

	// These three each leave a condition, for jump to go by.
	test(register int) // some bit is set
	testBlock(bit int) // the block is in use
	nextX(count int)   // x has moved on, and is still under count
	firstX()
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
	labels  int
	// State of the current run.
	uses    map[*node][]int // the steps that still need a value
	holds   []*node         // by register
	spilled map[*node]address
}

func newAssembler(v *variant, m machine, registers int) *assembler {
	return &assembler{machine: m, variant: v, holds: make([]*node, registers)}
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

func (e *assembler) run(stores []store, cond *node) {
	actions := schedule(stores, cond)
	e.uses, e.spilled = map[*node][]int{}, map[*node]address{}
	clear(e.holds)
	for i, a := range actions {
		needs := a.value.args
		if a.to != nil {
			needs = []*node{a.value}
		}
		for _, n := range needs {
			e.uses[n] = append(e.uses[n], i)
		}
	}
	if cond != nil {
		e.uses[cond] = append(e.uses[cond], len(actions))
	}
	for _, a := range actions {
		if a.to == nil {
			e.evaluate(a.value)
			continue
		}
		e.store(e.inRegister(a.value), *a.to)
		e.used(a.value)
	}
	if cond != nil {
		e.test(e.inRegister(cond))
	}
}

func (e *assembler) evaluate(n *node) {
	args := slices.Clone(n.args)
	if len(args) == 2 && e.commutes(n.code) && !slices.Contains(e.holds, args[0]) && slices.Contains(e.holds, args[1]) {
		slices.Reverse(args)
	}
	sources := make([]source, len(args))
	for i, arg := range args {
		worthARegister := arg.at.spread || slices.Contains(e.holds, arg) || len(e.uses[arg]) > 2 && slices.Contains(e.holds, nil)
		if i == 1 && e.readsMemory(n.code) && !worthARegister {
			sources[i].at = new(e.home(arg))
		} else {
			sources[i].register = e.inRegister(arg, args...)
		}
	}
	for _, a := range args {
		e.used(a)
	}
	to := e.claim(n, nil)
	// Only now may the operands' spill slots be reused.
	maps.DeleteFunc(e.spilled, func(v *node, _ address) bool { return len(e.uses[v]) == 0 })
	e.compute(n.code, sources, to)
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

func (e *assembler) used(n *node) {
	e.uses[n] = e.uses[n][1:]
	if len(e.uses[n]) == 0 {
		if i := slices.Index(e.holds, n); i >= 0 {
			e.holds[i] = nil
		}
	}
}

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

// claim gives n a register. If none is free it evicts the value needed last,
// preferring one that is already in memory.
func (e *assembler) claim(n *node, keep []*node) int {
	victim := slices.Index(e.holds, nil)
	if victim < 0 {
		latest := -1
		for i, held := range e.holds {
			next := e.uses[held][0]
			if _, saved := e.spilled[held]; saved || held.isLoad() {
				next += 30
			}
			if next > latest && !slices.Contains(keep, held) {
				victim, latest = i, next
			}
		}
		e.spill(victim)
	}
	e.holds[victim] = n
	return victim
}

func (e *assembler) spill(i int) {
	n := e.holds[i]
	if _, saved := e.spilled[n]; saved || n.isLoad() {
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
	e.store(i, at)
}
