package duel

import (
	"bytes"
	"context"
	"image/gif"
	"math"
	"reflect"
	"slices"
	"testing"

	"stackwright/board"
	"stackwright/internal/inspect/picture"
	"stackwright/internal/testenv"
	"stackwright/internal/versus"
	"stackwright/weights"
)

// quickMatch returns a match of short games: the second entrant makes holes on purpose.
func quickMatch(t *testing.T, games, workers int, seed board.Seed) *Match {
	careless := testenv.Must((&weights.Policy{Weights: weights.Vector{"holes": 1, "landing_height": -2}}).Player())(t)
	return &Match{Games: games, Workers: workers, Seed: seed, Entrants: [2]Entrant{
		testenv.Must(Weights("dt20", shipped(t, "dt20"), 1))(t),
		testenv.Must(Weights("careless", careless, 1))(t),
	}}
}

// playUntimed returns a match's result without its CPU times, which must not be 0.
func playUntimed(t *testing.T, m *Match) Result {
	if err := m.Play(context.Background()); err != nil {
		t.Fatal(err)
	}
	r := m.Result()
	for i := range r.Players {
		if r.Players[i].CPUSecondsPerPiece <= 0 {
			t.Errorf("no CPU time: %+v", r.Players[i])
		}
		r.Players[i].CPUSeconds = 0
		r.Players[i].CPUSecondsPerPiece = 0
	}
	return r
}

func TestAResultDependsOnTheSeedAlone(t *testing.T) {
	want := playUntimed(t, quickMatch(t, 5, 1, 1))
	if want.Wins != [2]int{5, 0} || len(want.Players[1].Losses) == 0 || want.Players[1].Forfeits != 0 {
		t.Errorf("%+v", want)
	}
	if got := playUntimed(t, quickMatch(t, 5, 4, 1)); !reflect.DeepEqual(got, want) {
		t.Errorf("with four workers: %+v, want %+v", got, want)
	}
	if got := playUntimed(t, quickMatch(t, 5, 1, 2)); reflect.DeepEqual(got, want) {
		t.Errorf("another seed gives the same: %+v", got)
	}
}

func TestAFilmHasAMomentForEachTurn(t *testing.T) {
	m := quickMatch(t, 1, 1, 1)
	m.Film = &picture.Film{}
	playUntimed(t, m)
	film := testenv.Must(gif.DecodeAll(bytes.NewReader(testenv.Must(m.Film.GIF(5))(t))))(t)
	if want := int(m.Pieces()) + 2; len(film.Image) != want { // with the start and the end
		t.Errorf("%d frames, want %d", len(film.Image), want)
	}
}

func TestTheFilmOfAStoppedGameGivesNoResult(t *testing.T) {
	m := quickMatch(t, 1, 1, 1)
	m.Film = &picture.Film{}
	ctx, stop := context.WithCancel(context.Background())
	stop()
	if _, err := m.playGame(ctx, 0); err == nil {
		t.Fatal("a stopped game has an outcome")
	}
	want := &picture.Film{}
	newCamera(want, m.Entrants, newGame([2]versus.Player{}, m.Seed.Derive(0), 0)).showStop()
	if !reflect.DeepEqual(m.Film, want) {
		t.Error("the film does not end by saying that the game was stopped")
	}
}

func TestTheInterval(t *testing.T) {
	// With no loss the low end p has p^n = 0.025, and likewise with no win. At each end of the others, a binomial tail is 0.025.
	for record, want := range map[[2]int][2]float64{
		{0, 0}:   {0, 1},
		{1, 0}:   {0.025, 1},
		{100, 0}: {math.Pow(0.025, 0.01), 1},
		{0, 20}:  {0, 1 - math.Pow(0.025, 0.05)},
		{5, 5}:   {0.1871, 0.8129},
		{90, 10}: {0.8238, 0.9510},
	} {
		got := interval(record[0], record[1])
		if math.Abs(got[0]-want[0]) > 1e-4 || math.Abs(got[1]-want[1]) > 1e-4 {
			t.Errorf("%v: %v, want %v", record, got, want)
		}
	}
}

func TestSplittingACommand(t *testing.T) {
	got, err := splitCommand(` "my bot" --name 'a;b' x`)
	if err != nil || !slices.Equal(got, []string{"my bot", "--name", "a;b", "x"}) {
		t.Errorf("%q, %v", got, err)
	}
	for _, line := range []string{"", " ", "bot | tee log", "bot 2>log", "bot 'a"} {
		if got, err := splitCommand(line); err == nil {
			t.Errorf("%q gives %q", line, got)
		}
	}
}
