package main

import "fmt"

// The block of well_sums. A well cell is empty with both sides filled, and is worth its depth: 1 + the unbroken empty cells below it.

// deep is the last plane of depthBits.
const deep = 3

// depthBits returns masks of the empty cells of column i by their depth. The last holds the deep ones: depths
// from 8, or with one lane, where a branch costs less than a plane, from 4. The first three hold the bits of the depth,
// less what a deep cell has beyond them. In delta mode they are of the board before the move, and zero for a wall.
func (v *view) depthBits(i int) [deep + 1]*node {
	empty := v.not(v.col(i))
	from2 := v.and(empty, v.shl(empty, 1))
	from4 := v.and(from2, v.shl(from2, 2))
	from6 := v.and(from4, v.shl(from4, 2))
	from8 := v.and(from6, v.shl(from6, 2))
	// Adding 1 at the bottom of a run clears it: do so where it starts on an even row.
	even := v.num(0x55555555)
	odd := v.and(empty, v.xor(v.add(empty, v.and(v.xor(empty, from2), even)), even))
	planes := [...]*node{odd, all(v.xor, from2, from4, from6), from4, from8}
	if v.lanes() == 1 {
		planes = [...]*node{odd, from2, v.num(0), from4}
	}
	for k, plane := range planes {
		if at := v.perColumn(fmt.Sprint("depth", k), i); v.mode == base && !is(plane, 0) {
			v.store(at, plane)
		} else if v.mode == delta && !is(plane, 0) {
			planes[k] = v.load(at)
		}
	}
	return planes
}

func (v *view) wellSums() []*node {
	sum := v.variable("wellSum", 1, 0)
	if v.mode == delta {
		v.changeWells(sum)
	} else {
		between := func(i int) *node { return v.and(v.col(i-1), v.col(i+1)) }
		var list []cells
		for i := 0; i < columns; i += 2 { // the wells of neighbouring columns are never in the same row
			for k := range deep {
				list = append(list, cells{v.or(v.and(between(i), v.depthBits(i)[k]), v.and(between(i+1), v.depthBits(i + 1)[k])), k})
			}
		}
		v.store(sum, v.weigh(list))
		v.addDeep(sum, 0, columns-1, between)
	}
	total := func() *node { return v.load(sum) }
	return []*node{v.running(total, v.add, total)}
}

// addDeep adds to a sum what the deep ones among some columns' cells are worth beyond the first planes: 2 more, and 2 again for each 2 rows that they are deeper still.
func (v *view) addDeep(sum address, from, to int, wells func(i int) *node) {
	first := func(i int) *node { return v.and(wells(i), v.depthBits(i)[deep]) }
	v.ifAny(all(v.or, each(from, to, first)...), func() {
		left := func(i int) address { return v.variable("deepWells", columns, i-from) }
		var among []int
		for i := from; i <= to; i++ {
			if !is(first(i), 0) {
				v.store(left(i), first(i))
				among = append(among, i)
			}
		}
		v.repeat(func() *node {
			var list []cells
			more := v.num(0)
			for _, i := range among {
				list = append(list, cells{v.load(left(i)), 1})
				v.store(left(i), v.and(v.shr(v.load(left(i)), 2), v.depthBits(i)[deep]))
				more = v.or(more, v.load(left(i)))
			}
			v.store(sum, v.add(v.load(sum), v.weigh(list)))
			return more
		})
	})
}

// changeWells stores what a move adds to the sum. Only the cells that the piece fills or lies beside can change, and so all lie in its rows.
func (v *view) changeWells(sum address) {
	// walled returns the cells of column i that the piece on one side, and an older cell on the other, now wall in.
	walled := func(i, side, rows int) patch {
		rows &= v.rows(i+side) & v.mayBeFilled(i-side)
		return patch{v.and(v.landed(rows), v.before(i-side)), rows}
	}
	// Those beside or under the piece keep their depth. A row has at most one on each side.
	change := v.num(0)
	for k := deep - 1; k >= 0; k-- {
		change = v.shl(change, 1)
		for _, side := range []int{-1, 1} {
			var patches []patch
			for i := -1; i <= v.width; i++ {
				p := walled(i, side, v.mayBeFilled(i))
				patches = append(patches, patch{v.and(p.mask, v.depthBits(i)[k]), p.rows})
			}
			change = v.add(change, v.countPatches(patches))
		}
	}
	for i := range v.width {
		// Those over it have a depth that the shape tells.
		for y := v.shape.Top[i]; y < v.shape.Height; y++ {
			over := v.countPatches([]patch{walled(i, -1, 1<<y), walled(i, 1, 1<<y)})
			change = v.add(change, v.times(over, y-v.shape.Top[i]+1))
		}
		change = v.sub(change, v.filledWell(i))
	}
	v.store(sum, change)
	v.addDeep(sum, -1, v.width, func(i int) *node {
		return v.or(walled(i, -1, v.mayBeFilled(i)).mask, walled(i, 1, v.mayBeFilled(i)).mask)
	})
}

// filledWell returns what column i's wells lose to the piece.
func (v *view) filledWell(i int) *node {
	between, lost := v.and(v.before(i-1), v.before(i+1)), v.num(0)
	if v.width == 1 { // only an upright I can leave wells above it, which are then 4 shallower
		fromFourth := v.sub(v.num(0), v.landed(0b1000))
		return v.weigh([]cells{{v.and(between, v.landed(0b101)), 0}, {v.and(between, v.landed(0b110)), 1}, {v.and(between, fromFourth), 2}})
	}
	for y := range v.shape.Height {
		if rows := 1 << y & v.rows(i) & v.mayBeFilled(i-1) & v.mayBeFilled(i+1); rows != 0 {
			depth := v.plus(v.gap(i), y-v.shape.Bottom[i]+1)
			lost = v.add(lost, v.without(depth, v.eq(v.and(between, v.landed(rows)), v.num(0))))
		}
	}
	return lost
}
