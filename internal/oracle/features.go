package oracle

import (
	"fmt"
	"slices"

	"stackwright/board"
)

// Features returns the value of every feature by name, and of the numbers that formulas know of a move.
func (m *Move) Features() map[string]float64 {
	f := m.facts()
	m.moveFeatures(f)
	m.contactFeatures(f)
	m.clearFeatures(f)

	// Some of these read what earlier ones have counted.
	g := m.After
	g.heightFeatures(f)
	g.cellFeatures(f)
	g.holeFeatures(f)
	g.topFeatures(f)
	g.rowFeatures(f)
	g.wellFeatures(f)
	g.stepFeatures(f)
	g.spotFeatures(f)
	g.rightWellFeatures(f)
	g.stackFeatures(f)
	g.reachFeatures(f)
	g.slotFeatures(f).fieldFeatures(f)
	gaps := g.bestRowFeatures(f)
	bagFeatures(f, gaps, m.Dealt)
	return f
}

// tally holds the features' values while they are counted.
type tally map[string]float64

func (t tally) add(name string, n int) { t[name] += float64(n) }

// count adds 1 if something holds. Either way the feature has an entry afterwards.
func (t tally) count(name string, yes bool) { t[name] += oneIf(yes) }

// raise keeps the greatest value that it is given.
func (t tally) raise(name string, n int) { t[name] = max(t[name], float64(n)) }

func (m *Move) moveFeatures(f tally) {
	lines := len(m.full)
	f.add("lines", lines)
	for n := 1; n <= 4; n++ {
		f.count(fmt.Sprint("clear_", n), lines == n)
	}

	bottom, top := len(m.Before), 0
	cleared, covered := 0, 0
	for _, c := range m.cells {
		bottom = min(bottom, c.y)
		top = max(top, c.y)
		if slices.Contains(m.full, c.y) {
			cleared++
		}
		if !slices.Contains(m.cells, c.plus(0, -1)) { // it is the piece's lowest cell in its column
			covered += max(c.y-m.Before.height(c.x), 0) // under an overhang, all was covered before
		}
	}
	f.add("eroded_cells", lines*cleared)
	f.add("covered_cells", covered)
	f.add("piece_top", top+1)
	f["landing_height"] = float64(bottom+top) / 2
	f["landing_squared"] = f["landing_height"] * f["landing_height"]
}

func (m *Move) contactFeatures(f tally) {
	for _, c := range m.cells {
		for _, next := range []cell{c.plus(-1, 0), c.plus(1, 0), c.plus(0, -1), c.plus(0, 1)} {
			f.count("contact", m.Before.filled(next.x, next.y))
			f.count("contact_walls", isWall(next.x))
			f.count("contact_floor", next.y < 0)
			f.count("contact_blocks", m.Before.block(next.x, next.y))
		}
	}
}

// block is filled, without the walls and the floor.
func (g Grid) block(x, y int) bool { return !isWall(x) && y >= 0 && g.filled(x, y) }

func (g Grid) heightFeatures(f tally) {
	byDistanceFromWall := []string{"outer_heights", "second_heights", "third_heights"}
	lowest := len(g)
	squaredDifferences := 0 // of every pair of columns
	for x := range board.Width {
		height := g.height(x)
		lowest = min(lowest, height)
		f.raise("max_height", height)
		f.add("aggregate_height", height)
		if fromWall := min(x, board.Width-1-x); fromWall < len(byDistanceFromWall) {
			f.add(byDistanceFromWall[fromWall], height)
		}
		for other := range x {
			difference := height - g.height(other)
			squaredDifferences += difference * difference
		}
	}
	f.add("min_height", lowest)
	f["height_range"] = f["max_height"] - float64(lowest)
	// The variance of n numbers is the sum of their pairs' squared differences, over n squared.
	f["height_variance"] = float64(squaredDifferences) / (board.Width * board.Width)
}

func (g Grid) cellFeatures(f tally) {
	f.add("column_transitions", g.inAll(func(x, y int) bool { return g[y][x] != g.filled(x, y-1) }))
	f.add("column_transitions", inRow(len(g)-1, g.filled)) // into the sky
	f.add("row_transitions", g.inAll(func(x, y int) bool { return g[y][x] != g.filled(x-1, y) }))
	f.add("t_slots", g.inAll(g.isTSlot))
	for y := range g {
		f.count("row_transitions", !g[y][board.Width-1]) // into the right wall
		f.add("weighted_cells", (y+1)*inRow(y, g.filled))
	}
}

// isTSlot reports whether a T that points down could have its centre in a cell, with an overhang above an arm.
func (g Grid) isTSlot(x, y int) bool {
	hasRoom := !g.filled(x-1, y) && !g.filled(x, y) && !g.filled(x+1, y) && !g.filled(x, y-1)
	armsRest := g.block(x-1, y-1) && g.block(x+1, y-1)
	hasOverhang := g.block(x-1, y+1) || g.block(x+1, y+1)
	return hasRoom && armsRest && hasOverhang
}

