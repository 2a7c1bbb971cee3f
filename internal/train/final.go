package train

import (
	"context"
	"fmt"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/proof"
	"stackwright/sim"
	"stackwright/weights"
)

// TestCost is the work that a champion's final test wants.
type TestCost struct {
	// Least gives a rough figure. Usual is what the test takes if no limit is in its way.
	Least, Usual int64
}

// usualProvableTest leaves room for a proof of the default limit, and for games.
const usualProvableTest = 3 * proof.DefaultLimit

// PolicyTestCost returns the cost of testing a player whose games have about that length, after
// so many pieces of training. The test usually takes a quarter as many, within bounds.
func PolicyTestCost(rules board.Rules, player *weights.Player, length float64, trained int64) TestCost {
	if rules.Provable() {
		const least = 100_000 // a good bot's proof needs a twentieth of that
		return TestCost{Least: least, Usual: usualProvableTest}
	}
	const most = 200_000_000
	least, sound := sim.EvaluationCost(rules, player, length)
	share := min(trained/4, most/sim.MoveCost(rules, player))
	return TestCost{Least: least, Usual: max(share, sound)}
}

// tested is a policy's score, with how it was got.
type tested struct {
	Result
	// played has the games behind the score. It is nil for a proof, and for a score that a file has recorded.
	played   *sim.Score
	recorded bool
}

// testPlayer scores a player on the final test's seeds, within so many pieces. It proves the player if the rules allow,
// and otherwise scores it as "play eval" does. If the context ends first, the result has what is known by then.
func (t PolicyTest) testPlayer(ctx context.Context, player *weights.Player, pieces int64) (tested, error) {
	rules := t.rules()
	var result tested
	if rules.Provable() {
		positions := int(min(pieces, usualProvableTest) / 2) // the other half is for games, if it gives no score
		var err error
		result.Proof, err = proof.ProveWithin(ctx, t.Machines.Local, player, rules.Height, positions)
		if result.Proof == nil {
			return result, err
		}
		result.Work = int64(result.Proof.Positions)
		result.Score = result.Proof.Score(rules)
		if result.Score != nil {
			return result, nil
		}
	}

	const precision = 0.01
	left := pieces - result.Work
	evaluation := sim.Evaluation{
		Rules:     rules,
		Seed:      FinalTest.Seed(t.Seed),
		Pieces:    left,
		Limit:     left,
		Precision: precision,
	}
	score, err := sim.Evaluate(ctx, t.Machines.Games, evaluation, player)
	result.played = &score
	result.Score = score.Summary(rules)
	result.Work += score.Pieces
	if err != nil {
		return result, fmt.Errorf("the final test: %w", err)
	}
	return result, nil
}

// LowFitness returns the low end of the 95% interval of a score's fitness, or nil if the score is too rough for one.
func LowFitness(rules board.Rules, s sim.Score) *float64 {
	interval := s.Interval(rules)
	if interval == nil || s.Rough() {
		return nil
	}
	goal := objective.Of(rules.Objective)
	worst := min(goal.Gain(interval[0]), goal.Gain(interval[1]))
	// A fitness may include penalties, so it is the interval's reach below the mean that carries over.
	margin := goal.Gain(s.Mean) - worst
	return new(s.Fitness(rules) - margin)
}
