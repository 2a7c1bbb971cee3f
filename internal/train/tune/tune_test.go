package tune

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
)

func newSettings(t *testing.T, rules board.Rules, set string) Settings {
	list := testenv.Must(features.Parse(set))(t)
	return Settings{Rules: rules, Algorithm: ga.Genetic, Features: features.Names(list), Population: 30}
}

func survival(height int, randomizer board.Randomizer) board.Rules {
	return board.Rules{Objective: board.Survival, Height: height, Randomizer: randomizer}
}

// spy notes the jobs and pieces that pass through it.
type spy struct {
	*sim.Local
	seeds  map[board.Seed]bool
	pieces int64
}

func newSpy(t *testing.T) *spy {
	return &spy{Local: testenv.Must(sim.NewLocal(0, ""))(t), seeds: map[board.Seed]bool{}}
}

func (s *spy) Run(ctx context.Context, b *sim.Batch) ([]sim.Result, error) {
	results, err := s.Local.Run(ctx, b)
	for _, seed := range b.Seeds() {
		s.seeds[seed] = true
	}
	s.pieces += sim.PiecesOf(results)
	return results, err
}

func (s *spy) machines() train.Machines {
	return train.Machines{Games: s, Local: s.Local, Played: s.Pieces}
}

func steps(t *testing.T, s *spy, set Settings, n int) (state *State, last train.Record) {
	state = testenv.Must(Start(set))(t)
	for range n {
		next, record, err := state.Step(t.Context(), s.machines())
		if err != nil {
			t.Fatal(err)
		}
		state = next.(*State)
		last = record
	}
	return state, last
}

func TestTuningLearnsAndCountsAndKeepsTheTestSeedsApart(t *testing.T) {
	tuning, final := newSpy(t), newSpy(t)
	state, last := steps(t, tuning, newSettings(t, survival(8, board.Uniform), "dt"), 75)
	score := testenv.Must(state.Test(t.Context(), final.machines(), state.TestCost().Usual))(t).Score
	if !(score.Mean >= 450) || last.Height != 8 {
		t.Errorf("%.0f lines, from a last generation %d high", score.Mean, last.Height)
	}
	if state.Pieces != tuning.pieces {
		t.Errorf("counted %d pieces of %d", state.Pieces, tuning.pieces)
	}
	for seed := range final.seeds {
		if tuning.seeds[seed] {
			t.Fatal("tuning saw a test seed")
		}
	}
}

func TestEveryFitnessEqual(t *testing.T) {
	for _, rules := range []board.Rules{
		{Objective: board.Score, Height: 20, Randomizer: board.Bag, MaxPieces: 1, Points: board.DefaultPoints()},
		{Objective: board.Survival, Height: 4, Randomizer: board.Bag, MaxPieces: 2},
		{Objective: board.Judge, Height: 4, Randomizer: board.Uniform, MaxPieces: 1},
	} {
		for _, algorithm := range []ga.Algorithm{ga.Genetic, ga.CMAES, ga.CrossEntropy} {
			set := newSettings(t, rules, "holes")
			set.Algorithm = algorithm
			set.Population = 4
			state, last := steps(t, newSpy(t), set, 50)
			sum := last.Figures[train.BestFitness] + last.Figures[train.Diversity] + state.Progress().Fitness
			if err := state.Best().Check(); err != nil || math.IsNaN(sum) {
				t.Errorf("%s, %v: %+v, %v", algorithm, rules, last, err)
			}
		}
	}
}

func TestWarmStartBeginsWithTheSamePlay(t *testing.T) {
	set := newSettings(t, board.JudgeRules(), "rich")
	set.Start = testenv.Must(weights.Shipped("dt20"))(t)
	set.SwitchHeight = 9
	champion := testenv.Must(Start(set))(t).Search.Champion.Holder
	scale := champion.Weights["holes"] / set.Start.Weights["holes"]
	for name, w := range champion.Weights {
		if testenv.Beyond(w-scale*set.Start.Weights[name], 1e-12) || champion.High[name] != w || scale <= 0 {
			t.Errorf("%s became %v and %v", name, w, champion.High[name])
		}
	}
}

func TestWarmStartFromANearImmortalBotIsCheap(t *testing.T) {
	set := newSettings(t, survival(14, board.Bag), "dt")
	set.Start = testenv.Must(weights.Shipped("dt20"))(t)
	set.Population = 4
	if state, last := steps(t, newSpy(t), set, 1); state.Pieces > 2e6 || !last.Estimate {
		t.Errorf("the first generation took %d pieces", state.Pieces)
	}
}

func TestAnEarlyValidationUnderALargeCapIsBounded(t *testing.T) {
	rules := survival(20, board.Bag)
	rules.MaxPieces = 10_000_000
	state := testenv.Must(Start(newSettings(t, rules, "dt")))(t)
	p := &noisy{problem: state.newProblem(train.Machines{Games: refuser{}})}
	p.pieces = 1e8
	g := &generation{Number: 2, Center: p.encoding.genes(testenv.Must(weights.Shipped("bcts"))(t))}
	g.Champion.Cost = 30 // that of a champion that dies at once

	_, err := p.Validate(t.Context(), g)
	var refused gamesAsked
	if !errors.As(err, &refused) || refused > 8 {
		t.Error(err)
	}
}

// refuser plays nothing, and fails with the number of games that it was asked for.
type (
	refuser    struct{}
	gamesAsked int64
)

func (n gamesAsked) Error() string { return fmt.Sprint(int64(n), " games") }

func (refuser) Run(_ context.Context, b *sim.Batch) ([]sim.Result, error) {
	return nil, gamesAsked(b.Size())
}

// quitter plays that many batches, and then fails.
type quitter struct {
	sim.Simulator
	batches int
}

func (q *quitter) Run(ctx context.Context, b *sim.Batch) ([]sim.Result, error) {
	q.batches--
	if q.batches < 0 {
		return nil, context.Canceled
	}
	return q.Simulator.Run(ctx, b)
}

func TestAStepLeavesTheStateBeforeItWhole(t *testing.T) {
	state, _ := steps(t, newSpy(t), newSettings(t, survival(6, board.Bag), "classic"), 1)
	encoded := func(s train.Trainer) string { return string(testenv.Must(json.Marshal(s))(t)) }
	want := encoded(state)
	for batches := 0; ; batches++ { // abandoned in each round of the race, then in validation, then not at all
		m := newSpy(t).machines()
		m.Games = &quitter{m.Games, batches}
		after, _, err := state.Step(t.Context(), m)
		if encoded(state) != want || (encoded(after) == want) != (err != nil) || err == nil && batches < 3 {
			t.Fatalf("after %d batches: %v", batches, err)
		}
		if err == nil {
			return
		}
	}
}

func TestJudgeFitnessChargesForLossesAndLongGames(t *testing.T) {
	fitness := func(mean float64, longest, lost int64) float64 {
		return sim.Score{Mean: mean, Longest: longest, Lost: lost, Games: 5040}.Fitness(board.JudgeRules())
	}
	if fitness(4.4, 6, 0) != -4.4 || fitness(4.4, 9, 0) > fitness(4.5, 7, 0) || fitness(4.4, 7, 1) > fitness(5, 10, 0) {
		t.Error("the charges are too light")
	}
}
