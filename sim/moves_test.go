package sim

import (
	"math/rand/v2"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// moveCounts says how many of the moves in a test were of each rare kind.
type moveCounts struct{ tucks, spins, holds, lost, attacks, overflows int }

func (c *moveCounts) add(m *board.Move) {
	var dropped board.Move
	if !m.Before.Drop(m.Piece, m.Placement, &dropped) || dropped.Row != m.Row {
		c.tucks++
	}
	if m.Spin != board.NoSpin {
		c.spins++
	}
	if m.Attack > 0 {
		c.attacks++
	}
	if m.Hold {
		c.holds++
	}
}

// diggers returns two players that like to tuck, since they dislike holes. Their small weights leave ties.
func diggers(r *rand.Rand, list []*features.Feature, timing weights.Timing, beam weights.Beam) []*weights.Player {
	players := make([]*weights.Player, 2)
	for i := range players {
		p := &weights.Player{Features: list, SwitchHeight: 5, Timing: timing, Beam: beam}
		for _, f := range list {
			likes := map[string]int16{"holes": -6, "contact": 6}[f.Name]
			p.Low = append(p.Low, likes-int16(r.IntN(2)))
			p.High = append(p.High, likes-int16(r.IntN(2)))
		}
		players[i] = p
	}
	return players
}

// checkTurns plays a few turns from random boards on every kernel, and holds each move to the plain search's.
func checkTurns(t *testing.T, r *rand.Rand, rules board.Rules, players []*weights.Player, counts *moveCounts) {
	t.Helper()
	const starts, turns = 8, 3
	const copies = 8 // so many go through the sieve
	var workers []*worker
	for _, kind := range kernel.Available() {
		w := &worker{kind: kind, progress: new(progress)}
		w.load(rules, players)
		workers = append(workers, w)
	}
	tracked := rules.IsVersus() || players[0].Formulas != nil // the only formulas here read facts
	states := make([]board.State, starts)
	for i := range states {
		states[i] = rules.NewState(board.Seed(r.Uint64()))
		states[i].Board = oracle.RandomBoard(r, rules.Height)
		if tracked && i%4 > 0 {
			states[i].Board = clearableBoard(r, rules.Height)
		}
		if tracked {
			states[i].Streak = board.Streak{Combo: []int{0, 0, 1, 4, 19}[r.IntN(5)], BackToBack: r.IntN(2) == 0}
		}
		game := kernel.NewGame(i%len(players), states[i].Supply)
		game.SetStreak(states[i].Streak)
		game.SetBoard(&states[i].Board)
		for _, w := range workers {
			for range copies {
				w.games = append(w.games, game)
			}
		}
	}
	for range turns {
		for _, w := range workers {
			w.advance()
		}
		for i, state := range states {
			if state.Over() {
				continue
			}
			state = rules.Deal(state)
			var move board.Move
			if state.Over() {
				counts.lost++
			} else {
				move = players[i%len(players)].Search(rules, state)[0]
				counts.add(&move)
				state = rules.Play(state, move).State
				if state.Over() {
					counts.overflows++
				}
			}
			states[i] = state
			for _, w := range workers {
				got := &w.games[i*copies]
				want := kernel.NewGame(0, state.Supply)
				want.SetBoard(&state.Board)
				same := got.Cols == want.Cols && got.Supply == want.Supply && int(got.Lines) == move.Lines &&
					got.Stack == want.Stack && got.Area == want.Area
				if tracked {
					same = same && got.Streak() == state.Streak && int(got.Attack) == move.Attack
				}
				if !same || got.Lost() != state.Over() {
					t.Fatalf("%s, %v: %+v, want %v at %+v on %q",
						w.kind, rules, got, move.Piece, move.Landing(), move.Before.Rows())
				}
			}
		}
	}
}

func TestMovesByKeysAreThoseOfThePlainSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 6))
	sets := []string{"contest", "dellacherie,contact,burial,t_slots", "holes,contact,best_row_cells,bag_fits"}
	for _, movement := range []board.Movement{board.NESMoves, board.SRS, board.SRS20G} {
		var counts moveCounts
		for round := range testenv.Size(24, 600) {
			rules := board.Rules{
				Objective:  board.Survival,
				Height:     []int{7, 12, 20, 24}[r.IntN(4)],
				Randomizer: board.Bag,
				Preview:    []int{0, 0, 1, 2}[round%4],
				Hold:       r.IntN(2) == 0,
				TopOut:     []board.TopOut{board.Fit, board.Spawn}[r.IntN(2)],
				Movement:   movement,
			}
			if movement == board.NESMoves {
				rules.RowFrames = 1 + r.IntN(4)
				rules.KeyFrames = 1 + r.IntN(6)
			}
			list := testenv.Must(features.Parse(sets[round%len(sets)]))(t)
			timing := []weights.Timing{weights.After, weights.Before}[r.IntN(2)]
			beam := []weights.Beam{1, 3, 9}[r.IntN(3)]
			checkTurns(t, r, rules, diggers(r, list, timing, beam), &counts)
		}
		t.Logf("%v: %+v", movement, counts)
		if min(counts.tucks, counts.holds, counts.lost) == 0 || (counts.spins > 0) != movement.HasSpins() {
			t.Errorf("%v: a kind of move is missing: %+v", movement, counts)
		}
	}
}
