package bench

import (
	"testing"
	"time"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
)

func TestRunTimesTheNamedRowsOnEveryKernel(t *testing.T) {
	t.Setenv("STACKWRIGHT_KERNEL", "")
	options := Options{Workers: 1, Cases: []string{"none", "one-game"}, SignaturePieces: 1000}
	results := testenv.Must(Run(t.Context(), options))(t)
	if kernels := len(sim.Kernels()); len(results.Rates) != kernels || len(results.Signatures) != kernels {
		t.Errorf("for %d kernels:\n%v", kernels, results)
	}
	if err := results.Check(); err != nil {
		t.Error(err)
	}
	results.Signatures["other"] = "0"
	if results.Check() == nil {
		t.Error("different signatures pass")
	}
	if _, err := Run(t.Context(), Options{Cases: []string{"nine"}}); err == nil {
		t.Error("an unknown row is accepted")
	}
}

func TestEveryRowCanBePlayed(t *testing.T) {
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	for _, w := range workloads() {
		w.plan.Size = min(w.plan.Size, 4)
		rate, err := w.rate(t.Context(), local, 0)
		hasBoards := rate.BoardsPerSecond > 100*rate.PiecesPerSecond
		if err != nil || rate.PiecesPerSecond <= 0 || hasBoards != w.countsBoards {
			t.Errorf("%s: %v, %v", w.name, rate, err)
		}
	}
}

// BenchmarkRows is each row of play bench, on one worker, for profiling.
func BenchmarkRows(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			local := testenv.Must(sim.NewLocal(1, ""))(b)
			var pieces, boards float64
			for b.Loop() {
				rate := testenv.Must(w.rate(b.Context(), local, 100*time.Millisecond))(b)
				pieces = max(pieces, rate.PiecesPerSecond)
				boards = max(boards, rate.BoardsPerSecond)
			}
			b.ReportMetric(pieces, "best-pieces/s")
			if w.countsBoards {
				b.ReportMetric(boards, "best-boards/s")
			}
		})
	}
}

// BenchmarkWideBeam plays games of the row versus one position at a time, with a beam as wide as in a duel.
func BenchmarkWideBeam(b *testing.B) {
	w := testenv.Must(chooseWorkloads([]string{"versus"}))(b)[0]
	player := testenv.Must(w.player())(b)
	player.Beam = 150
	ranker := testenv.Must(sim.NewRanker(player))(b)

	seed := board.Seed(1)
	state := w.rules.Deal(w.rules.NewState(seed))
	var boards int64
	for b.Loop() {
		ranking := ranker.Rank(w.rules, state, nil)
		boards += ranking.Boards
		state = w.rules.Deal(w.rules.Play(state, ranking.Moves[0]).State)
		if state.Over() {
			seed++
			state = w.rules.Deal(w.rules.NewState(seed))
		}
	}
	b.ReportMetric(float64(boards)/float64(b.N), "boards/op")
	b.ReportMetric(float64(boards)/b.Elapsed().Seconds(), "boards/s")
}
