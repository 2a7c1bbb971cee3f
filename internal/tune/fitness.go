package tune

import (
	"math"

	"stackwright/board"
	"stackwright/sim"
)

// lossCharge is what any chance of losing the judge's game costs, in pieces.
const lossCharge = 2

// Fitness turns a score into the figure to maximise. For the judge it is minus
// the mean pieces, less a charge for a worst case over 6 and a far greater one
// for any loss. Otherwise it is the score's mean.
func Fitness(rules board.Rules, s sim.Score) float64 {
	if rules.Objective != board.Judge {
		return s.Mean
	}
	cost := s.Mean
	if rules.Randomizer == board.Bag {
		cost += 0.01*float64(max(0, s.Longest-6)) + 0.04*float64(max(0, s.Longest-7))
	}
	if s.Lost > 0 {
		cost += lossCharge + 100*float64(s.Lost)/float64(s.Games)
	}
	return -cost
}

// merit returns what candidates are ranked by, and its standard error. It is a
// logarithm for lines and points, whose noise grows with them; there, among
// candidates that score nothing, the one that lasts longest leads.
func merit(rules board.Rules, s sim.Score) (value, stderr float64) {
	if rules.Objective == board.Judge {
		return Fitness(rules, s), s.Stderr
	}
	figure := s.Mean + 1e-3
	if !s.Estimate {
		figure += 1e-3 * gameLength(s)
	}
	return math.Log(figure), s.Stderr / figure
}

// gameLength returns the pieces in an average game.
func gameLength(s sim.Score) float64 {
	if s.Estimate {
		const piecesPerLine, lastStack = 2.5, 20
		return piecesPerLine*s.Mean + lastStack
	}
	return float64(s.Pieces) / float64(s.Games)
}
