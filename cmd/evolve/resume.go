package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/run"
	"stackwright/internal/study"
	"stackwright/internal/words"
)

func resumeCommand() *cobra.Command {
	var given commandLine
	cmd := &cobra.Command{
		Use:   "resume DIR [-- COMMAND]",
		Short: "Go on with a run that was stopped, or extend a finished one",
		Long: "Go on with a run that was stopped, or extend a finished one. The result is that of an unbroken run.\n" +
			"New limits replace all the old ones; --time counts from now. " +
			"A run of your own game needs its command again.",
		Args: given.args(cobra.ExactArgs(1)),
		RunE: given.resume,
	}
	given.addFlags(cmd.Flags())
	// A user may repeat the flags that began the run, but they can change nothing, so the help leaves them out.
	cli.Hide(cmd.Flags(), given.InputKeys().Names()...)
	cli.Hide(cmd.Flags(), given.TrainingKeys().Names()...)
	cmd.Flags().Lookup("on-failure").Hidden = false // a run that a failed game stopped may go on past it
	return cmd
}

func (c *commandLine) resume(cmd *cobra.Command, args []string) error {
	r, err := run.Open(args[0])
	if err != nil {
		return err
	}
	defer r.Close()
	hasWork, err := study.Resume(r, c.Config, cli.Note)
	if err != nil {
		return err
	}
	ctx := cli.Interruptible(cmd.Context())
	setup := c.setup(c.Machine)
	if !hasWork {
		return restore(ctx, cmd, setup, r)
	}
	machines, err := setup.Open(ctx)
	if err != nil {
		return err
	}
	defer machines.Close()
	return tune(ctx, cmd, machines, r)
}

// restore mends the files of a run that is finished, and says what it did.
func restore(ctx context.Context, cmd *cobra.Command, setup study.Setup, r *run.Run) error {
	machines, err := setup.OpenLocal()
	if err != nil {
		return err
	}
	defer machines.Close()
	restored, err := machines.Restore(ctx, r)
	if err != nil {
		return err
	}
	outcome := "nothing was changed"
	if len(restored.Files) > 0 {
		outcome = strings.Join(restored.Files, " and ") + " had to be restored from the checkpoint"
	}
	if restored.Report {
		outcome += ", but for drawing " + run.ReportFile + " again"
	}
	cli.Print(cmd, "The run in %s is finished, at generation %d, and %s. "+
		"To extend it, give a further limit, such as --time 1h.", words.Plain(r.Dir()), r.Generation(), outcome)
	game := r.Trainer.About().Game
	cli.Print(cmd, "Champion, in the final test: %s.", game.Describe(r.Final))
	printComparisons(cmd, game, r.Beside)
	return nil
}
