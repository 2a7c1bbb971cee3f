package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// gapJSON is the leader's margin over another policy.
type gapJSON struct {
	Leader        string      `json:"leader"`
	Other         string      `json:"other"`
	Difference    float64     `json:"difference"`
	Interval      *[2]float64 `json:"interval"` // 95%
	MoreThanNoise bool        `json:"more_than_noise"`
}

func compareCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:     "compare W W...",
		Short:   "Score several policies on the same seeds, and say whether they differ by more than noise",
		Example: "  play compare bcts dt10 --height 10 --randomizer uniform --games 4000",
		Args:    cobra.MinimumNArgs(2),
	}
	f.add(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		players := make([]*weights.Player, len(names))
		for i, name := range names {
			var err error
			if _, players[i], err = cli.Announce(weights.Find(name, nil)); err != nil {
				return err
			}
		}
		scores, err := f.measure(cmd, players...)
		if err != nil {
			return err
		}
		leader := 0
		for i, s := range scores {
			if tune.Fitness(f.rules, s) > tune.Fitness(f.rules, scores[leader]) {
				leader = i
			}
		}
		var result struct {
			Policies    []scoreJSON `json:"policies"`
			Differences []gapJSON   `json:"differences"`
		}
		for i, s := range scores {
			result.Policies = append(result.Policies, f.json(names[i], s))
			if gap, margin := sim.Difference(scores[leader], s); i != leader {
				result.Differences = append(result.Differences, gapJSON{names[leader], names[i], gap, interval(gap, margin), gap > margin || -gap > margin})
			}
		}
		if f.asJSON {
			return printJSON(cmd, result)
		}
		cli.Print(cmd, "%v; the same seeds for all; ± is one standard error", f.rules)
		for i, s := range scores {
			cli.Print(cmd, "  %-14s %s, %s", words.Plain(names[i]), words.Score(f.rules, s.Summary(f.rules)), describe(result.Policies[i].Interval))
		}
		for _, gap := range result.Differences {
			verdict := "The difference between %s and %s is within noise: %s, %s."
			if gap.MoreThanNoise {
				verdict = "%s beats %s by more than noise: the difference is %s, %s."
			}
			cli.Print(cmd, verdict, words.Plain(gap.Leader), words.Plain(gap.Other), words.Figure(gap.Difference), describe(gap.Interval))
		}
		return nil
	}
	return cmd
}

func describe(interval *[2]float64) string {
	if interval == nil {
		return "too few games for an interval"
	}
	return fmt.Sprintf("95%% interval %s to %s", words.Figure(interval[0]), words.Figure(interval[1]))
}
