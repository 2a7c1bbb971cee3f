package sim_test

import (
	"context"
	"errors"
	"reflect"
	"testing"
	"time"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
)

func TestAGroupOfOneIsEvaluate(t *testing.T) {
	p := shipped(t, "dt10")
	for method, e := range map[sim.Method]sim.Evaluation{
		sim.Games:     {Rules: survival(6, board.Uniform), Pieces: 20_000},
		sim.Splitting: {Rules: survival(10, board.Bag), Pieces: 20_000, Limit: 400_000},
	} {
		group := testenv.Must(sim.NewGroup(t.Context(), e, 1, p))(t)
		got := testenv.Must(group.Evaluate(t.Context()))(t)[0]
		want := testenv.Must(sim.Evaluate(t.Context(), newLocal(t), e, p))(t)
		if group.Method() != method || !reflect.DeepEqual(got, want) {
			t.Errorf("by %s: %v, want %v by %s", group.Method(), got.Mean, want.Mean, method)
		}
		if share := group.Progress().Share; !(share >= 0 && share <= 1) {
			t.Errorf("by %s, a share of %v has been played", method, share)
		}
		if err := group.ListGames(1); errors.Is(err, sim.ErrEstimated) != (method == sim.Splitting) {
			t.Errorf("listing the games of %s: %v", method, err)
		}
	}
}

func TestAGroupPlaysAllAlikeAndCountsItsWork(t *testing.T) {
	e := sim.Evaluation{Rules: survival(6, board.Uniform), Pieces: 20_000}
	group := testenv.Must(sim.NewGroup(t.Context(), e, 1, shipped(t, "lee"), shipped(t, "dt10")))(t)
	if games := group.Progress().Games; games != 0 {
		t.Errorf("%d pilot games count as progress", games)
	}
	scores := testenv.Must(group.Evaluate(t.Context()))(t)
	if scores[0].Games != scores[1].Games {
		t.Errorf("%d games beside %d", scores[0].Games, scores[1].Games)
	}
	p := group.Progress()
	games := 2 * scores[0].Games
	if p.Games != games || p.PlannedGames != games || p.Pieces != scores[0].Pieces+scores[1].Pieces || p.Done != 2 {
		t.Errorf("%+v after %d games", p, games)
	}
	if p.Share != 1 {
		t.Errorf("at the end, a share of %v has been played", p.Share)
	}
}

func TestGamesThatAreUnderWayCountAsProgress(t *testing.T) {
	rules := survival(20, board.Bag)
	rules.MaxPieces = 1e7 // which all of them would reach
	group := testenv.Must(sim.NewGroup(t.Context(), sim.Evaluation{Rules: rules, Games: 100}, 1, shipped(t, "dt20")))(t)
	ctx, stop := context.WithCancel(t.Context())
	seen := make(chan sim.GroupProgress, 1)
	go func() {
		defer stop()
		for group.Progress().Pieces == 0 {
			time.Sleep(time.Millisecond)
		}
		seen <- group.Progress()
	}()
	if _, err := group.Evaluate(ctx); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if p := <-seen; p.Games != 0 || p.Share <= 0 || p.Share >= 1 {
		t.Errorf("%+v", p)
	}
}

func TestAGroupThatIsStoppedInItsPilotsGivesFloors(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	e := sim.Evaluation{Rules: survival(20, board.Bag), Pieces: 1e12} // whose pilot games take far longer
	group := testenv.Must(sim.NewGroup(ctx, e, 1, shipped(t, "dt20"), withBeam(shipped(t, "bcts"), 2)))(t)
	scores, err := group.Evaluate(ctx)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	for _, s := range scores {
		if !s.Floor || !s.Partial || s.Mean <= 0 || s.Pieces == 0 {
			t.Errorf("%+v", s)
		}
	}
	if c := sim.Compare(e.Rules, scores[0], scores[1], 1); c.Undecided != sim.OnlyAFloor {
		t.Errorf("%+v", c)
	}
}
