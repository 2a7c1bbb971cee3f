package sim

import (
	"math/rand/v2"
	"testing"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// gameWithColumns returns a game on the tallest board, whose columns have those cells.
func gameWithColumns(columns [board.Width]uint32) *kernel.Game {
	var g kernel.Game
	g.SetBoard(&board.Board{Cols: columns, Height: board.MaxHeight})
	return &g
}

// Boards of one area and one height are far from equally safe.
func TestLevelsByHolesTellWellsFromSteps(t *testing.T) {
	level := func(heights [board.Width]int) int {
		var columns [board.Width]uint32
		for x, height := range heights {
			columns[x] = 1<<height - 1
		}
		return levelByHoles(gameWithColumns(columns))
	}
	steps := level([board.Width]int{8, 8, 8, 8, 8, 8, 4, 4, 0, 0})
	oneWell := level([board.Width]int{8, 8, 8, 0, 8, 8, 4, 4, 4, 4})
	threeWells := level([board.Width]int{0, 8, 8, 8, 0, 8, 8, 8, 8, 0})
	if steps >= oneWell || oneWell >= threeWells {
		t.Errorf("steps have level %d, one well %d, and three %d", steps, oneWell, threeWells)
	}
}

// A level past the last would be taken for a tower's cell.
func TestLevelsByHolesStayInRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		var columns [board.Width]uint32
		for x := range columns {
			if random.IntN(4) > 0 { // the rest are wells
				columns[x] = random.Uint32N(1 << board.MaxHeight)
			}
		}
		if level := levelByHoles(gameWithColumns(columns)); level < 0 || level >= levelCount {
			t.Fatalf("columns %x have level %d", columns, level)
		}
	}
}
