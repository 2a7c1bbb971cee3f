package oracle

import (
	"fmt"
	"slices"

	"stackwright/board"
)

// clearFeatures tells the kinds of clear apart. It reads the move's facts.
func (m *Move) clearFeatures(f tally) {
	lines := len(m.full)
	isSpun := f["spin"] > 0
	for n := 1; n <= 4; n++ {
		f.count(fmt.Sprint("plain_", n), lines == n && !isSpun)
	}
	for n := 1; n <= 3; n++ {
		f.count(fmt.Sprint("spin_", n), lines == n && m.spin == "full")
	}
	f.count("spin_mini", lines > 0 && m.spin == "mini")
	f.count("wasted_t", f["played_t"] == 1 && (lines == 0 || !isSpun))
}

// slotFeatures tries a T that points down at every place, and returns the board after a T-spin double, if there is one.
func (g Grid) slotFeatures(f tally) Grid {
	field := g
	mostRows := 0
	unroofed, begun := false, false
	for x := 1; x < board.Width-1; x++ {
		for y := g.height(x); y < len(g); y++ { // the stem's cell
			if !g[y][x-1] || !g[y][x+1] {
				continue
			}
			isOpen := func(side int) bool { return g.height(x+side) <= y+1 }
			isRoofed := func(side int) bool { return !g.filled(x+side, y+1) && g.filled(x+side, y+2) }
			stemClears := inRow(y, g.filled) == board.Width-1
			armsClear := inRow(y+1, g.filled) == board.Width-3
			rows := int(oneIf(stemClears) + oneIf(armsClear))

			begun = begun || stemClears && (isOpen(-1) || isOpen(1))
			unroofed = unroofed || rows == 2 && isOpen(-1) && isOpen(1)
			if isOpen(-1) && isRoofed(1) || isOpen(1) && isRoofed(-1) {
				mostRows = max(mostRows, rows)
				if rows == 2 {
					field = slices.Concat(g[:y], g[y+2:], make(Grid, 2))
				}
			}
		}
	}
	f.count("slot_double", mostRows == 2)
	f.count("slot_double_held", mostRows == 2 && f["held_t"] == 1)
	f.count("slot_single", mostRows == 1)
	f.count("slot_unroofed", unroofed)
	f.count("slot_begun", begun)
	return field
}

// fieldFeatures measures the board that slotFeatures returns.
func (g Grid) fieldFeatures(f tally) {
	usual := tally{}
	g.heightFeatures(usual)
	g.cellFeatures(usual)
	g.holeFeatures(usual)
	g.rowFeatures(usual)
	g.reachFeatures(usual)
	for _, name := range []string{
		"aggregate_height", "row_transitions", "column_transitions", "holes", "rows_with_holes", "hole_depth",
		"tuck_holes",
	} {
		f["vs_"+name] = usual[name]
	}
	stack := int(usual["max_height"])
	f.add("vs_height_squared", stack*stack)
	f.add("vs_over_10", max(stack-10, 0))
	f.add("vs_over_15", max(stack-15, 0))

	topHole, topGarbage := 0, 0 // the rows just above them
	for y := range g {
		if inRow(y, g.hole) == 0 {
			continue
		}
		topHole = y + 1
		if inRow(y, g.filled) == board.Width-1 {
			topGarbage = y + 1
		}
	}
	f.add("vs_top_gaps", g.gapsOver(topHole, 1))
	f.add("vs_near_gaps", g.gapsOver(topHole, 5))
	f.add("vs_garbage_gaps", g.gapsOver(topGarbage, 1))
	g.lowestColumnFeatures(f, topHole)
}

// gapsOver counts the empty cells in the rows, from the given one up, that cover a hole in so many rows under it.
func (g Grid) gapsOver(row, depth int) (gaps int) {
	top := 0
	for x := range board.Width {
		for y := max(row-depth, 0); y < row; y++ {
			if g.hole(x, y) {
				top = max(top, g.height(x))
			}
		}
	}
	for y := row; y < top; y++ {
		gaps += board.Width - inRow(y, g.filled)
	}
	return gaps
}

func (g Grid) lowestColumnFeatures(f tally, topHole int) {
	var heights []int
	for x := range board.Width {
		heights = append(heights, g.height(x))
	}
	floor := slices.Min(heights)
	well := slices.Index(heights, floor)
	ready := 0
	for y := floor; y < len(g); y++ {
		if inRow(y, g.filled) == board.Width-1 {
			ready++
		}
	}
	f.add("vs_ready_rows", min(ready, 4))
	f.count("vs_any_ready", ready > 0)
	f.add("vs_well_inset", min(well, board.Width-1-well, 2))
	f.add("vs_well_floor", max(floor-topHole, 0))

	others := slices.Delete(heights, well, well+1)
	for i := 1; i < len(others); i++ {
		step := others[i] - others[i-1]
		f.add("vs_bumpiness", max(step, -step))
		f.add("vs_steps_squared", step*step)
		f.count("vs_level_steps", step == 0)
	}
	wall := []int{g.height(-1)}
	walled := slices.Concat(wall, others, wall)
	for i, height := range others {
		f.count("vs_wells_3", min(walled[i], walled[i+2])-height >= 3)
	}
}
