package own

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// ErrNoGame refuses to go on without the game.
var ErrNoGame = errors.New("this run tunes your own game, whose command is never stored: " +
	"give it after --, as in: -- python3 game.py")

const unit = "mean score"

// Game returns all that we know of a user's own game.
func (s Scoring) Game() train.Game {
	name := "your own game"
	if s.Minimize {
		name += ", where lower is better"
	}
	return train.Game{
		Name:          name,
		Work:          "games",
		WorkAxis:      "games played",
		DefaultBudget: 10_000,
		Unit:          unit,
		FitnessUnit:   unit,
		LowerIsBetter: s.Minimize,
		Minimize:      s.Minimize,
		Describe:      describe,
		Fitness:       func(score *weights.Score) float64 { return s.turn(score.Mean) },
		CommandEnding: " -- COMMAND",
		CheckCommand: func(given bool) error {
			if !given {
				return ErrNoGame
			}
			return nil
		},
	}
}

// Summary returns the mean of some fitnesses as a score of the game. It counts failed games, and leaves them out.
func (s Scoring) Summary(fitnesses []float64) *weights.Score {
	scored := slices.DeleteFunc(slices.Clone(fitnesses), math.IsNaN)
	failed := int64(len(fitnesses) - len(scored))
	if len(scored) == 0 {
		return &weights.Score{Floor: true, Failed: failed}
	}
	figure := search.MeanAndError(scored)
	return &weights.Score{Mean: s.turn(figure.Mean), Stderr: figure.Stderr, Games: int64(len(scored)), Failed: failed}
}

func describe(s *weights.Score) string {
	leftOut := ""
	if s.Failed > 0 {
		leftOut = fmt.Sprintf("; it leaves out %s more that failed", words.Int(s.Failed))
	}
	switch {
	case s.Floor && s.Failed > 0:
		return "no figure: every game failed"
	case s.Floor:
		return "no figure: too little was played"
	case s.Games == 1:
		return fmt.Sprintf("%s %s (1 game, so no error can be given%s)", words.Figure(s.Mean), unit, leftOut)
	}
	return fmt.Sprintf("%s %s (%s games%s)", words.PlusMinus(s.Mean, s.Stderr), unit, words.Int(s.Games), leftOut)
}

// nextStep suggests a bake if the result is a policy of ours, and otherwise an export of its numbers.
func (s *State) nextStep(f train.Finished) string {
	dir := words.Argument(f.Dir)
	export := fmt.Sprintf("%s export --weights %s --format python", f.Evolve, dir)
	if best := s.Best(); best == nil || best.Base == nil || best.Applied().Check() != nil {
		return "Next, write them for your game:\n  " + export
	}
	return fmt.Sprintf("Next, bake them for your game, adding any rule flags that its library was baked with:\n"+
		"  %s bake --library --weights %s -o bot.js\n"+
		"Or, if it has a bot of its own, write the numbers:\n  %s", f.Play, dir, export)
}
