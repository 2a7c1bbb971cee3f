package main

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"stackwright/internal/cli"
	"stackwright/internal/convert"
	"stackwright/internal/versus"
	"stackwright/internal/versus/tbp"
	"stackwright/weights"
)

type tbpFlags struct {
	weights string
	beam    int
}

func tbpCommand() *cobra.Command {
	var f tbpFlags
	cmd := &cobra.Command{
		Use:   "tbp",
		Short: "Be a versus bot that speaks the Tetris Bot Protocol on stdin and stdout",
		Args:  cobra.NoArgs,
		RunE:  f.run,
	}
	cmd.Flags().StringVar(&f.weights, "weights", "versus",
		"`W` is a weight file, a run folder, a name in ./weights/, or a shipped name")
	addVersusBeam(cmd.Flags(), &f.beam)
	return cmd
}

func (f *tbpFlags) run(cmd *cobra.Command, _ []string) error {
	runtime.GOMAXPROCS(1) // the garbage collector too must leave the other cores to the game and the opponent
	_, player, err := findPlayer(f.weights)
	if err != nil {
		return err
	}
	bot, err := versus.NewBot(player, weights.Beam(f.beam))
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		cli.Note(`This command is for a frontend, which sends a JSON message a line. {"type":"quit"} ends it.`)
	}
	return tbp.Serve(os.Stdin, cmd.OutOrStdout(), bot, cmd.Root().Version)
}

// findPlayer loads weights, says which they are, and returns them ready to play.
func findPlayer(spec string) (convert.Found, *weights.Player, error) {
	found, err := convert.Find(spec, convert.Options{})
	if err != nil {
		return found, nil, err
	}
	cli.NoteWeights(found)
	player, err := found.Player()
	return found, player, err
}

// addVersusBeam adds the --beam flag of our versus bot, which does not use the beam that its weights were tuned with.
func addVersusBeam(flags *pflag.FlagSet, beam *int) {
	*beam = int(versus.DefaultBeam)
	cli.Count(flags, beam, "beam", 1, int(weights.MaxBeam),
		"sequences that a search keeps after each piece of the preview")
}
