package tune

import (
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/ga"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/tuner/search"
)

// widenings notes the factors that a search is widened by.
type widenings struct {
	ga.Optimizer
	factors []float64
}

func (w *widenings) Widen(factor float64) { w.factors = append(w.factors, factor) }

func newNoisy(t *testing.T) *noisy {
	state := testenv.Must(Start(newSettings(t, survival(20, board.Uniform), "dt")))(t)
	return &noisy{problem: state.newProblem(train.Machines{})}
}

// raced returns a generation of 30 candidates whose merits have a variance of about 1 and that much noise,
// and whose genes have that diversity.
func raced(noise, diversity float64) (*generation, *widenings) {
	optimizer := &widenings{}
	g := &generation{Optimizer: optimizer, Genes: [][]float64{{diversity}}, Center: []float64{0}}
	for i := range 30 {
		merit := search.Figure{Mean: -0.09 * float64(i), Stderr: noise}
		s := sample{merit: merit, score: sim.Score{Pieces: 1000, Games: 10}}
		g.FirstRound = append(g.FirstRound, entry{Index: i, Sample: s})
	}
	return g, optimizer
}

func TestEffortFollowsTheNoise(t *testing.T) {
	for _, c := range []struct {
		noise          float64
		pieces         int64
		effort, want   float64
		wantedWidening bool
	}{
		{1, 1e9, 1000, 1250, false},      // noise decides too much
		{0.6, 1e9, 1000, 1000, false},    // it is tolerable
		{0.1, 1e9, 1000, 900, false},     // pieces are wasted
		{1, 1e9, 39_000, 40_000, true},   // the worth of 400 games
		{1, 1_800_000, 1000, 1000, true}, // its share of the run so far
	} {
		p := newNoisy(t)
		p.piecesAfterFirstRound = c.pieces
		g, optimizer := raced(c.noise, narrow/2)
		g.Effort, g.NeedsMoreEffort = p.Assess(g).Adjust(c.effort)
		if err := p.Prepare(g); err != nil {
			t.Fatal(err)
		}
		if testenv.Beyond(g.Effort-c.want, 1e-6) || (optimizer.factors != nil) != c.wantedWidening {
			t.Errorf("%+v: the effort is %v, widened by %v", c, g.Effort, optimizer.factors)
		}
	}
}

func TestTheBoardGrowsWhenItIsAffordableAndOnlyANarrowSearchIsWidened(t *testing.T) {
	// Games of 100 pieces on 6 rows have 316 on 7. So 10.5 generations of 30 candidates cost 279,000 there.
	for _, c := range []struct {
		pieces    int64
		diversity float64
		whitening Whitening
		height    int
		factors   []float64
	}{
		{270_000, narrow / 2, nil, 6, nil},
		{290_000, narrow / 2, nil, 7, []float64{widenForRow}},
		{290_000, narrow, nil, 7, nil},
		{270_000, leastDiversity / 2, Whitening{{1}}, 6, []float64{widenToLeast}},
		{290_000, leastDiversity, Whitening{{1}}, 7, nil},
	} {
		p := newNoisy(t)
		p.pieces = c.pieces
		p.settings.Whitening = c.whitening
		g, optimizer := raced(1, c.diversity)
		err := p.Prepare(g)
		if err != nil || p.stage.Height != c.height || !slices.Equal(optimizer.factors, c.factors) {
			t.Errorf("%+v: %d rows, widened by %v, %v", c, p.stage.Height, optimizer.factors, err)
		}
	}
}

func TestAStuckSearchBeginsAnew(t *testing.T) {
	state, _ := steps(t, newSpy(t), newSettings(t, board.JudgeRules(), "classic,best_row_gaps"), 1)
	p := exact{problem: state.newProblem(train.Machines{})}
	var restarts []int
	for number := 2; number <= 120; number++ {
		best := search.Figure{Mean: -5 + 0.01*float64(min(number, 30))} // the last gain is in generation 30
		g := &generation{Number: number, Champion: state.Search.Champion}
		g.Ranking = []entry{{Sample: sample{merit: best, score: sim.Score{Lost: 2}}}}
		if err := p.Prepare(g); err != nil || g.Optimizer != nil {
			restarts = append(restarts, number)
		}
	}
	if !slices.Equal(restarts, []int{70, 111}) || !p.stage.Strict {
		t.Errorf("it began anew in generations %v, at %+v", restarts, p.stage)
	}

	p.settings.Algorithm = ga.Simple
	g := &generation{Number: 1000, Champion: state.Search.Champion, Ranking: []entry{{}}}
	p.stage.Record = 1
	if err := p.Prepare(g); err != nil || g.Optimizer != nil {
		t.Error("a textbook algorithm began anew", err)
	}
}

func TestTheNextStepNamesTheBoardThatWasReached(t *testing.T) {
	rules := survival(10, board.Uniform)
	rules.Preview = 1
	set := newSettings(t, rules, "classic")
	set.Population = 4
	about := testenv.Must(Start(set))(t).About() // as a run takes it, before it tunes
	machines := newSpy(t)
	state, _ := steps(t, machines, set, 1)
	result := testenv.Must(state.Test(t.Context(), machines.machines(), 2000))(t)

	got := about.NextStep(train.Finished{Result: result, Dir: "run", Play: "play"})
	if !strings.HasSuffix(got, "\n  play compare run dt20 --height 4") {
		t.Error(got)
	}
}

func TestTheFirstBoardSuitsAttackAndGarbage(t *testing.T) {
	for _, c := range []struct {
		objective board.Objective
		garbage   float64
		height    int
		climbs    bool
	}{
		{board.Survival, 0, 4, true},
		{board.Survival, 0.01, 8, true},
		{board.Survival, 0.3, firstHeight, false},
		{board.Attack, 0, 20, false},
		{board.Attack, 0.3, 20, false},
	} {
		rules := board.Rules{Objective: c.objective, Height: 20, Randomizer: board.Bag, Preview: 1, Garbage: c.garbage}
		s := newSettings(t, rules, "dt")
		if s.firstStage().Height != c.height || s.climbs() != c.climbs {
			t.Errorf("%v begins on %d rows; climbs: %v", rules, s.firstStage().Height, s.climbs())
		}
		played, _ := s.planFor(s.racingDemand(20, 0, 1000))
		if c.objective == board.Attack && played != rules {
			t.Errorf("%v is trained under %v", rules, played)
		}
	}
}
