package board_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
)

func garbageRules(rate float64) board.Rules {
	return board.Rules{Objective: board.Attack, Height: 24, Randomizer: board.Bag, Garbage: rate}
}

// checkShare fails unless hits of so many tries are within 4.5 standard deviations of that chance.
func checkShare(t *testing.T, what string, hits, tries int, chance float64) {
	t.Helper()
	deviation := math.Sqrt(float64(tries) * chance * (1 - chance))
	if testenv.Beyond(float64(hits)-float64(tries)*chance, 4.5*deviation) {
		t.Errorf("%s: %d of %d, want a share of %.4f", what, hits, tries, chance)
	}
}

func TestGarbageHasItsStatedChances(t *testing.T) {
	const moves = 400_000
	for _, rate := range []float64{0.3, 1, board.MaxGarbage} {
		chance := rate / 2.5
		supply := board.NewSupply(board.Uniform, 7)
		var bySize [board.MaxBatch + 1]int
		var byFirstHole [board.Width]int
		var byNextPiece [board.Pieces]int
		var rows, pairs, holeMoves, twiceInARow, lastRows int
		for range moves {
			batch := supply.Garbage(garbageRules(rate).BatchChance())
			nextPiece := supply.Deal()
			bySize[batch.Rows]++
			rows += batch.Rows
			if batch.Rows > 0 {
				byFirstHole[batch.Holes[0]]++
				byNextPiece[nextPiece]++
				twiceInARow += min(lastRows, 1)
			}
			lastRows = batch.Rows
			for i := 1; i < batch.Rows; i++ {
				pairs++
				if batch.Holes[i] != batch.Holes[i-1] {
					holeMoves++
				}
			}
		}
		if mean := float64(rows) / moves; testenv.Beyond(mean-rate, 0.01) {
			t.Errorf("%v rows a move, want %v", mean, rate)
		}
		batches := moves - bySize[0]
		checkShare(t, "batches", batches, moves, chance)
		checkShare(t, "batches after a batch", twiceInARow, batches-min(lastRows, 1), chance)
		checkShare(t, "holes that move", holeMoves, pairs, 0.3*0.9) // one in ten is drawn in the same column
		for _, count := range bySize[1:] {
			checkShare(t, "batches of a size", count, batches, 1.0/board.MaxBatch)
		}
		for _, count := range byFirstHole {
			checkShare(t, "holes in a column", count, batches, 1.0/board.Width)
		}
		for _, count := range byNextPiece {
			checkShare(t, "batches before a piece", count, batches, 1.0/board.Pieces)
		}
	}
}

// turn is what chance decides of a turn.
type turn struct {
	dealt   board.Piece
	garbage board.Batch
}

// turnsOf plays random moves, with hold, and returns the first 100 turns. It empties the board after each.
func turnsOf(rate float64, seed board.Seed, r *rand.Rand) (turns []turn) {
	rules := garbageRules(rate)
	rules.Hold = true
	state := rules.NewState(seed)
	for range 100 {
		state = rules.Deal(state)
		moves := rules.LegalMoves(state)
		outcome := rules.Play(state, moves[r.IntN(len(moves))])
		turns = append(turns, turn{state.Supply.Piece, outcome.Garbage})
		state = outcome.State
		state.Board.Cols = [board.Width]uint32{}
	}
	return turns
}

func TestGarbageDependsOnTheSeedAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for seed := range board.Seed(8) {
		turns := turnsOf(1, seed, r)
		if !slices.Equal(turnsOf(1, seed, r), turns) {
			t.Fatalf("seed %d: other moves bring other garbage", seed)
		}
		sameGarbage := func(a, b turn) bool { return a.garbage == b.garbage }
		if slices.EqualFunc(turnsOf(1, seed+1, r), turns, sameGarbage) {
			t.Fatalf("seed %d has the garbage of the next", seed)
		}
		for i, plain := range turnsOf(0, seed, r) {
			if plain != (turn{dealt: turns[i].dealt}) {
				t.Fatalf("seed %d, turn %d: without garbage it is %+v, and with it %+v", seed, i, plain, turns[i])
			}
		}
	}
}

func TestGivenPiecesBringFreshGarbage(t *testing.T) {
	rules := garbageRules(board.MaxGarbage)
	state := rules.NewState(1)
	seen := map[board.Batch]bool{}
	for range 3 {
		state = rules.Give(state, board.O)
		outcome := rules.Play(state, rules.LegalMoves(state)[0])
		state = outcome.State
		seen[outcome.Garbage] = true
	}
	if len(seen) != 3 {
		t.Errorf("three turns bring %v", seen)
	}
}

func TestGarbageRisesInOrderAndMayFillTheTopRow(t *testing.T) {
	b := parse(t, 4, "##........")
	if b.Raise([]int{0, 0, 9}) {
		t.Error("a stack that reaches the top row overflows")
	}
	if want := []string{"##........", ".#########", ".#########", "#########."}; !slices.Equal(b.Rows(), want) {
		t.Errorf("%q, want %q", b.Rows(), want)
	}
	if !b.Raise([]int{3}) || b.Stack() != 4 {
		t.Errorf("one more row leaves %q", b.Rows())
	}
}

func TestRulesWithGarbage(t *testing.T) {
	for _, rate := range []float64{-0.1, 2.51, math.NaN(), math.Inf(1)} {
		if err := garbageRules(rate).Check(); err == nil || !strings.Contains(err.Error(), "garbage must be 0 to 2.5") {
			t.Errorf("%v gives %v", rate, err)
		}
	}
	if got := garbageRules(0.3).String(); got != "attack, 10x24, bag, 1000 pieces, garbage 0.3" {
		t.Error(got)
	}
	rules := board.JudgeRules()
	rules.Garbage = 0.3
	if err := rules.Check(); err == nil || !strings.Contains(err.Error(), "has no garbage") {
		t.Errorf("the judge's game gives %v", err)
	}
}
