package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/inspect/picture"
	"stackwright/internal/inspect/watch"
	"stackwright/internal/train"
)

// offScreenPieces is the default cap on a game that is filmed, or that nobody sees.
const offScreenPieces = 200

type watchFlags struct {
	weights cli.Weights
	rules   cli.Rules
	beam    cli.Beam
	seed    uint64
	speed   float64
	gif     string
}

func watchCommand() *cobra.Command {
	var f watchFlags
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Watch a game in the terminal, or save it as a GIF",
		Long: "Watch a game. Space pauses, n steps, + and - change the speed, q quits.\n" +
			"Without a terminal it plays 200 pieces, or --max-pieces, and prints the last board.",
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	flags := cmd.Flags()
	f.weights.Add(flags)
	f.rules.Add(flags, board.Survival)
	f.beam.Add(flags)
	cli.Seed(flags, &f.seed)
	flags.Float64Var(&f.speed, "speed", 8, "frames a second")
	flags.StringVar(&f.gif, "gif", "", fmt.Sprintf("save the game, up to %d frames, to this file", picture.FilmFrames))
	return cmd
}

func (f *watchFlags) run(cmd *cobra.Command, _ []string) error {
	if err := watch.CheckSpeed(f.speed); err != nil {
		return err
	}
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	player, err := f.beam.Apply(found.Policy).Player()
	if err != nil {
		return err
	}
	rules, err := f.rules.For(found.Policy)
	if err != nil {
		return err
	}
	gifFile := cli.Output{Path: f.gif, Format: "gif", Inputs: []string{found.Path}}
	if err := gifFile.Check(); err != nil {
		return err
	}
	if rules.MaxPieces == 0 && (f.gif != "" || !isOnScreen()) {
		rules.MaxPieces = offScreenPieces
	}
	game, err := watch.NewGame(rules, player, train.Evaluation.Seed(f.seed))
	if err != nil {
		return err
	}
	if f.gif == "" {
		return f.play(cmd, game, nil)
	}
	var film picture.Film
	if err := f.play(cmd, game, &film); err != nil {
		return err
	}
	animation, err := film.GIF(f.speed)
	if err != nil {
		return err
	}
	return gifFile.Write(cmd, animation)
}

// play plays the game, and prints its summary however that ends. The film may be nil.
func (f *watchFlags) play(cmd *cobra.Command, game *watch.Game, film *picture.Film) (err error) {
	ctx := cli.Interruptible(cmd.Context())
	if isOnScreen() {
		err = game.Show(ctx, os.Stdin, os.Stdout, f.speed, film)
	} else {
		err = game.Replay(ctx, cmd.OutOrStdout(), film)
	}
	cli.Print(cmd, "%s", game.Summary())
	return err
}

func isOnScreen() bool { return term.IsTerminal(int(os.Stdout.Fd())) }
