package sim

import (
	"math"
	"slices"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/weights"
)

// As in cloud.go, a product that feeds a sum is converted to float64, so that every machine gives the same bits.

// Score is how well a player plays, over many games.
type Score struct {
	// Mean is the objective's figure a game, and Stderr its standard error.
	// Stderr is 0 where it is unknown, as after a single game.
	Mean, Stderr float64
	// Estimate says that Mean comes from splitting and not from whole games.
	Estimate bool
	// Floor says that Mean is only a rough lower bound: splitting met too few deaths, games that the
	// rules leave endless were cut short, or the measurement was stopped before enough games had ended.
	Floor bool
	// Height, if not 0, is that of the shorter board that a Floor was measured on.
	Height int
	// Lopsided says that a few of an estimate's clouds carried most of its deaths. Stderr has
	// then been widened. Only an estimate by other Levels than ByHeight is examined for this.
	Lopsided bool
	// Partial says that the context ended before the measurement did.
	Partial bool
	Pieces  int64 // every piece simulated
	// Of whole games: how many, how many hit the cap on pieces, how many ended
	// without a row under the judge's objective, and the most pieces in one.
	Games, Capped, Lost, Longest int64
	// TetrisShare is the share of lines that were cleared four at once, where rows earn points.
	TetrisShare float64
	// Danger says how near the stacks came to the top, where attack is earned. Each turn of each game adds 1 if
	// its stack reaches the top row, 1/2 if it reaches the next, and so on.
	Danger float64

	plan    Plan     // that of the first parts
	parts   []Result // independent of each other
	samples int64    // how many independent figures Stderr was found from
}

// newScore returns the score of one player's results.
func newScore(plan Plan, parts []Result) Score {
	s := measurers[plan.Method].score(plan, parts)
	s.plan = plan
	s.parts = parts
	return s
}

// partialScore is newScore for jobs that were stopped early.
func partialScore(plan Plan, rules board.Rules, parts []Result) Score {
	nothingYet := func(r Result) bool {
		figures, games := r.Ratio()
		return figures == 0 && games == 0
	}
	s := newScore(plan, slices.DeleteFunc(slices.Clone(parts), nothingYet))
	s.Partial = true
	s.Pieces = PiecesOf(parts)
	if m, ok := measurers[plan.Method].(biasedIfStopped); ok {
		m.allowForUnfinished(&s, rules, parts)
	}
	return s
}

// Pool returns the score of both measurements together. They must be of the
// same player, rules and method, on different seeds.
func (s Score) Pool(other Score) Score {
	if s.plan.Method == "" { // nothing has been measured yet
		return other
	}
	return newScore(s.plan, slices.Concat(s.parts, other.parts))
}

// residuals returns how far each part pulls the mean, which is a ratio of two sums. They add up to 0.
func residuals(parts []Result, mean float64) []float64 {
	allGames := 0.0
	for _, part := range parts {
		_, games := part.Ratio()
		allGames += games
	}
	pulls := make([]float64, len(parts))
	for i, part := range parts {
		figures, games := part.Ratio()
		// A part with exactly the mean is left at 0, which the product might miss by its rounding.
		if allGames > 0 && figures/games != mean {
			pulls[i] = (figures - float64(mean*games)) / allGames
		}
	}
	return pulls
}

// standardError returns that of a mean whose independent parts have those residuals.
func standardError(residuals []float64) float64 {
	n := float64(len(residuals))
	if n < 2 {
		return 0
	}
	squares := 0.0
	for _, r := range residuals {
		squares += float64(r * r)
	}
	return math.Sqrt(squares * n / (n - 1))
}

// Rough is as for weights.Score. So are whole games that were stopped when only a few had ended.
func (s Score) Rough() bool {
	fewEnded := s.Partial && (s.Stderr > s.Mean/3 || s.Games == 1)
	return fewEnded || s.Summary(board.Rules{}).Rough()
}

// Fitness returns the figure that tuning maximises under the rules' objective.
func (s Score) Fitness(rules board.Rules) float64 {
	return objective.Of(rules.Objective).Fitness(s.totals(), rules.Randomizer == board.Bag)
}

func (s Score) totals() objective.Totals {
	return objective.Totals{Mean: s.Mean, Games: s.Games, Capped: s.Capped, Lost: s.Lost, Longest: s.Longest}
}

// Summary returns the score as a weight file keeps it.
func (s Score) Summary(rules board.Rules) *weights.Score {
	summary := &weights.Score{
		Mean:     s.Mean,
		Stderr:   s.Stderr,
		Games:    s.Games,
		Capped:   s.Capped,
		Lost:     s.Lost,
		Estimate: s.Estimate,
		Floor:    s.Floor,
		Height:   s.Height,
		Lopsided: s.Lopsided,
	}
	if objective.Of(rules.Objective).IsRace() {
		summary.Worst = int(s.Longest)
	}
	if objective.Of(rules.Objective).TakesPoints() {
		summary.TetrisShare = &s.TetrisShare
	}
	return summary
}
