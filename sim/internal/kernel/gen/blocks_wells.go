package main

import "fmt"

// The block of well_sums. A well cell is empty with both sides filled. It is worth its depth, which is 1 + the
// unbroken empty cells below it. Depths are kept as planes, with a mask for each binary digit, so that a
// weighted count of bits adds them up. The rare deep cells get the rest of their worth in a loop.

// deep is the last plane of depthPlanes. Those before it are digits.
const deep = 3

// depthPlanes returns masks of the empty cells of column i by their depth. The last holds the deep ones: depths
// from 8, or with one lane, where a branch costs less than a plane, from 4. The first three hold the digits of the
// depth, less what a deep cell has beyond them. In delta mode they are of the board before the move, and 0 for a wall.
func (v *view) depthPlanes(i int) [deep + 1]*node {
	planes := v.findDepths(i)
	for k, plane := range planes {
		if v.mode != whole && !is(plane, 0) {
			planes[k] = v.load(v.depthPlane(i, k))
		}
	}
	return planes
}

func (v *view) depthPlane(i, k int) address { return v.perColumn(fmt.Sprint("depth", k), i) }

// storeDepthPlanes keeps them for base mode and delta mode, but for any that is always 0.
func (v *view) storeDepthPlanes() {
	for i := range columns {
		for k, plane := range v.findDepths(i) {
			if !is(plane, 0) {
				v.store(v.depthPlane(i, k), plane)
			}
		}
	}
}

// findDepths works out the planes from the column.
func (v *view) findDepths(i int) [deep + 1]*node {
	// fromN marks the cells of depth N or more.
	empty := v.not(v.col(i))
	from2 := v.and(empty, v.shl(empty, 1))
	from4 := v.and(from2, v.shl(from2, 2))
	from6 := v.and(from4, v.shl(from4, 2))
	from8 := v.and(from6, v.shl(from6, 2))

	// A depth is odd on the even rows of a run that starts on an even row, and on the odd rows of any other.
	// Adding 1 at the bottom of a run clears it, which tells the two kinds of run apart.
	evenRows := v.num(0x55555555)
	bottoms := v.xor(empty, from2)
	withoutEvenRuns := v.add(empty, v.and(bottoms, evenRows))
	odd := v.and(empty, v.xor(withoutEvenRuns, evenRows))

	twos := all(v.xor, from2, from4, from6) // the depths 2, 3, and from 6
	if v.lanes() == 1 {
		return [...]*node{odd, from2, v.num(0), from4}
	}
	return [...]*node{odd, twos, from4, from8}
}

// wellSums keeps a whole board's sum in the frame, since the deep wells take a branch.
// In delta mode it leaves out what rateDeepWells adds.
func (v *view) wellSums() []*node {
	total := func() *node {
		v.sumWells(v.wellSum())
		return v.load(v.wellSum())
	}
	return []*node{v.running(total, v.add, v.changeWells)}
}

func (v *view) wellSum() address { return v.variable("wellSum", 1, 0) }

// sumWells stores the sum for a whole board.
func (v *view) sumWells(sum address) {
	between := func(i int) *node { return v.and(v.col(i-1), v.col(i+1)) }
	wells := func(i, digit int) *node { return v.and(between(i), v.depthPlanes(i)[digit]) }
	var list []cells
	for i := 0; i < columns; i += 2 { // the wells of neighbouring columns are never in the same row, so share a mask
		for digit := range deep {
			list = append(list, cells{mask: v.or(wells(i, digit), wells(i+1, digit)), shift: digit})
		}
	}
	v.store(sum, v.weigh(list))
	v.ifAny(v.anyDeep(0, columns-1, between), func() { v.addDeep(sum, 0, columns-1, between) })
}

// anyDeep returns the rows in which some columns have a deep well.
func (v *view) anyDeep(first, last int, wells func(i int) *node) *node {
	return all(v.or, each(first, last, func(i int) *node { return v.and(wells(i), v.depthPlanes(i)[deep]) })...)
}

// addDeep adds to a sum what the deep ones among the wells of some columns are worth beyond their digits.
// That is 2 more, and 2 again for each 2 rows that they are deeper still.
func (v *view) addDeep(sum address, first, last int, wells func(i int) *node) {
	deepWells := func(i int) *node { return v.and(wells(i), v.depthPlanes(i)[deep]) }
	remaining := func(i int) address { return v.variable("deepWells", columns, i-first) }
	var possible []int // the columns that the piece's shape does not rule out
	for i := first; i <= last; i++ {
		if !is(deepWells(i), 0) {
			v.store(remaining(i), deepWells(i))
			possible = append(possible, i)
		}
	}
	// Each round counts the cells, moves them down 2 rows, and keeps those that are still deep.
	v.repeat(func() *node {
		var list []cells
		more := v.num(0)
		for _, i := range possible {
			counted := v.load(remaining(i))
			list = append(list, cells{mask: counted, shift: 1})
			deeper := v.and(v.shr(counted, 2), v.depthPlanes(i)[deep])
			v.store(remaining(i), deeper)
			more = v.or(more, deeper)
		}
		v.store(sum, v.add(v.load(sum), v.weigh(list)))
		return more
	})
}

