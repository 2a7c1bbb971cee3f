package critic

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
	"stackwright/weights/network"
)

func machines(t testing.TB, count int) train.Machines {
	local := testenv.Must(sim.NewLocal(count, ""))(t)
	return train.Machines{Games: local, Local: local}
}

func start(t testing.TB, rules board.Rules) *State {
	from := testenv.Must(weights.Shipped("survivor10"))(t)
	return testenv.Must(Start(Settings{Name: "critic", Seed: 1, From: from, Rules: rules}))(t)
}

// firstSamples returns a model as it is before any fit, and some samples of its practice.
func firstSamples(t *testing.T, rules board.Rules) (*model, []network.Sample) {
	g := &generation{State: *start(t, rules), games: machines(t, 0).Games, workers: 2}
	g.player = testenv.Must(g.Settings.From.Player())(t)
	g.Model = testenv.Must(firstModel(rules.Height))(t)
	samples := testenv.Must(g.practise(t.Context(), nil, 0))(t)
	g.Model.standardise(samples)
	g.Model.addUnits(g.random(0))
	return g.Model, samples[:2*batchSize+7] // the last batch is short
}

func TestAFitIsTheSameOnAnyWorkersAndLearns(t *testing.T) {
	rules := board.Rules{Objective: board.Survival, Height: 6, Randomizer: board.Bag}
	first, samples := firstSamples(t, rules)
	fit := func(m *model, w workers) *fitter {
		f := newFitter(m.clone(), rules.Height, w)
		f.fitRound(samples, warmRounds, rand.New(rand.NewPCG(1, 2)))
		return f
	}

	want := fit(first, 1)
	for _, w := range []workers{2, 3, 100} {
		if got := fit(first, w); !reflect.DeepEqual(got.model, want.model) || got.errors != want.errors {
			t.Errorf("%d workers fit another model than one does", w)
		}
	}
	if again := fit(want.model, 2); again.errors.level >= want.errors.level || again.errors.rank >= want.errors.rank {
		t.Errorf("the errors go from %+v to %+v", want.errors, again.errors)
	}
}

// BenchmarkGeneration times a generation of practice and fitting on 10 rows, which is the same on any workers.
func BenchmarkGeneration(b *testing.B) {
	first := start(b, board.Rules{Objective: board.Survival, Height: 10, Randomizer: board.Uniform})
	trainer, _, err := first.Step(b.Context(), machines(b, 0))
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", count), func(b *testing.B) {
			m := machines(b, count)
			for b.Loop() {
				if _, _, err := trainer.Step(b.Context(), m); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
