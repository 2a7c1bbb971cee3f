package main

// The blocks of the set "rich".

func (v *view) heights() []*node {
	pair := func(x int) *node {
		return v.fold(singles, v.add, func(i int) *node {
			return v.only(i, v.height(i), func(column int) bool { return column == x || column == columns-1-x })
		})
	}
	values := []*node{pair(0), pair(1), pair(2)}
	for rows := 2; rows <= 5; rows++ {
		values = append(values, v.fold(singles, v.add, func(i int) *node {
			return v.excess(v.height(i), v.excess(v.boardHeight(), v.num(rows)))
		}))
	}
	return append(values, v.mul(v.landing(), v.landing()))
}

func (v *view) digging() []*node {
	holeRows, coverRows, planes := v.holeRows(), v.union(v.covering), v.rowCounts()
	inCover := make([]cells, len(planes))
	for k, plane := range planes {
		inCover[k] = cells{v.and(coverRows, plane), k}
	}
	anyHole, top := v.flag(holeRows), v.length(holeRows)
	// Above the top hole, a column is filled up to its height. In delta mode, the piece has one run of cells in each of its columns.
	filledAbove := all(v.add, each(0, columns-1, func(x int) *node { return v.excess(v.load(v.variable("colHeight", columns+2*margin, x+margin)), top) })...)
	for i := 0; v.mode == delta && i < v.width; i++ {
		filledAbove = v.add(filledAbove, v.min(v.excess(v.height(i), top), v.num(v.shape.Top[i]-v.shape.Bottom[i])))
	}
	return []*node{
		anyHole,
		v.fold(singles, v.add, func(i int) *node { return v.flag(v.holes(i)) }),
		top,
		v.mul(anyHole, v.sub(v.times(v.sub(v.stack(), top), columns), filledAbove)),
		v.count(coverRows),
		v.sub(v.times(v.count(coverRows), columns), v.weigh(inCover)),
	}
}

func (v *view) openWells() []*node {
	depth := func(i int) *node {
		if left, right := v.step(i-1), v.step(i); v.mode == delta && (left.known && v.signed(left) >= 0 || right.known && v.signed(right) <= 0) {
			return v.num(0) // the shape itself has a side that is no higher
		}
		return v.excess(v.min(v.height(i-1), v.height(i+1)), v.height(i))
	}
	atWall := func(i int, value *node) *node {
		return v.only(i, value, func(column int) bool { return column == 0 || column == columns-1 })
	}
	// Small counts share a lane, a nibble each.
	counts := v.fold(neighbours, v.add, func(i int) *node {
		return v.lookup(v.plus(v.min(depth(i), v.num(3)), 1), func(index int) int { return nibbles(index > 2, index > 3) })
	})
	return []*node{
		v.fold(neighbours, v.add, depth),
		v.fold(neighbours, v.add, func(i int) *node { return atWall(i, depth(i)) }),
		v.nibble(counts, 0), v.nibble(counts, 1), v.flag(v.nibble(counts, 1)),
	}
}

// nibbles returns a number whose k-th nibble is 1 if flags[k] is set.
func nibbles(flags ...bool) (n int) {
	for k, f := range flags {
		if f {
			n |= 1 << (4 * k)
		}
	}
	return n
}

func (v *view) surface() []*node {
	// steps counts four kinds of step, and shapes four kinds of two steps in a row.
	steps := func(f func(step int) int) *node {
		return v.fold(pairs, v.add, func(i int) *node { return v.byStep(i, f) })
	}
	shapes := func(first, second func(step int) int) *node {
		return v.fold(triples, v.add, func(i int) *node { return v.and(v.byStep(i, first), v.byStep(i+1, second)) })
	}
	small := steps(func(s int) int { return nibbles(s == 0, s == 1, s == -1, s == 2 || s == -2) })
	ledges := shapes(
		func(s int) int { return nibbles(s == 0, s == -1, s == 0, s == 1) },
		func(s int) int { return nibbles(s == 1, s == 0, s == -1, s == 0) })
	bends := shapes(
		func(s int) int { return nibbles(s == 0, s < 0, s > 0) },
		func(s int) int { return nibbles(s == 0, s > 0, s < 0) })

	level, up, down := v.nibble(small, 0), v.nibble(small, 1), v.nibble(small, 2)
	// S lies on the steps 0, +1 or stands on -1; Z is its mirror image.
	spotsS, spotsZ := v.add(v.nibble(ledges, 0), down), v.add(v.nibble(ledges, 1), up)
	under := func(want int, spots ...*node) *node {
		return all(v.add, each(0, len(spots)-1, func(k int) *node { return v.flag(v.excess(v.num(want), spots[k])) })...)
	}
	both := func(counts *node, k int) *node { return v.add(v.nibble(counts, k), v.nibble(counts, k+1)) }
	return []*node{
		under(1, level),
		under(1, spotsS, spotsZ),
		under(2, level),
		under(2, spotsS, spotsZ),
		level, both(small, 1), v.nibble(small, 3),
		v.nibble(bends, 0), v.nibble(bends, 1), v.nibble(bends, 2), both(ledges, 0), both(ledges, 2),
	}
}