func (g Grid) holeFeatures(f tally) {
	f.add("holes", g.inAll(g.hole))
	f.add("hole_depth", g.inAll(g.covers))
	for x := range board.Width {
		burial := 0 // pairs of an empty cell and a filled one above it
		for y := range g {
			for over := y + 1; over < len(g); over++ {
				if !g[y][x] && g[over][x] {
					burial++
				}
			}
		}
		f.add("burial", burial)
		f.count("hole_columns", burial > 0)
	}
	f.count("any_hole", f["holes"] > 0)
}

// topFeatures counts the cells under the surface that are near the top of the board.
func (g Grid) topFeatures(f tally) {
	fromTop := func(y int) int { return len(g) - y } // 1 in the top row
	for rows := 2; rows <= 5; rows++ {
		f.add(fmt.Sprintf("top%d_cells", rows), g.underSurface(func(_, y int) bool { return fromTop(y) <= rows }))
	}
	f.add("spawn_cells", g.underSurface(func(x, y int) bool { return inSpawnArea(x, fromTop(y), 2) }))
	f.add("spawn_approach", g.underSurface(func(x, y int) bool { return inSpawnArea(x, fromTop(y), 5) }))
}

// inSpawnArea reports whether a cell is where pieces appear, if that reaches down so many rows.
func inSpawnArea(x, fromTop, rows int) bool {
	if x == 6 { // only I reaches this column, and it is a row thinner than the others
		return fromTop <= rows-1
	}
	return x >= 3 && x <= 5 && fromTop <= rows
}

func (g Grid) rowFeatures(f tally) {
	var topHoleRow, gapsAboveHole, coverGaps int
	for y := range g {
		empty := board.Width - inRow(y, g.filled)
		hasHole := inRow(y, g.hole) > 0
		coversHole := inRow(y, g.covers) > 0
		f.count("rows_with_holes", hasHole)
		f.count("near_complete_rows", !hasHole && (empty == 1 || empty == 2))
		f.count("one_gap_rows", !hasHole && empty == 1)
		f.count("cover_rows", coversHole)
		if coversHole {
			coverGaps += empty
		}
		if hasHole {
			topHoleRow = y + 1
			gapsAboveHole = 0
		} else if topHoleRow > 0 && float64(y) < f["max_height"] {
			gapsAboveHole += empty
		}
	}
	f.add("top_hole_row", topHoleRow)
	f.add("gaps_above_hole", gapsAboveHole)
	f.add("cover_gaps", coverGaps)
}

func (g Grid) wellFeatures(f tally) {
	f.add("well_sums", 0)
	for x := range board.Width {
		for y := range g {
			if !g.filled(x-1, y) || !g.filled(x+1, y) {
				continue
			}
			for under := y; !g.filled(x, under); under-- {
				f.add("well_sums", 1)
			}
		}
		depth := max(0, min(g.height(x-1), g.height(x+1))-g.height(x))
		f.add("open_well_cells", depth)
		f.raise("deepest_well", depth)
		f.count("wells_2_deep", depth >= 2)
		f.count("wells_3_deep", depth >= 3)
		if isWall(x-1) || isWall(x+1) {
			f.add("wall_well_cells", depth)
		}
	}
	f.count("any_deep_well", f["wells_3_deep"] > 0)
}

// stepFeatures compares neighbouring columns: in pairs, and then in threes.
func (g Grid) stepFeatures(f tally) {
	smallSteps := map[int]struct{}{}
	for x := 1; x < board.Width; x++ {
		step := g.height(x) - g.height(x-1)
		size := max(step, -step)
		f.add("bumpiness", size)
		for n := range 3 {
			f.count(fmt.Sprint("steps_", n), size == n)
		}
		if size <= 2 {
			smallSteps[step] = struct{}{}
		}
	}
	f.add("diversity", len(smallSteps))

	for x := 1; x < board.Width-1; x++ {
		left := g.height(x-1) - g.height(x) // how much higher each neighbour is
		right := g.height(x+1) - g.height(x)
		f.count("flats", left == 0 && right == 0)
		f.count("dips", left > 0 && right > 0)
		f.count("peaks", left < 0 && right < 0)
		f.count("low_ledges", (left == 0 && right == 1) || (left == 1 && right == 0))
		f.count("high_ledges", (left == 0 && right == -1) || (left == -1 && right == 0))
	}
}

// suffixes end the names of the features about each piece. Mirror images share theirs.
var suffixes = map[board.Piece]string{
	board.I: "i", board.O: "o", board.T: "t", board.S: "sz", board.Z: "sz", board.J: "jl", board.L: "jl",
}

// spotFeatures counts, for each piece, the placements that leave no gap under it.
func (g Grid) spotFeatures(f tally) {
	for p, suffix := range suffixes {
		spots := 0
		for _, at := range p.Placements() {
			if !g.hasGapUnder(g.fall(p, at)) {
				spots++
			}
		}
		f.count("no_spot_"+suffix, spots == 0)
		f.count("few_spots_"+suffix, spots < 2)
	}
}

func (g Grid) hasGapUnder(piece []cell) bool {
	for _, c := range piece {
		under := c.plus(0, -1)
		if !g.filled(under.x, under.y) && !slices.Contains(piece, under) {
			return true
		}
	}
	return false
}
