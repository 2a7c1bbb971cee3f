package main

import (
	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/config"
	"stackwright/internal/study"
)

func tuneCommand() *cobra.Command {
	var given commandLine
	cmd := &cobra.Command{
		Use:   "evolve [flags] [-- COMMAND]",
		Short: "Tune the weights of a Tetris bot",
		Long: "Tune the weights of a Tetris bot. With no flags, this makes a short run for the judge's game.\n" +
			"A run stops at the first limit that it reaches, and \"evolve resume\" takes it further.\n\n" +
			"With --params and a command, it tunes your own game. That reads {\"weights\": {...}, \"seed\": N},\n" +
			"a line at a time, and answers each with a line that holds one number; higher is better.",
		Example: "  evolve\n" +
			"  evolve --objective survival --features dt --height 10 --randomizer uniform --time 5m\n" +
			"  evolve --params a,b,c --budget 5000 -- python3 game.py",
		Args: given.args(cli.NoCommand),
		RunE: given.start,
	}
	cmd.Flags().SortFlags = false
	given.addFlags(cmd.Flags())
	return cmd
}

func criticCommand() *cobra.Command {
	given := commandLine{Config: config.Config{Command: config.Critic}}
	const purpose = "a small network that picks among the four best moves of some weights, to survive far longer"
	cmd := &cobra.Command{
		Use:   "critic --from W",
		Short: "Train " + purpose,
		Long: "Train a critic: " + purpose + ".\n" +
			"It is for one height, with no preview, hold or garbage. " +
			"It is a run like any other: \"evolve resume\" takes it further.",
		Example: "  evolve critic --from survivor10 --time 5m",
		Args:    cobra.NoArgs,
		RunE:    given.start,
	}
	cmd.Flags().SortFlags = false
	given.addFlags(cmd.Flags())
	cli.Hide(cmd.Flags(), "game-timeout")
	return cmd
}

// start makes a new run. Its folder is made last, so that a mistake leaves nothing behind.
func (c *commandLine) start(cmd *cobra.Command, _ []string) error {
	settings, err := c.WithFile()
	if err != nil {
		return adviseOnConfig(err)
	}
	training, err := study.NewTraining(settings, cli.Note)
	if err != nil {
		return err
	}
	ctx := cli.Interruptible(cmd.Context())
	machines, err := c.setup(settings.Machine).Open(ctx)
	if err != nil {
		return err
	}
	defer machines.Close()
	r, err := training.Create(settings.Out)
	if err != nil {
		return err
	}
	defer r.Close()
	return tune(ctx, cmd, machines, r)
}
