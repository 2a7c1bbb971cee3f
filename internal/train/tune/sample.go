package tune

import (
	"math"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim"
	"stackwright/tuner/search"
)

// sample is a policy's score under some rules. It is a search.Sample.
type sample struct {
	rules board.Rules
	score sim.Score
	merit search.Figure
}

func newSample(rules board.Rules, score sim.Score) sample {
	return sample{rules: rules, score: score, merit: meritOf(rules, score)}
}

func (s sample) merge(later sample) sample { return newSample(s.rules, s.score.Pool(later.score)) }

func (s sample) Merit() float64 { return s.merit.Mean }

func (s sample) fitness() search.Figure {
	return search.Figure{Mean: s.score.Fitness(s.rules), Stderr: s.score.Stderr}
}

// meritOf returns what candidates are ranked by. It is a logarithm for lines and points, whose noise grows with them.
func meritOf(rules board.Rules, s sim.Score) search.Figure {
	if objective.Of(rules.Objective).IsRace() {
		return search.Figure{Mean: s.Fitness(rules), Stderr: s.Stderr}
	}
	// A little is added, so that 0 has a logarithm.
	// Among candidates that earn nothing, the one that lasts longest leads.
	const little = 1e-3
	earned := s.Mean + little
	if !s.Estimate {
		earned += little * gameLength(s)
	}
	return search.Figure{Mean: math.Log(earned), Stderr: s.Stderr / earned}
}

// gameLength returns the pieces in an average game.
func gameLength(s sim.Score) float64 {
	if s.Estimate { // which is of lines; the last pieces of a game clear none
		const piecesPerLine, lastStack = 2.5, 20
		return piecesPerLine*s.Mean + lastStack
	}
	return float64(s.Pieces) / float64(s.Games)
}
