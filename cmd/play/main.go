// Command play is the bot for the judge's game, and the tools around a policy:
// baking, grading, proving, scoring and watching it, and playing it against others.
package main

import (
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"stackwright/internal/cli"
	"stackwright/internal/judge"
)

// botFlags are those of play with no command, which is the judge's bot.
type botFlags struct {
	weights      cli.Weights
	orientations string
}

func main() {
	var f botFlags
	root := &cobra.Command{
		Use:   "play",
		Short: "Play the judge's game on stdin and stdout; bake, grade, prove, score and duel bots",
		Long: "With no command, play is the bot for BOJ 18060: " +
			"it reads a piece's letter, answers \"r x\", and exits on W.",
		RunE: f.run,
	}
	f.weights.Add(root.Flags())
	addOrientations(root.Flags(), &f.orientations)
	root.AddCommand(
		weightsCommand(), bakeCommand(), gradeCommand(), validatorCommand(), proveCommand(),
		evalCommand(), compareCommand(), ablateCommand(), explainCommand(), watchCommand(), benchCommand(),
		tbpCommand(), duelCommand(),
	)
	cli.Main(root)
}

func (f *botFlags) run(cmd *cobra.Command, _ []string) error {
	orientations, err := judge.LoadOrientations(f.orientations)
	if err != nil {
		return err
	}
	found, err := f.weights.Read(nil)
	if err != nil {
		return err
	}
	player, err := found.Player()
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		cli.Note("Type a piece (I J L O S T Z), or W to end. For the other commands: play --help")
	}
	return judge.Serve(os.Stdin, cmd.OutOrStdout(), player, orientations)
}

// addOrientations adds the flag that names a file for judge.LoadOrientations.
func addOrientations(flags *pflag.FlagSet, path *string) {
	flags.StringVar(path, "orientations", "", "a file that draws the pieces at r = 0, if the judge's differ from ours")
}

// newTable returns a writer that lines up cells which end in a tab. Its columns are at least that wide.
func newTable(out io.Writer, leastWidth int) *tabwriter.Writer {
	return tabwriter.NewWriter(out, leastWidth, 0, 1, ' ', 0)
}
