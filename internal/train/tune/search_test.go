package tune

import (
	"context"
	"math"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
	"stackwright/weights"
)

func scoreRules(pieces int64) board.Rules {
	return board.Rules{
		Objective: board.Score, Height: 20, Randomizer: board.Bag, MaxPieces: pieces, Points: board.DefaultPoints(),
	}
}

func TestTheFeaturesFollowTheObjective(t *testing.T) {
	for _, name := range objective.Names() {
		if _, err := features.Parse(objective.Of(name).Features); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	nesScore := scoreRules(1000)
	nesScore.Movement = board.NESMoves
	for _, c := range []struct {
		rules board.Rules
		given []string
		want  string
	}{
		{board.JudgeRules(), nil, "first-row"},
		{board.JudgeRules(), []string{"dt"}, "dt"},
		{scoreRules(1000), nil, "contest"},
		{scoreRules(1000), []string{"-holes"}, "contest,-holes"},
		{nesScore, nil, "nes"},
		{survival(20, board.Bag), nil, "standard"},
	} {
		set := testenv.Must(NewSettings(config.Config{Search: config.Search{Features: c.given}}, c.rules, nil))(t)
		if want := features.Names(testenv.Must(features.Parse(c.want))(t)); !slices.Equal(set.Features, want) {
			t.Errorf("%+v: %v", c, set.Features)
		}
	}
}

func TestWhiteningKeepsAPolicyAndStretchesItsValleys(t *testing.T) {
	start := testenv.Must(weights.Shipped("dt20"))(t)
	c := config.Config{Start: start, Policy: config.Policy{SwitchHeight: 9}}
	set := testenv.Must(NewSettings(c, survival(20, board.Bag), nil))(t)
	encoding := set.encoding()
	want := toUnitLength(set.flatten(start))
	if got := set.flatten(encoding.policy(encoding.genes(start))); testenv.Beyond(search.Distance(got, want), 1e-12) {
		t.Errorf("%v came back as %v", want, got)
	}

	// Holes and rows with holes rise together. So to trade one for the other is a shorter step than to raise both.
	stepOf := func(holes, rows float64) float64 {
		scaled := make([]float64, len(set.Features))
		scaled[slices.Index(set.Features, "holes")] = holes
		scaled[slices.Index(set.Features, "rows_with_holes")] = rows
		return length(set.Whitening.apply(scaled))
	}
	if trade, both := stepOf(1, -1), stepOf(1, 1); !(trade < 0.7*both) {
		t.Errorf("a trade is a step of %v, and a rise of %v", trade, both)
	}
}

func TestTheChallengerAveragesTheCentresByTheirPieces(t *testing.T) {
	for algorithm, want := range map[ga.Algorithm]float64{ga.Genetic: 0.3 / 0.7, ga.Simple: math.Inf(1)} {
		set := newSettings(t, scoreRules(10), "holes,lines")
		set.Algorithm = algorithm
		p := testenv.Must(Start(set))(t).newProblem(train.Machines{})
		p.pieces = 900
		p.challenger(&generation{Center: []float64{1, 0}})
		p.piecesBefore, p.pieces = 900, 1000
		w := p.challenger(&generation{Center: []float64{0, 1}}).Weights
		if testenv.Beyond(math.Atan2(w["lines"], w["holes"])-math.Atan(want), 1e-12) {
			t.Errorf("%s: %v", algorithm, w)
		}
	}
}

// batchLog notes the batches that pass through it.
type batchLog struct {
	sim.Simulator
	batches []*sim.Batch
}

func (l *batchLog) Run(ctx context.Context, b *sim.Batch) ([]sim.Result, error) {
	l.batches = append(l.batches, b)
	return l.Simulator.Run(ctx, b)
}

func TestFixedGamesAreAllThatACandidatePlays(t *testing.T) {
	searching := survival(5, board.Uniform)
	searching.Preview = 1
	for _, rules := range []board.Rules{survival(8, board.Uniform), searching, scoreRules(50), board.JudgeRules()} {
		for _, algorithm := range []ga.Algorithm{ga.Genetic, ga.Simple, ga.Random} {
			set := newSettings(t, rules, "classic")
			set.Algorithm = algorithm
			set.Population = 6
			set.Games = 3
			var state train.Trainer = testenv.Must(Start(set))(t)
			machines := newSpy(t).machines()
			log := &batchLog{Simulator: machines.Games}
			machines.Games = log
			for range 5 {
				log.batches = nil
				var err error
				state, _, err = state.Step(t.Context(), machines)
				if err != nil {
					t.Fatal(err)
				}
				race := log.batches[0]
				isWhole := race.Method == sim.Games && race.Rules.Height == rules.Height && !race.Rules.Endless()
				if !isWhole || race.Size() != 6*3 {
					t.Fatalf("%s, %v: %d of %s under %v", algorithm, rules, race.Size(), race.Method, race.Rules)
				}
			}
			// The fifth generation has no validation, so any other batch would be a second round.
			if len(log.batches) != 1 || state.Best() == nil {
				t.Errorf("%s, %v: %d batches, champion %v", algorithm, rules, len(log.batches), state.Best())
			}
		}
	}
}

func TestAGoodStartStaysAndAPoorOneIsReplaced(t *testing.T) {
	for name, stays := range map[string]bool{"dt10": true, "lee": false} {
		c := config.Config{Start: testenv.Must(weights.Shipped(name))(t)}
		c.Search.Population = 20
		if stays {
			c.Search.Population = 4 // which wanders off
		}
		set := testenv.Must(NewSettings(c, survival(7, board.Uniform), nil))(t)
		state, _ := steps(t, newSpy(t), set, 13)
		champion := state.Search.Champion
		isPooled := state.Stage.Start.Weight > validationGames && champion.Fitness == state.Stage.Start.fitness().Mean
		if champion.IsStart != stays || isPooled != stays {
			t.Errorf("%s: %+v, after %+v", name, champion, state.Stage.Start)
		}
	}
}

func TestNoRowOfSmallLossesTakesAChampionUnderTheStart(t *testing.T) {
	p := newNoisy(t)
	scored := func(mean float64) sample {
		return newSample(p.settings.Rules, sim.Score{Mean: mean, Stderr: 10, Estimate: true, Pieces: 1})
	}
	p.stage.Start = Pool{}.with(scored(100))
	for challenger, mayWin := range map[float64]bool{95: false, 102: true} {
		m := p.newMatch(&generation{}, nil, scored(challenger), scored(105))
		if (m.Challenger != nil) != mayWin {
			t.Errorf("a challenger of %v: %+v", challenger, m)
		}
	}
}

func TestAPoolWeighsGamesByNumberAndEstimatesByDeaths(t *testing.T) {
	rules := survival(10, board.Uniform)
	games := Pool{}.
		with(newSample(rules, sim.Score{Mean: 100, Stderr: 12, Games: 10})).
		with(newSample(rules, sim.Score{Mean: 200, Stderr: 3, Games: 30}))
	if got := games.fitness(); got != (search.Figure{Mean: 175, Stderr: 3.75}) {
		t.Error(got)
	}
	estimates := games.
		with(newSample(rules, sim.Score{Mean: 100, Estimate: true, Pieces: 5})).
		with(newSample(rules, sim.Score{Mean: 300, Estimate: true, Pieces: 5}))
	if got := estimates.fitness(); testenv.Beyond(got.Mean-150, 1e-9) {
		t.Error(got)
	}
}
