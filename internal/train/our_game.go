package train

import (
	"errors"
	"fmt"
	"path/filepath"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/words"
	"stackwright/weights"
)

// OurGame describes the game that our simulator plays under some rules.
func OurGame(rules board.Rules) Game {
	goal := objective.Of(rules.Objective)
	fitnessUnit := rules.Unit()
	if goal.IsRace() {
		fitnessUnit = "pieces + penalties"
	}
	return Game{
		Name:          rules.String(),
		Rules:         &rules,
		Height:        rules.Height,
		Work:          "pieces",
		WorkAxis:      "pieces simulated",
		DefaultBudget: goal.DefaultBudget,
		Unit:          rules.Unit(),
		FitnessUnit:   fitnessUnit,
		LowerIsBetter: goal.IsRace(),
		Endless:       goal.Endless,
		Describe:      func(s *weights.Score) string { return s.Describe(rules) },
		Fitness: func(s *weights.Score) float64 {
			totals := objective.Totals{
				Mean: s.Mean, Games: s.Games, Capped: s.Capped, Lost: s.Lost, Longest: int64(s.Worst),
			}
			return goal.Fitness(totals, rules.Randomizer == board.Bag)
		},
		CheckCommand: func(given bool) error {
			if given {
				return errors.New("this run is of our simulator's game, so it takes no command")
			}
			return nil
		},
	}
}

// SuggestComparing is the next step for a policy that cannot be proved: a comparison, unless the final test gave one.
func SuggestComparing(f Finished, rules board.Rules) string {
	dir := words.Argument(f.Dir)
	if height := f.Result.ValidatedOn; height > 0 && height < rules.Height {
		return "Next, set it beside a published controller, on the board that it was tuned on:\n" +
			fmt.Sprintf("  %s compare %s dt20 --height %d", f.Play, dir, height)
	}
	if best := f.Result.Beside.Shipped; best != nil && best.Verdict == Unknown {
		return "Next, give the two more games, to rank them:\n" +
			fmt.Sprintf("  %s compare %s %s", f.Play, dir, best.Name)
	}
	return fmt.Sprintf("Next, watch it play:\n  %s watch --weights %s", f.Play, dir)
}

// SuggestAfterProof is the next step for an objective that can be proved.
// Only a bot that is proved on the judge's own board is fit to submit.
func SuggestAfterProof(f Finished, rules board.Rules) string {
	dir := words.Argument(f.Dir)
	switch {
	case f.Result.Proof != nil && !f.Result.Proof.AlwaysWins:
		return fmt.Sprintf("Do not submit it as it is. Next, tune it further:\n  %s resume %s --time 1m", f.Evolve, dir)
	case f.Result.Score.Proved && rules.Height == board.JudgeHeight:
		bot := words.Argument(filepath.Join(f.Dir, "bot.go"))
		return fmt.Sprintf("Next, bake the bot to submit:\n  %s bake --weights %s -o %s", f.Play, dir, bot)
	}
	return "These are not the judge's own rules. Next, see whether it is safe under those:\n" +
		fmt.Sprintf("  %s prove --weights %s", f.Play, dir)
}
