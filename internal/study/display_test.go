package study

import (
	"testing"
	"time"

	"stackwright/board"
	"stackwright/internal/run"
	"stackwright/internal/train"
)

func TestALongStepSaysHowFarItHasGot(t *testing.T) {
	ours := train.OurGame(board.JudgeRules())
	own := train.Game{Work: "games"}
	second := train.Progress{Generation: 1, Height: ours.Height, Fitness: 7}
	for _, c := range []struct {
		game   train.Game
		status run.Status
		want   string
	}{
		{own, run.Status{Planned: 44}, "gen 1: 12 of 44 games"},
		{own, run.Status{Planned: 10}, "gen 1: 12 games"},
		{own, run.Status{Phase: run.Testing, Planned: 20, IsBound: true}, "final test: 12 of 20 games"},
		{ours, run.Status{Planned: 4000, IsBound: true}, "gen 1: 12 of at most 4,000 pieces"},
		{ours, run.Status{Progress: second, Planned: 4000}, "gen 2: 12 of about 4,000 pieces, best 7"},
	} {
		machines := &Machines{}
		machines.Played = func() int64 { return 112 }
		display := &progressDisplay{machines: machines, game: c.game}
		display.latest.Store(&step{Status: c.status, began: time.Now().Add(-longStep), playedBefore: 100})
		if text, _ := display.describe(); text != c.want {
			t.Errorf("%q, and not %q", text, c.want)
		}
	}
}
