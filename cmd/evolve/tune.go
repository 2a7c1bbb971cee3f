package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/run"
	"stackwright/internal/study"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/weights"
)

// tune takes a run to its end, and says what it is doing and how it went.
func tune(ctx context.Context, cmd *cobra.Command, machines *study.Machines, r *run.Run) error {
	about := r.Trainer.About()
	firstDir := r.Dir()
	cli.Note("Tuning %s from generation %d.", describeTraining(about), r.Generation())
	cli.Note("Run folder: %s. %s.", words.Plain(firstDir), machines.Description)

	result, err := machines.Tune(ctx, r)
	noteMove(r, firstDir)
	if err != nil {
		return explainStop(cmd, r, machines, err)
	}
	progress := r.Trainer.Progress()
	cli.Print(cmd, "Stopped because %s: %s %s, %s %s.", r.Stopped.Explain(),
		words.Int(r.Generation()), english.PluralWord(r.Generation(), "generation", ""),
		words.Int(progress.Work), about.Game.Work)
	if failures := progress.Failures.Describe(progress.Work); failures != "" {
		cli.Print(cmd, "%s", failures)
	}
	if r.KeptTest {
		cli.Print(cmd, "There was no room for another generation or a larger test, so the last test stands: %s.",
			about.Game.Describe(result.Score))
		printComparisons(cmd, about.Game, result.Beside)
		printFiles(cmd, r)
		return nil
	}
	printTest(cmd, r, result)
	printComparisons(cmd, about.Game, result.Beside)
	printFiles(cmd, r)
	finished := train.Finished{
		Result: result,
		Dir:    shownDir(r),
		Evolve: cli.Program("evolve"),
		Play:   cli.Program("play"),
	}
	cli.Print(cmd, "%s", about.NextStep(finished))
	return nil
}

func describeTraining(about train.About) string {
	return fmt.Sprintf("%s for %s (%s, %s, seed %d)",
		about.Subject, about.Game.Name, about.Method, about.Detail, about.Seed)
}

func printTest(cmd *cobra.Command, r *run.Run, result train.Result) {
	game := r.Trainer.About().Game
	if height := r.Trainer.Progress().ValidatedOn; height < game.Height {
		cli.Print(cmd, "It was tuned on %d rows, the tallest board on which this run had come to rank its candidates. "+
			"A longer run may go higher.", height)
	}
	cli.Print(cmd, "Champion, in the final test (%s more %s): %s.",
		words.Int(result.Work), game.Work, game.Describe(result.Score))
	proof := result.Proof
	switch {
	case proof == nil:
	case proof.AlwaysWins && !result.Score.Proved:
		cli.Print(cmd, "It cannot always win within the cap of %d pieces. "+
			"With no cap it would take at most %d, and %s on average.",
			game.Rules.Cap(), proof.Worst(), proof.Mean().FloatString(4))
	default:
		cli.Print(cmd, "It is %v.", proof)
	}
}

func printComparisons(cmd *cobra.Command, game train.Game, beside train.Comparisons) {
	for _, c := range beside.All() {
		cli.Print(cmd, "%s: %s.", c.Label(), c.Describe(game))
	}
}

func printFiles(cmd *cobra.Command, r *run.Run) {
	dir := shownDir(r)
	cli.Print(cmd, "Weights: %s", filepath.Join(dir, weights.RunFile))
	if r.HasReport() {
		cli.Print(cmd, "Report:  %s", filepath.Join(dir, run.ReportFile))
		return
	}
	cli.Print(cmd, "The report could not be written. Once that is mended: %s report %s",
		cli.Program("evolve"), words.Argument(dir))
}

// movedFolder stands for the path of a run's folder, once that is not known.
const movedFolder = "NEW_FOLDER"

// shownDir returns a run's folder, as messages name it.
func shownDir(r *run.Run) string {
	if r.Astray() {
		return movedFolder
	}
	return r.Dir()
}

// noteMove says so if a run's files are no longer in the folder where it began.
func noteMove(r *run.Run, began string) {
	// This is asked first: a folder is deleted after its files, so one that is gone by now cannot pass for moved.
	astray := r.Astray()
	switch {
	case r.Deleted(): // that fails the run, and explainStop says why
	case astray:
		cli.Note("warning: the run's folder was moved from %s during the run, with its files. %s stands for it below.",
			words.Plain(began), movedFolder)
	case r.Dir() != began:
		cli.Note("note: the run's folder was renamed to %s during the run.", words.Plain(r.Dir()))
	}
}
