package study

import (
	"path/filepath"
	"time"

	"stackwright/board"
	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/train"
	"stackwright/weights"
)

// State is what a run is doing.
type State string

// The states.
const (
	Tuning   State = "tuning"
	Testing  State = "testing"
	Stopped  State = "stopped" // not running, and not finished
	Finished State = "finished"
)

// Status is a run as of its checkpoint. Its JSON is that of "evolve status --json".
type Status struct {
	Folder     string `json:"folder"`
	Running    bool   `json:"running"`
	Finished   bool   `json:"finished"`
	State      State  `json:"state"`
	Generation int    `json:"generation"`
	// Rules and Height, that of the board that it trains on, are missing unless our simulator plays the game.
	Rules  *board.Rules `json:"rules,omitempty"`
	Height int          `json:"height,omitempty"`
	// Champion is its latest validation, and Test its final test.
	Champion *Champion      `json:"champion"`
	Test     *weights.Score `json:"test,omitempty"`
	// Comparisons are what that test set the champion beside.
	train.Comparisons
	// TestGeneration is that of the champion that was tested: an earlier one, while the run is being extended.
	TestGeneration int     `json:"test_generation,omitempty"`
	LastGain       int     `json:"last_gain"` // the generation
	Work           int64   `json:"work"`
	Unit           string  `json:"unit"` // of Work: pieces or games
	Rate           float64 `json:"rate"` // Work a second
	// Failures are those among the games of Work.
	Failures train.Failures `json:"failures,omitzero"`
	// SecondsLeft is of tuning, and is null if no limit tells.
	SecondsLeft *float64  `json:"seconds_left"`
	Saved       time.Time `json:"saved"`

	About   train.About `json:"-"`
	Limits  run.Limits  `json:"-"`
	Reason  run.Reason  `json:"-"` // why it finished
	Warning string      `json:"-"`
}

// Champion is the best policy so far, with its latest validation.
type Champion struct {
	Fitness  float64        `json:"fitness"`
	Stderr   float64        `json:"stderr"`
	Estimate bool           `json:"estimate"`
	Height   int            `json:"height,omitempty"`
	Weights  weights.Vector `json:"weights"`
}

// SweepStatus is a sweep as of its runs' checkpoints. Its lists are never nil, so that JSON has lists.
type SweepStatus struct {
	LeftOut []sweep.LeftOut `json:"left_out"`
	Planned int             `json:"planned"`
	Runs    []Status        `json:"runs"` // that have begun
}

// ReadStatus looks at the run in a folder, without disturbing it.
func ReadStatus(dir string) (Status, error) {
	r, err := run.Read(dir)
	if err != nil {
		return Status{}, err
	}
	defer r.Close()
	return statusOf(r, dir), nil
}

// ReadSweepStatus looks at the sweep in a folder, without disturbing it.
func ReadSweepStatus(dir string) (SweepStatus, error) {
	plan, err := sweep.Read(dir)
	if err != nil {
		return SweepStatus{}, err
	}
	s := SweepStatus{Planned: len(plan.Runs()), Runs: []Status{}, LeftOut: []sweep.LeftOut{}}
	leftOut := plan.Survey(dir, func(planned sweep.Run, r *run.Run, _ bool) {
		s.Runs = append(s.Runs, statusOf(r, filepath.Join(dir, planned.Folder)))
	})
	s.LeftOut = append(s.LeftOut, leftOut...)
	return s, nil
}

func statusOf(r *run.Run, dir string) Status {
	about := r.Trainer.About()
	progress := r.Trainer.Progress()
	running := r.IsRunning()
	s := Status{
		Folder:     dir,
		Running:    running,
		Finished:   r.Stopped != "",
		State:      stateOf(r, running),
		Generation: progress.Generation,
		Rules:      about.Game.Rules,
		Height:     progress.Height,
		LastGain:   progress.Improved,
		Work:       progress.Work,
		Unit:       about.Game.Work,
		Rate:       r.Rate,
		Failures:   progress.Failures,
		Saved:      r.Saved(),
		About:      about,
		Limits:     r.Limits,
		Reason:     r.Stopped,
		Warning:    r.Fallback,
	}
	if progress.Generation > 0 {
		s.Champion = &Champion{
			Fitness:  about.Game.Shown(progress.Fitness),
			Stderr:   progress.Stderr,
			Estimate: progress.Estimate,
			Height:   progress.ValidatedOn,
			Weights:  r.Best().Weights,
		}
	}
	switch {
	case r.Final != nil:
		s.Test = r.Final
		s.Comparisons = r.Beside
		s.TestGeneration = progress.Generation
	case r.Earlier != nil:
		s.Test = r.Earlier.Policy.Score
		s.Comparisons = r.Earlier.Beside
		s.TestGeneration = r.Earlier.Generation
	}
	if left, known := r.TimeLeft(); known {
		if running {
			left = max(left-time.Since(s.Saved), 0)
		}
		s.SecondsLeft = new(left.Round(time.Second).Seconds())
	}
	return s
}

func stateOf(r *run.Run, running bool) State {
	switch {
	case r.Stopped != "":
		return Finished
	case !running:
		return Stopped
	case r.IsTuned():
		return Testing
	}
	return Tuning
}
