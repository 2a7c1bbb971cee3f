package main

import (
	"os"
	"sync"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/inspect/explain"
)

type explainFlags struct {
	weights cli.Weights
	rules   cli.Rules
	beam    cli.Beam
	top     int
	asJSON  bool
}

func explainCommand() *cobra.Command {
	const mostMoves = 1000 // more than any position has
	f := explainFlags{top: 3}
	cmd := &cobra.Command{
		Use:   "explain",
		Short: "Show how a policy rates the moves in each position on stdin",
		Long: "Show how a policy rates the moves in each position on stdin.\n" +
			`A position may also give "next", the letters of a preview; "held", which is "-" for an empty hold; ` +
			`"bag", the letters left in the bag; and "combo" and "back_to_back", which add to a move's attack.`,
		Example: `  echo '{"height": 20, "board": ["####..####"], "piece": "O"}' | play explain --weights bcts`,
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	flags := cmd.Flags()
	f.weights.Add(flags)
	f.rules.Add(flags, board.Survival)
	f.beam.Add(flags)
	flags.BoolVar(&f.asJSON, "json", false, "print a line of JSON for each position, with every move and every feature")
	cli.Count(flags, &f.top, "top", 1, mostMoves, "how many moves to draw")
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, _ []string) error {
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	rules, err := f.rules.For(found.Policy)
	if err != nil {
		return err
	}
	explainer, err := explain.New(f.beam.Apply(found.Policy), rules)
	if err != nil {
		return err
	}
	// What a position shows wins over a file's rules, but not over a flag.
	explainer.LimitPreview = cmd.Flags().Changed("preview")
	explainer.LimitHold = cmd.Flags().Changed("hold")
	noteLess := sync.OnceFunc(func() {
		cli.Note(`note: the rules are %v, but a position lacks "next" or "held", so it is played without`, rules)
	})
	return explain.Positions(os.Stdin, rules.Height, func(position explain.Position) error {
		if explainer.ShowsLess(position) {
			noteLess()
		}
		explanation, err := explainer.Explain(position)
		if err != nil {
			return err
		}
		return f.print(cmd, explanation)
	})
}

func (f *explainFlags) print(cmd *cobra.Command, explanation explain.Explanation) error {
	if f.asJSON {
		return cli.PrintJSON(cmd, explanation)
	}
	top := f.top
	if !cmd.Flags().Changed("top") { // a critic's whole shortlist is then drawn
		top = max(top, len(explanation.Shortlist))
	}
	return explanation.Draw(cmd.OutOrStdout(), top)
}
