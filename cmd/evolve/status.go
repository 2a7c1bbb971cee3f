package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/run/sweep"
	"stackwright/internal/study"
	"stackwright/internal/words"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status DIR",
		Short: "Say how a run or a sweep is going, without disturbing it",
		Args:  cobra.ExactArgs(1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := args[0]
		if sweep.Exists(dir) {
			return showSweepStatus(cmd, dir, *asJSON)
		}
		status, err := study.ReadStatus(dir)
		if err != nil {
			return err
		}
		if *asJSON {
			return cli.PrintJSON(cmd, status)
		}
		printStatus(cmd, status)
		return nil
	}
	return cmd
}

func showSweepStatus(cmd *cobra.Command, dir string, asJSON bool) error {
	status, err := study.ReadSweepStatus(dir)
	if err != nil {
		return err
	}
	if asJSON {
		return cli.PrintJSON(cmd, status)
	}
	cli.Print(cmd, "A sweep of %d runs, of which %d have begun.", status.Planned, len(status.Runs))
	for _, begun := range status.Runs {
		cli.Print(cmd, "%s", headline(begun))
	}
	for _, leftOut := range status.LeftOut {
		cli.Print(cmd, "%s", leftOut)
	}
	return nil
}

func headline(s study.Status) string {
	var state string
	switch s.State {
	case study.Finished:
		state = "finished, because " + s.Reason.Explain()
	case study.Stopped:
		state = "not running, and not finished"
	case study.Testing:
		state = "running its final test"
	case study.Tuning:
		state = "running"
	}
	return fmt.Sprintf("%s: %s, at generation %s", words.Plain(s.Folder), state, words.Int(s.Generation))
}

func printStatus(cmd *cobra.Command, s study.Status) {
	row := func(label, format string, args ...any) {
		cli.Print(cmd, "  %-11s%s", label, fmt.Sprintf(format, args...))
	}
	game := s.About.Game
	cli.Print(cmd, "%s", headline(s))
	row("tuning", "%s", describeTraining(s.About))
	if s.Height > 0 {
		row("trains on", "%d rows", s.Height)
	}
	if s.Champion != nil {
		row("champion", "%s", describeChampion(s.Champion))
		row("last gain", "generation %s, %s ago", words.Int(s.LastGain), words.Int(s.Generation-s.LastGain))
	}
	if s.Test != nil {
		row("final test", "%s, at generation %s", game.Describe(s.Test), words.Int(s.TestGeneration))
	}
	if c := s.Start; c != nil {
		row("start", "%s", c.Describe(game))
	}
	if c := s.Shipped; c != nil {
		row("shipped", "%s: %s", c.Name, c.Describe(game))
	}
	if failures := s.Failures.Describe(s.Work); failures != "" {
		row("failures", "%s", failures)
	}
	if s.Rate > 0 {
		row("rate", "%s; %s %s so far", words.Rate(s.Rate, s.Unit), words.Int(s.Work), s.Unit)
	}
	switch {
	case s.Finished:
	case s.SecondsLeft != nil:
		row("time left", "about %v, and the final test", time.Duration(*s.SecondsLeft)*time.Second)
	default:
		row("time left", "not known: it stops by %s", s.Limits.Flags())
	}
	row("saved", "%v ago", time.Since(s.Saved).Round(time.Second))
	if s.State == study.Stopped {
		row("to go on", "%s resume %s%s", cli.Program("evolve"), words.Argument(s.Folder), game.CommandEnding)
	}
	if s.Warning != "" {
		row("warning", "%s", s.Warning)
	}
}

func describeChampion(c *study.Champion) string {
	text := "fitness " + words.PlusMinus(c.Fitness, c.Stderr) + " in validation"
	if c.Height > 0 {
		text += fmt.Sprintf(", on %d rows", c.Height)
	}
	if c.Estimate {
		text += " (estimate)"
	}
	return text
}
