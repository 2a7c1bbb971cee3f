package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// defaultPieces is about what a policy's score costs when the user sets no effort.
const defaultPieces = 30e6

// evalFlags are the flags of eval and compare.
type evalFlags struct {
	ruleFlags        cli.Rules
	seed             uint64
	workers          int
	games            int64
	estimate, asJSON bool
	precision        float64

	// Set by measure.
	rules  board.Rules
	kernel string
}

func (f *evalFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	f.ruleFlags.Add(flags, board.Survival)
	cli.Count(flags, &f.games, "games", 1, 1e9, "play this many whole games (default: a few seconds' worth, or an estimate if games are very long)")
	flags.BoolVar(&f.estimate, "estimate", false, "estimate lines a game by splitting")
	flags.Float64Var(&f.precision, "precision", 0.05, "the relative standard error that an estimate must reach")
	cli.Seed(flags, &f.seed)
	cli.Workers(flags, &f.workers, 1)
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.MarkFlagsMutuallyExclusive("games", "estimate")
	cmd.MarkFlagsMutuallyExclusive("games", "precision")
}

// measure scores the players on the same seeds, which no tuning uses.
func (f *evalFlags) measure(cmd *cobra.Command, players ...*weights.Player) (scores []sim.Score, err error) {
	if f.rules, err = f.ruleFlags.Get(); err != nil {
		return nil, err
	}
	f.estimate = f.estimate || cmd.Flags().Changed("precision")
	if f.estimate && (f.rules.Objective != board.Survival || f.rules.MaxPieces > 0) {
		return nil, errors.New("--estimate gives lines a game without a cap: it needs --objective survival, and no --max-pieces")
	}
	local, err := sim.NewLocal(f.workers, "")
	if err != nil {
		return nil, err
	}
	f.kernel = local.Kernel()
	ctx, seed := cmd.Context(), tune.Evaluation.Seed(f.seed)
	plan := sim.GamesPlan(f.rules, seed, f.games)
	if f.games == 0 && !f.estimate {
		var pilots []sim.Score
		if plan, pilots, err = sim.PlanFor(ctx, local, f.rules, seed, defaultPieces, players...); err != nil {
			return nil, err
		}
		defer func() {
			for i := range scores {
				scores[i].Pieces += pilots[i].Pieces
			}
		}()
		f.estimate = plan.Method == sim.Splitting
	}
	if !f.estimate {
		if plan.Method == sim.Orders { // two sets at least, for the error of the seeded continuations
			plan.Parts = max(plan.Parts, 2)
			cli.Note("note: the judge's game is played in whole sets of the first bag's 5,040 orders: %d sets", plan.Parts)
		}
		return sim.Measure(ctx, local, f.rules, plan, players...)
	}
	for _, player := range players {
		score, err := sim.Estimate(ctx, local, f.rules, seed, f.precision, player)
		if err != nil {
			return nil, err
		}
		scores = append(scores, score)
	}
	return scores, nil
}

// scoreJSON is a score as eval prints it.
type scoreJSON struct {
	Name     string      `json:"name"`
	Mean     float64     `json:"mean"`
	Stderr   float64     `json:"stderr"`
	Interval *[2]float64 `json:"interval"` // 95%; null after one game
	Estimate bool        `json:"estimate"`
	Floor    bool        `json:"floor,omitempty"`
	Games    *int64      `json:"games,omitempty"`
	Capped   *int64      `json:"capped,omitempty"`
	Lost     *int64      `json:"lost,omitempty"`
	Worst    int64       `json:"worst,omitempty"`
	Pieces   int64       `json:"pieces"`
	Kernel   string      `json:"kernel"`
	Rules    board.Rules `json:"rules"`
}

func interval(center, margin float64) *[2]float64 {
	if math.IsInf(margin, 0) {
		return nil
	}
	return &[2]float64{center - margin, center + margin}
}

func (f *evalFlags) json(name string, s sim.Score) scoreJSON {
	j := scoreJSON{
		Name: name, Mean: s.Mean, Stderr: s.Stderr, Interval: interval(s.Mean, s.Margin()),
		Estimate: s.Estimate, Floor: s.Floor, Pieces: s.Pieces, Kernel: f.kernel, Rules: f.rules,
	}
	if !s.Estimate {
		j.Games, j.Capped = &s.Games, &s.Capped
	}
	if f.rules.Objective == board.Judge {
		j.Lost, j.Worst = &s.Lost, s.Longest
	}
	return j
}

func evalCommand() *cobra.Command {
	var (
		w cli.Weights
		f evalFlags
	)
	cmd := &cobra.Command{
		Use:     "eval",
		Short:   "Score a policy, with its standard error",
		Example: "  play eval --weights bcts --height 10 --randomizer uniform --games 4000\n  play eval --weights dt20 --estimate",
		Args:    cobra.NoArgs,
	}
	w.Add(cmd.Flags())
	f.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		found, player, err := w.Load()
		if err != nil {
			return err
		}
		scores, err := f.measure(cmd, player)
		if err != nil {
			return err
		}
		if f.asJSON {
			return printJSON(cmd, f.json(found.Name, scores[0]))
		}
		cli.Print(cmd, "%s\n%v; %s pieces simulated, %s kernel; ± is one standard error",
			words.Score(f.rules, scores[0].Summary(f.rules)), f.rules, words.Int(scores[0].Pieces), f.kernel)
		return nil
	}
	return cmd
}
