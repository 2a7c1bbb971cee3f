package study

import (
	"fmt"
	"sync/atomic"
	"time"

	"stackwright/internal/progress"
	"stackwright/internal/run"
	"stackwright/internal/train"
	"stackwright/internal/words"
)

// longStep is how long a generation must have lasted for the display to say how far it has got.
const longStep = 500 * time.Millisecond

// progressDisplay puts a run's progress on the meter, which reads it from a goroutine of its own.
type progressDisplay struct {
	machines *Machines
	game     train.Game
	latest   atomic.Pointer[step]
	hide     func() // nil until the first status has come
}

// step is a generation or a final test that is under way.
type step struct {
	run.Status
	began        time.Time
	playedBefore int64
}

// update is a run.Listener.
func (d *progressDisplay) update(status run.Status) {
	d.latest.Store(&step{Status: status, began: time.Now(), playedBefore: d.machines.Played()})
	if d.hide != nil {
		return
	}
	work := progress.Work{Status: d.describe, Pieces: d.machines.Played, Unit: d.game.Work}
	if d.machines.cluster != nil {
		work.Detail = d.machines.cluster.Workers
	}
	d.hide = d.machines.meter.Show(work)
}

func (d *progressDisplay) stop() {
	if d.hide != nil {
		d.hide()
	}
}

// describe returns the meter's text, and the share of the run that is over.
func (d *progressDisplay) describe() (string, float64) {
	s := d.latest.Load()
	work := d.machines.Played() - s.playedBefore
	switch {
	case s.Phase == run.Testing:
		return "final test: " + d.describeWork(s, work), 1
	case s.Phase != run.Tuning:
		return "writing the report", 1
	case s.Generation == 0:
		return "gen 1: " + d.describeWork(s, work), s.Done(work)
	case time.Since(s.began) >= longStep:
		text := fmt.Sprintf("gen %d: %s%s", s.Generation+1, d.describeWork(s, work), d.describeChampion(s))
		return text, s.Done(work)
	}
	return fmt.Sprint("gen ", s.Generation+1, d.describeChampion(s)), s.Done(work)
}

// describeWork says how much of a step's work is done.
func (d *progressDisplay) describeWork(s *step, work int64) string {
	total := words.Int(s.Planned)
	switch {
	case work > s.Planned:
		return words.Int(work) + " " + d.game.Work
	case d.game.Rules == nil: // games are counted beforehand, as pieces cannot be
	case s.IsBound:
		total = "at most " + total
	default:
		total = "about " + total
	}
	return fmt.Sprintf("%s of %s %s", words.Int(work), total, d.game.Work)
}

func (d *progressDisplay) describeChampion(s *step) string {
	text := ""
	if s.Height < d.game.Height || d.game.Endless {
		text += fmt.Sprintf(" on %d rows", s.Height)
	}
	text += ", best " + words.Figure(d.game.Shown(s.Fitness))
	if s.Estimate {
		text += " (est.)"
	}
	if s.Failures.Games > 0 {
		text += fmt.Sprintf(", %s failed", words.Int(s.Failures.Games))
	}
	return text
}
