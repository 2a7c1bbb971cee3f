// Package study is what the evolve command does, as plain functions: it sets up machines, begins, tunes and
// resumes runs, plays sweeps, and looks at both. It joins the packages run, report and cluster, and knows no flags.
package study

import (
	"stackwright/internal/config"
	"stackwright/internal/run"
	"stackwright/internal/train"
	"stackwright/internal/train/trainers"
	"stackwright/internal/words"
)

// Notes shows the user a line.
type Notes func(format string, args ...any)

func silent(string, ...any) {}

// Training is what a new run begins with.
type Training struct {
	Trainer train.Trainer // before its first generation
	Limits  run.Limits
}

// NewTraining reads the files that a Config names, and checks it. It writes nothing.
func NewTraining(c config.Config, note Notes) (Training, error) {
	trainer, err := trainers.Start(c, trainers.Env{Note: note, ReadRun: run.ReadConfig})
	if err != nil {
		return Training{}, err
	}
	about := trainer.About()
	limits := run.Limits(c.Limits).OrDefault(about)
	if limits != run.Limits(c.Limits) {
		noteLongDefault(about, limits.Budget, note)
	}
	return Training{Trainer: trainer, Limits: limits}, nil
}

// noteLongDefault says what a default budget will cost, if that is minutes. The figure is only a forecast:
// once the run is under way, its progress gives the time that is left.
func noteLongDefault(about train.About, budget int64, note Notes) {
	const plainMovesInAMinute = 60 * 7_000_000 // on one core, with a large set of features
	minutes := budget * about.MoveCost / plainMovesInAMinute
	if minutes >= 2 {
		note("With no limit given, it plays up to %s %s. That takes roughly %d minutes of CPU time, "+
			"which the workers share; --time or --budget sets another limit.",
			words.Int(budget), about.Game.Work, minutes)
	}
}

// Create begins the run in a folder that is new or empty. If dir is "", that is a new one under results/.
func (t Training) Create(dir string) (*run.Run, error) { return run.Create(dir, t.Trainer, t.Limits) }

// Resume readies an open run to go on, under the limits of a Config whose other keys must agree with the run's.
// Only a run that stops at a failed game may be told to rank it last. It reports whether there is work to do.
// Nothing is saved yet.
func Resume(r *run.Run, given config.Config, note Notes) (hasWork bool, err error) {
	ranker, canRank := r.Trainer.(train.FailureRanker)
	if canRank && config.Or(given.OwnGame.OnFailure, config.StopOnFailure) == config.WorstOnFailure {
		r.Trainer = ranker.RankingFailuresLast()
	}
	if err := r.CheckAgrees(given); err != nil {
		return false, err
	}
	warnOfFallback(r, note)
	hasWork, err = r.SetLimits(run.Limits(given.Limits))
	if err != nil || !hasWork {
		return false, err
	}
	return true, r.Trainer.About().Game.CheckCommand(given.HasProgram)
}

func warnOfFallback(r *run.Run, note Notes) {
	if r.Fallback != "" {
		note("warning: %s", r.Fallback)
	}
}
