package main

// firstRow is the block for the judge's goal. Its masks have a bit for each
// column, so a change to one column can alter any of them: it has no delta form.
func (v *view) firstRow() []*node {
	holeRows := v.overPiece(v.or, v.holes)
	row := v.length(v.without(holeRows, v.plus(holeRows, 1)))
	// upTo returns the columns that reach at most that far above the best row's floor.
	upTo := func(rise int) *node {
		return v.overPiece(v.or, func(i int) *node { return v.without(v.num(1<<i), v.gt(v.height(i), v.plus(row, rise))) })
	}
	gaps, low1, low2 := upTo(0), upTo(1), upTo(2)
	// atLeast[k] and exactly[k] mark the leftmost column of the gaps of width k.
	atLeast := []*node{nil, v.without(gaps, v.shl(gaps, 1))}
	exactly := []*node{nil}
	for k := 1; k < columns; k++ {
		atLeast = append(atLeast, v.and(atLeast[k], v.shr(gaps, k)))
		exactly = append(exactly, v.xor(atLeast[k], atLeast[k+1]))
	}
	left := func(mask *node, n int) *node { return v.shl(mask, n) }
	right := func(mask *node, n int) *node { return v.shr(mask, n) }
	hooked := func(near, far func(*node, int) *node) *node { // J or L, standing in a gap of 1 or lying on a wider one
		return all(v.or, exactly[2], exactly[3], v.and(exactly[1], v.or(near(low2, 1), v.and(far(low1, 1), far(low1, 2)))))
	}
	fits := []*node{
		v.count(v.or(exactly[1], exactly[4])),
		v.count(exactly[2]),
		v.count(v.or(exactly[3], v.and(exactly[1], v.or(left(low1, 1), right(low1, 1))))),
		v.count(hooked(right, left), hooked(left, right)),
		v.count(
			v.or(v.and(exactly[1], left(low1, 1)), v.and(exactly[2], right(low1, 2))),
			v.or(v.and(exactly[1], right(low1, 1)), v.and(exactly[2], left(low1, 1)))),
	}
	runs := v.count(atLeast[1])
	values := []*node{
		v.sub(v.num(columns), v.count(gaps)), row, runs, v.count(atLeast[1], atLeast[4], atLeast[7], atLeast[10]),
		v.count(exactly[1]), v.count(exactly[3]), v.count(exactly[4]), v.count(exactly[5]), v.count(exactly[6]),
	}
	values = append(values, fits...)
	for _, fit := range fits {
		values = append(values, v.and(fit, v.eq(runs, v.num(1))))
	}
	return values
}