// walledIn returns the cells of column i, among those rows of the shape, that now
// have the piece on one side and an older cell on the other.
func (v *view) walledIn(i, pieceSide, rows int) patch {
	rows &= v.rows(i+pieceSide) & v.mayBeFilled(i-pieceSide)
	return patch{mask: v.and(v.landed(rows), v.before(i-pieceSide)), rows: rows}
}

// changeWells returns what a move adds to the sum, if it makes no deep well.
// Only the cells that the piece fills or lies beside can change, and so all lie in its rows.
func (v *view) changeWells() *node {
	change := v.newWellsBeside()
	for i := range v.width {
		// The new wells over the piece have a depth that its shape tells.
		for y := v.shape.Top[i]; y < v.shape.Height; y++ {
			over := v.countPatches([]patch{v.walledIn(i, -1, 1<<y), v.walledIn(i, 1, 1<<y)})
			depth := y - v.shape.Top[i] + 1
			change = v.add(change, v.times(over, depth))
		}
		change = v.sub(change, v.filledWell(i))
	}
	return change
}

// newWells returns the cells of column i that lie between the piece and an older cell, if they are empty.
func (v *view) newWells(i int) *node {
	rows := v.mayBeFilled(i)
	return v.or(v.walledIn(i, -1, rows).mask, v.walledIn(i, 1, rows).mask)
}

// madeDeep is not zero if any move of the turn makes a deep well. That is rare, so one branch asks for all of them.
func (v *view) madeDeep() address { return v.variable("madeDeep", 1, 0) }

func (v *view) noteDeepWells() {
	v.store(v.madeDeep(), v.or(v.anyDeep(-1, v.width, v.newWells), v.load(v.madeDeep())))
}

// rateDeepWells adds to a move's rating the rest of the worth of any deep wells that it makes.
func (v *view) rateDeepWells() {
	v.ifAny(v.anyDeep(-1, v.width, v.newWells), func() {
		v.store(v.wellSum(), v.num(0))
		v.addDeep(v.wellSum(), -1, v.width, v.newWells)
		weights := v.inputWords(weightRow + firstWord(wellsBlock))
		v.storeWords(v.sums(), v.addWords(v.loadWords(v.sums()), v.dot(v.load(v.wellSum()), v.num(0), weights)))
	})
}

// newWellsBeside returns the digits' worth of the new wells beside or under the piece, which keep the depth
// that they had as empty cells. A row has at most one on each side.
func (v *view) newWellsBeside() *node {
	worth := v.num(0)
	for digit := deep - 1; digit >= 0; digit-- {
		worth = v.shl(worth, 1) // Horner's rule
		for _, side := range []int{-1, 1} {
			var patches []patch
			for i := -1; i <= v.width; i++ {
				p := v.walledIn(i, side, v.mayBeFilled(i))
				p.mask = v.and(p.mask, v.depthPlanes(i)[digit])
				patches = append(patches, p)
			}
			worth = v.add(worth, v.countPatches(patches))
		}
	}
	return worth
}

// filledWell returns what column i's wells lose to the piece.
func (v *view) filledWell(i int) *node {
	between := v.and(v.before(i-1), v.before(i+1))
	lost := v.num(0)
	if v.width == 1 {
		// An upright I rests on the column, and fills the depths 1 to 4. It is the only piece that can leave wells
		// above it, which are then 4 shallower. Negating a bit gives it and all the bits above.
		fromFourth := v.sub(v.num(0), v.landed(0b1000))
		return v.weigh([]cells{
			{mask: v.and(between, v.landed(0b101)), shift: 0}, // the depths 1 and 3
			{mask: v.and(between, v.landed(0b110)), shift: 1}, // 2 and 3
			{mask: v.and(between, fromFourth), shift: 2},
		})
	}
	mayHaveBeenWells := v.rows(i) & v.mayBeFilled(i-1) & v.mayBeFilled(i+1)
	for y := range v.shape.Height {
		if mayHaveBeenWells>>y&1 == 0 {
			continue
		}
		depth := v.plus(v.gap(i), y-v.shape.Bottom[i]+1)
		wasNoWell := v.eq(v.and(between, v.landed(1<<y)), v.num(0))
		lost = v.add(lost, v.without(depth, wasNoWell))
	}
	return lost
}
