package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/inspect/prove"
	"stackwright/internal/progress"
	"stackwright/internal/proof"
	"stackwright/internal/words"
	"stackwright/weights"
)

// proofFlags are those that prove and bake share.
type proofFlags struct {
	weights cli.Weights
	limit   int
}

func (f *proofFlags) add(cmd *cobra.Command) {
	f.weights.Add(cmd.Flags())
	f.limit = proof.DefaultLimit
	cli.Count(cmd.Flags(), &f.limit, "limit", 1, 50_000_000, "the most positions that the proof may visit")
}

func (f *proofFlags) prover() prove.Prover {
	return prove.Prover{Limit: f.limit, Meter: progress.New(os.Stderr)}
}

// checkJudgeGame refuses weights for another way to move, and tells the user of any other rule that the judge lacks.
func checkJudgeGame(policy *weights.Policy) error {
	if policy.Rules == nil || policy.Rules.Variations() == nil {
		return nil
	}
	if moves := policy.Rules.Movement; moves != board.StraightDrop {
		return fmt.Errorf("these weights are for moves %s, but the judge's game has only straight drops. "+
			"To use them there, first take them without their rules: evolve import FILE --skip rules", moves)
	}
	variations := strings.Join(policy.Rules.Variations(), ", ")
	cli.Note("note: these weights are for a game with %s; the judge's game has none of that", variations)
	return nil
}

type proveFlags struct {
	proofFlags
	asJSON bool
}

func proveCommand() *cobra.Command {
	var f proveFlags
	cmd := &cobra.Command{
		Use:   "prove",
		Short: "Play every sequence that the bag allows, and say whether the bot can lose",
		Long:  "Play every sequence that the bag allows. The exit status is 0 only if the bot is proved to win always.",
		Args:  cobra.NoArgs,
		RunE:  f.run,
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	return cmd
}

func (f *proveFlags) run(cmd *cobra.Command, _ []string) error {
	found, player, err := f.weights.Player()
	if err != nil {
		return err
	}
	if err := checkJudgeGame(found.Policy); err != nil {
		return err
	}
	result, err := f.prover().Prove(cli.Interruptible(cmd.Context()), player)
	if result == nil { // after Ctrl-C there is both an error and a result
		return err
	}
	if f.asJSON {
		err = cli.PrintJSON(cmd, result)
	} else {
		cli.Print(cmd, "%s is %v.", words.Plain(found.Name), result)
		err = printProofDetails(cmd, result, cmp.Or(found.Path, found.Name))
	}
	switch {
	case err != nil:
		return err
	case result.AlwaysWins:
		return nil
	case result.Interrupted:
		return cli.Interrupted
	}
	return cli.Exit(1)
}

// printProofDetails prints what follows from the proof of the weights that spec names.
func printProofDetails(cmd *cobra.Command, result *proof.Proof, spec string) error {
	switch {
	case result.AlwaysWins:
		cli.Print(cmd, "The mean is exactly %s, from %s positions.",
			result.Mean().RatString(), words.Int(result.Positions))
		return printChances(cmd, result)
	case result.Losing != "":
		play := cli.Program("play")
		cli.Print(cmd, "Replay it with:\n  %s grade --sequence %s -- %s --weights %s",
			play, result.Losing, play, words.Argument(spec))
	case !result.Interrupted:
		cli.Print(cmd, "A greater --limit may settle it.")
	}
	return nil
}

// printChances prints how likely each number of pieces is: as a percentage, and exactly.
func printChances(cmd *cobra.Command, result *proof.Proof) error {
	cli.Print(cmd, "pieces  chance")
	table := newTable(cmd.OutOrStdout(), 19)
	for pieces, chance := range result.Chance {
		share, _ := chance.Float64()
		if share > 0 {
			fmt.Fprintf(table, "%6d  %.4g%%\t%s\n", pieces, 100*share, chance.RatString())
		}
	}
	return table.Flush()
}
