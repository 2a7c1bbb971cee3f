package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/inspect/scoring"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

type compareFlags struct {
	scoringFlags
	own ownGameFlags
}

func compareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare W W... [flags] [-- COMMAND]",
		Short: "Score several policies on the same seeds, and say whether they differ by more than noise",
		Example: "  play compare bcts dt10 --height 10 --randomizer uniform --games 4000\n" +
			"  play compare mine start.json --games 500 -- python3 game.py",
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,

		ValidArgsFunction: cli.CompleteWeights,
	}
	f.add(cmd)
	f.own.add(cmd)
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, names []string) error {
	if f.own.command != nil {
		return f.runOwnGame(cmd, f.own.beforeCommand(names))
	}
	var policies []*weights.Policy
	for _, name := range names {
		found, err := convert.Find(name, convert.Options{})
		if err != nil {
			return err
		}
		cli.NoteWeights(found)
		noteTunedElsewhere(found)
		policies = append(policies, f.beam.Apply(found.Policy))
	}
	request, err := f.request(cmd, policies...)
	if err != nil {
		return err
	}
	result, err := scoring.Evaluate(cli.Interruptible(cmd.Context()), request, policies...)
	if err != nil {
		return err
	}
	exit := noteStop(result.Stopped)
	comparison := result.Compare(names)
	if f.asJSON {
		err = cli.PrintJSON(cmd, comparison)
	} else {
		err = f.printComparison(cmd, result, comparison)
	}
	if err != nil {
		return err
	}
	return exit
}

func (f *compareFlags) runOwnGame(cmd *cobra.Command, names []string) error {
	contenders, err := f.own.find(names...)
	if err != nil {
		return err
	}
	result, err := f.own.evaluate(cmd, f.given, contenders)
	if err != nil {
		return err
	}
	exit := noteStop(result.Stopped)
	comparison := result.Compare(names)
	if f.asJSON {
		return cmp.Or(cli.PrintJSON(cmd, comparison), exit)
	}

	printSharedGame(cmd, result.Game().Name)
	var scores, verdicts []string
	for i, entry := range comparison.Policies {
		line := result.Describe(i)
		if entry.Mean != nil {
			line += ", " + describeInterval(entry.Interval, words.ScaleOf(*entry.Mean).Figure)
		}
		scores = append(scores, line)
	}
	for _, gap := range comparison.Differences {
		line := verdict(gap)
		if gap.Undecided != "" {
			line += "too little was played."
		}
		verdicts = append(verdicts, line)
	}
	if slices.ContainsFunc(comparison.Policies, func(e scoring.OwnEntry) bool { return e.Failed > 0 }) {
		verdicts = append(verdicts, "A difference in score leaves out each seed on which either game failed.")
	}
	return cmp.Or(printVerdicts(cmd, names, scores, verdicts), exit)
}

func (f *compareFlags) printComparison(
	cmd *cobra.Command, result *scoring.Result, comparison scoring.Comparison,
) error {
	printSharedRules(cmd, result.Rules)
	var names, scores, verdicts []string
	for i, entry := range comparison.Policies {
		line := result.Describe(i)
		if !entry.Floor {
			line += ", " + describeInterval(entry.Interval, words.ScaleOf(entry.Mean).Figure)
		}
		names = append(names, entry.Name)
		scores = append(scores, line)
	}
	for _, gap := range comparison.Differences {
		line := verdict(gap)
		if gap.Undecided != "" {
			line += f.remedy(gap, result.Rules)
		}
		verdicts = append(verdicts, line)
	}
	return printVerdicts(cmd, names, scores, verdicts)
}

// printVerdicts prints each name with its score, and then the verdicts.
func printVerdicts(cmd *cobra.Command, names, scores, verdicts []string) error {
	table := newTable(cmd.OutOrStdout(), 17)
	for i, name := range names {
		fmt.Fprintf(table, "  %s\t%s\n", words.Plain(name), scores[i])
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, line := range verdicts {
		cli.Print(cmd, "%s", line)
	}
	if len(names) > 2 {
		cli.Print(cmd, "The intervals of these verdicts are widened, since the leader was picked from the same games.")
	}
	return nil
}

// verdict says what a gap shows. If that is undecided, its remedy must follow.
func verdict(gap scoring.Gap) string {
	leader := words.Plain(gap.Leader)
	other := words.Plain(gap.Other)
	switch {
	case gap.Undecided != "":
		return fmt.Sprintf("Between %s and %s it is undecided: ", leader, other)
	case gap.MoreThanNoise:
		return fmt.Sprintf("%s beats %s by more than noise: %s.", leader, other, describeGap(gap))
	}
	return fmt.Sprintf("The difference between %s and %s is within noise: %s.", leader, other, describeGap(gap))
}

// describeGap states the figure that the policies were compared by, and its interval.
func describeGap(gap scoring.Gap) string {
	state := func(what string, figure float64, interval *sim.Interval, write func(float64) string) string {
		return fmt.Sprintf("%s is %s, %s", what, write(figure), describeInterval(interval, write))
	}
	percent := func(share float64) string { return words.Figure(100*share) + "%" }
	switch {
	case gap.Ratio != 0:
		threeDigits := func(ratio float64) string { return fmt.Sprintf("%.3g", ratio) }
		return state("the ratio of their lines", gap.Ratio, gap.RatioInterval, threeDigits)
	case gap.Figure == sim.ByLosses:
		return state("the difference in games lost", gap.Difference, gap.Interval, percent)
	case gap.Figure == scoring.ByFailures:
		return state("the difference in games that failed", gap.Difference, gap.Interval, percent)
	}
	return state("the difference", gap.Difference, gap.Interval, words.ScaleOf(gap.Difference).Figure)
}

func describeInterval(interval *sim.Interval, write func(float64) string) string {
	if interval == nil {
		return "too few games for an interval"
	}
	return fmt.Sprintf("95%% interval %s to %s", write(interval[0]), write(interval[1]))
}

// remedy says why a comparison is undecided, and what to run.
func (f *compareFlags) remedy(gap scoring.Gap, rules board.Rules) string {
	cause := "a score is only a rough bound. Let it run to its end:"
	if rules.Endless() {
		cause = "a score is only a rough bound. Let it run to its end; " +
			"if splitting still meets too few deaths, try a lower --height:"
	}
	if gap.Undecided == sim.HiddenByCap {
		cause = "the cap on pieces cut games short, so their means are only floors. Without it:"
		rules.MaxPieces = 0
	}
	flags := config.RuleFlags(rules)
	if beam := f.beam.Flag(); beam != "" {
		flags += " " + beam
	}
	if rules.Endless() {
		flags += " --estimate"
	} else if f.given.Games > 0 {
		flags += fmt.Sprint(" --games ", f.given.Games)
	}
	policies := words.Command([]string{gap.Leader, gap.Other})
	return fmt.Sprintf("%s\n  %s compare %s %s", cause, cli.Program("play"), policies, flags)
}
