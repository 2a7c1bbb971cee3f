package sim

import (
	"errors"
	"math/bits"

	"stackwright/board"
	"stackwright/internal/words"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
	"stackwright/weights/network"
)

// Levels is what splitting sorts boards by. Any choice gives the right answer in the
// long run; the better it foretells death, the sooner.
type Levels string

// The choices.
const (
	// ByHeight is aggregate height. It is the cheapest, and is enough to rank candidates,
	// but by it the strongest bots seem stronger than they are.
	ByHeight Levels = ""
	ByHoles  Levels = "holes" // the columns' heights, the rows with holes, wells and row transitions
	ByRisk   Levels = "risk"  // the verdict of the player's critic
)

// BestLevels returns the choice that suits a player.
func BestLevels(p *weights.Player) Levels {
	if p.Critic != nil {
		return ByRisk
	}
	return ByHoles
}

// Check returns an error unless the levels suit a player with that critic, or with none for nil.
func (l Levels) Check(critic *weights.Critic) error {
	if l == ByRisk && critic == nil {
		return errors.New("levels of risk need weights with a critic")
	}
	if l == ByHeight {
		return nil
	}
	return words.OneOf("levels", string(l), []string{string(ByHoles), string(ByRisk)})
}

// A cloud sorts its walkers into cells. A cell is a level; but a thorough cloud keeps towers apart, in bands by how
// much is empty beside them. They are few among the boards of their level, yet the strongest bots die mostly of them,
// after a streak of one piece.
const (
	levelCount = 128
	towerBands = 14
	// cells is how many there can be. A band has a cell for every two levels, which makes this a power of two.
	cells = levelCount + towerBands*levelCount/2
)

// sortIntoCells sets each game's place to its cell. A game that is lost begins again, in the lowest.
// Only ByRisk reads the safeties.
func (l Levels) sortIntoCells(places []uint16, games []kernel.Game, safeties []int32, thorough bool) {
	for i := range games {
		g := &games[i]
		if g.Lost() {
			places[i] = 0
			continue
		}
		var cell int
		switch l {
		case ByHeight:
			cell = levelByHeight(g)
		case ByRisk:
			cell = levelByRisk(safeties[i])
		default:
			cell = levelByHoles(g)
		}
		if thorough {
			cell = towerCell(g, cell)
		}
		places[i] = uint16(cell)
	}
}

func levelByHeight(g *kernel.Game) int {
	const areaPerLevel = 4
	return int(g.Area) / areaPerLevel
}

// levelByHoles adds up what makes a board hard to bring down. The weights are rounded from regressions of the log odds
// of an early death, which come out much alike for weak and strong policies. A danger that a level overlooks, such as
// a deep well in a stack with no holes, is left to a few heavy walkers, whose deaths then make most of the error.
func levelByHoles(g *kernel.Game) int {
	const (
		squaresPerPoint  = 20 // heights are squared, so that a tower is worse than a flat stack of its area
		holedRowPoints   = 22
		wellCellPoints   = 7
		transitionPoints = 2
		pointsPerLevel   = 9
	)
	wall := uint32(1)<<g.Stack - 1
	var squares, wellCells, transitions int
	var holedRows uint32
	left, leftSolid := wall, wall
	var leftOpen uint32 // the cells over the left column that have their own left side closed
	for _, column := range &g.Cols {
		height := bits.Len32(column)
		solid := uint32(1)<<height - 1 // the column as it would be with no hole
		squares += height * height
		holedRows |= column ^ solid
		wellCells += bits.OnesCount32(leftOpen & solid)
		transitions += bits.OnesCount32(left ^ column)
		leftOpen = leftSolid &^ solid
		left, leftSolid = column, solid
	}
	wellCells += bits.OnesCount32(leftOpen & wall)
	transitions += bits.OnesCount32(left ^ wall)

	points := squares / squaresPerPoint
	points += holedRowPoints * bits.OnesCount32(holedRows)
	points += wellCellPoints * wellCells
	points += transitionPoints * transitions
	return min(points/pointsPerLevel, levelCount-1)
}

// levelByRisk counts down from the top level, which is a safety of 0: certain death.
func levelByRisk(safety int32) int {
	const levelsPerRisk = 2
	level := levelCount - 1 - int(safety)/(network.RiskScale/levelsPerRisk)
	return min(max(level, 0), levelCount-1)
}

// towerCell returns the cell of a board of that level in a thorough cloud.
func towerCell(g *kernel.Game, level int) int {
	const leastEmptyRows = 4 // beside a tower
	emptyRows := (board.Width*int(g.Stack) - int(g.Area)) / board.Width
	if emptyRows < leastEmptyRows {
		return level
	}
	band := min(emptyRows-leastEmptyRows, towerBands-1)
	return levelCount + (band*levelCount+level)/2
}
