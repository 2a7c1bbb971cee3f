package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// List routines do one operation of a formula's program on many boards: out[i] = op(left[i], right[i]).
// They take an even number of registers.
// Package formula defines the operations; the kernel finds each routine by its name here.
var listOperations = func() map[string]func(b *builder, x, y *node) *node {
	ops := map[string]func(b *builder, x, y *node) *node{
		"Add": (*builder).add, "Sub": (*builder).sub, "Mul": (*builder).mul, "Min": (*builder).min, "Max": (*builder).max,
		"And": (*builder).and, "Or": (*builder).or, "Xor": (*builder).xor,
		"Equal":  func(b *builder, x, y *node) *node { return b.shr(b.eq(x, y), b.bits-1) },
		"Less":   func(b *builder, x, y *node) *node { return b.shr(b.gt(y, x), b.bits-1) },
		"Abs":    func(b *builder, x, _ *node) *node { return b.abs(x) },
		"Length": func(b *builder, x, _ *node) *node { return b.length(x) },
		"Below":  func(b *builder, x, _ *node) *node { return b.below(x) },
		"Count":  func(b *builder, x, _ *node) *node { return b.count(x) },
		"Pairs":  (*builder).pairs, "Runs": (*builder).runsBelow, "ClearRows": (*builder).clearRows,
		// The score of an illegal move must stay the least.
		"AddIfLegal": func(b *builder, x, y *node) *node { return b.add(x, b.without(y, b.eq(x, b.num(math.MinInt32)))) },
	}
	for rows := 1; rows <= 16; rows *= 2 {
		ops[fmt.Sprint("ShiftUp", rows)] = func(b *builder, x, _ *node) *node { return b.shl(x, rows) }
		ops[fmt.Sprint("ShiftDown", rows)] = func(b *builder, x, _ *node) *node { return b.shr(x, rows) }
	}
	return ops
}()

func listElement(in space) address { return address{space: in, byX: true} }

func writeListRoutines(b *builder) {
	for _, name := range slices.Sorted(maps.Keys(listOperations)) {
		b.out.beginList(b.prefix + name)
		// A loop costs as much as a simple operation, so a round does two registers. One with a loop of its own does not.
		registers := 2
		if slices.Contains([]string{"Pairs", "Runs", "ClearRows"}, name) {
			registers = 1
		}
		b.forX(-registers, func() {
			for i := range registers {
				at := func(in space) address { return address{space: in, word: i * b.words, byX: true} }
				b.store(at(inOut), listOperations[name](b, b.load(at(inLeft)), b.load(at(inRight))))
			}
		})
		b.out.end()
	}
}

// listTable returns the variant's field that names its list routines.
func (v *variant) listTable() string {
	text := "lists: map[string]listRoutine{\n"
	for _, name := range slices.Sorted(maps.Keys(listOperations)) {
		text += fmt.Sprintf("%q: %s%[1]s,\n", name, v.prefix)
	}
	return text + "},"
}

// fixpoint repeats a step on a mask and a result, until the mask is empty in every lane.
func (b *builder) fixpoint(mask, result *node, step func(mask, result *node) (*node, *node)) *node {
	maskAt, resultAt := b.variable("loop", 2, 0), b.variable("loop", 2, 1)
	b.store(maskAt, mask)
	b.store(resultAt, result)
	b.ifAny(mask, func() {
		b.repeat(func() *node {
			mask, result := step(b.load(maskAt), b.load(resultAt))
			b.store(resultAt, result)
			b.store(maskAt, mask)
			return mask
		})
	})
	return b.load(resultAt)
}

// pairs takes at once all the bits of x that lie under the same next bit of the
// other mask, so a run of holes costs one round. The first round is not worth a branch.
func (b *builder) pairs(x, _ *node) *node {
	round := func(x, sum *node) (*node, *node) {
		higher := b.and(b.load(listElement(inRight)), b.xor(x, b.sub(b.num(0), x))) // than x's lowest bit
		rest := b.and(x, b.or(higher, b.sub(b.num(0), higher)))                     // from the lowest of those up
		return rest, b.add(sum, b.mul(b.count(b.xor(x, rest)), b.count(higher)))
	}
	rest, sum := round(x, b.num(0))
	return b.fixpoint(rest, sum, round)
}

func (b *builder) runsBelow(x, y *node) *node {
	return b.fixpoint(b.and(b.shr(x, 1), y), b.num(0), func(cells, sum *node) (*node, *node) {
		return b.and(b.shr(cells, 1), b.load(listElement(inRight))), b.add(sum, b.count(cells))
	})
}

func (b *builder) clearRows(x, full *node) *node {
	return b.fixpoint(full, x, func(full, x *node) (*node, *node) { return b.rowsLeft(full), b.withoutLowest(x, full) })
}

// withoutLowest takes the lowest of the full rows out of a column: the cells under it stay, and all else moves down.
func (b *builder) withoutLowest(column, full *node) *node {
	keep := b.without(b.plus(full, -1), full)
	return b.or(b.and(column, keep), b.without(b.shr(column, 1), keep))
}

// rowsLeft returns the full rows after the lowest is taken out.
func (b *builder) rowsLeft(full *node) *node { return b.shr(b.and(full, b.plus(full, -1)), 1) }
