package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/convert"
	"stackwright/internal/words"
)

func weightsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "weights",
		Short: "List the weights on offer, with their rules and scores, and say which suit which game",
		Args:  cobra.NoArgs,
		RunE:  listWeights,
	}
}

func listWeights(cmd *cobra.Command, _ []string) error {
	table := newTable(cmd.OutOrStdout(), 15)
	for _, name := range convert.Names() {
		found, err := convert.Find(name, convert.Options{})
		if err != nil {
			cli.Note("warning: %v", err)
			continue
		}
		about := "no score recorded"
		if found.Rules != nil && found.Score != nil {
			about = found.Rules.String() + ": " + found.Score.Describe(*found.Rules)
		}
		fmt.Fprintf(table, "%s\t%s\n", words.Plain(name), about)
		if found.Origin != "" {
			fmt.Fprintf(table, "\t%s\n", words.Plain(found.Origin))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	return printAdvice(cmd.OutOrStdout())
}

// advice says which shipped weights suit which game.
var advice = []struct{ game, weights string }{
	{"the judge, who wants one row cleared soon", "judge"},
	{"surviving on 20 rows, with pieces from a bag", "survivor-bag, or the stronger and slower critic-bag"},
	{"surviving on 20 rows, with uniform pieces", "survivor20, or the stronger and slower critic20"},
	{"surviving on 10 rows", "survivor10, or the stronger and slower critic10"},
	{"points, with pieces from a bag", "contest"},
	{"points, with a bag, a preview and hold", "modern"},
	{"points, with no bag, or with --top-out spawn", "contest-uniform"},
	{"points on the NES at level 19, with its preview", "nes19"},
	{"versus play, with spins and garbage", "versus"},
	{"another real game, in which pieces fall", "dt20, with the placements that it can reach; then tune it there"},
}

func printAdvice(out io.Writer) error {
	fmt.Fprint(out, "\nWhich weights suit which game:\n")
	table := newTable(out, 0)
	for _, row := range advice {
		fmt.Fprintf(table, "  %s\t %s\n", row.game, row.weights)
	}
	return table.Flush()
}
