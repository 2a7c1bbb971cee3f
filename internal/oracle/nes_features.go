package oracle

import "stackwright/board"

// The features of the set nes see the last column as a well, and the others as the stack.
const (
	wellColumn   = board.Width - 1
	stackColumns = board.Width - 1
)

func (g Grid) rightWellFeatures(f tally) {
	top := g.height(wellColumn)
	f.add("right_height", top)
	for y := range g {
		f.count("right_blocks", g[y][wellColumn])
		isCoveredByI := y >= top && y < top+4
		f.count("ready_rows", isCoveredByI && inRow(y, g.filled) == stackColumns)
	}
	canPass := g.height(8) <= 8 && g.height(7) <= 11
	f.count("tetris_ready", f["ready_rows"] == 4 && canPass)

	lowest := len(g) // of the first eight columns
	for x := range 8 {
		lowest = min(lowest, g.height(x))
	}
	f.add("spare_rows", max(min(lowest, g.height(8))-4, 0))
	f.add("burn_rows", min(max(lowest-g.height(8), 0), 2))
}

func (g Grid) stackFeatures(f tally) {
	levelPairs := 0
	for x := 1; x < stackColumns; x++ {
		step := g.height(x) - g.height(x-1)
		size := max(step, -step)
		f.add("stack_bumpiness", size)
		f.add("stack_cliffs", max(size-2, 0))
		if size == 0 {
			levelPairs++
		}
	}
	f.count("stack_no_level", levelPairs == 0)

	for x := range stackColumns {
		rim := g.height(x - 1)
		if x+1 != wellColumn {
			rim = min(rim, g.height(x+1))
		}
		f.count("stack_wells_2", rim-g.height(x) >= 2)
		f.count("stack_wells_3", rim-g.height(x) >= 3)
	}
}

// reachFeatures measures what keeps a falling piece from the walls.
func (g Grid) reachFeatures(f tally) {
	f.add("left_height", g.height(0))
	f.add("ninth_height", g.height(8))
	f.add("ninth_over_8", max(g.height(8)-8, 0))
	for x := range 4 {
		f.add("left_rises", max(g.height(x+1)-g.height(x), 0))
	}
	f.add("left_dip", g.dipBehind(0, 0))
	f.add("left_cut_off", g.dipBehind(0, 6))
	f.add("second_cut_off", g.dipBehind(1, 8))

	f.add("cells_over_6", g.underSurface(func(_, y int) bool { return y >= 6 }))
	f.add("middle_over_6", g.underSurface(func(x, y int) bool { return y >= 6 && x >= 3 && x <= 6 }))
	f.add("cells_over_10", g.underSurface(func(_, y int) bool { return y >= 10 }))
	f.add("tuck_holes", g.underSurface(func(x, y int) bool {
		return !g[y][x] && (g.isOpenPair(x-2, y) || g.isOpenPair(x+1, y))
	}))
}

// dipBehind returns how far a column lies below the higher of the next two, or 0 unless that is over the limit.
func (g Grid) dipBehind(x, limit int) int {
	barrier := max(g.height(x+1), g.height(x+2))
	if barrier <= limit {
		return 0
	}
	return max(barrier-g.height(x), 0)
}

// isOpenPair reports whether a cell and its right neighbour are both on the board, and open to the sky.
func (g Grid) isOpenPair(x, y int) bool {
	return x >= 0 && x+1 < board.Width && g.height(x) <= y && g.height(x+1) <= y
}
