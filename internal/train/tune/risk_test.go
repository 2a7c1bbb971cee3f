package tune

import (
	"math"
	"testing"

	"stackwright/board"
	"stackwright/sim"
)

func TestDangerIsChargedAtTheRateAtWhichItHasLostGames(t *testing.T) {
	rules := board.Rules{Objective: board.Attack, MaxPieces: 1000}
	finished := func(mean, danger float64) sim.Score {
		return sim.Score{Mean: mean, Games: 2, Capped: 2, Pieces: 2000, Danger: danger}
	}
	sound, daring := finished(800, 0), finished(850, 25)
	lostOne := sim.Score{Mean: 600, Games: 2, Capped: 1, Pieces: 1500, Danger: 15}

	safe := Risk{}.with([]sample{{score: sound}, {score: daring}})
	if got := safe.expectedMean(rules, daring); got != 850 {
		t.Errorf("where no game was ever lost, a daring bot is expected to earn %v, want its own 850", got)
	}

	risky := Risk{}.with([]sample{{score: sound}, {score: daring}, {score: lostOne}})
	if got := risky.expectedMean(rules, sound); got != 800 {
		t.Errorf("a bot that was never in danger is expected to earn %v, want its own 800", got)
	}
	// A danger of 40 has lost one game. So 25 suggests 0.625 losses, of which 0.8 count, in two games.
	want := 850 * (1 - math.Exp(-0.25)) / 0.25
	if got := risky.expectedMean(rules, daring); math.Abs(got-want) > 1e-9 {
		t.Errorf("a daring bot is expected to earn %v, want %v", got, want)
	}
	if got := risky.expectedMean(rules, lostOne); got <= lostOne.Mean || got >= 800 {
		t.Errorf("a bot that lost one game in little danger is expected to earn %v, want between 600 and 800", got)
	}
}
