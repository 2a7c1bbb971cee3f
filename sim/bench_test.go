package sim_test

import (
	"testing"

	"stackwright/board"
	"stackwright/internal/dev/testenv"
	"stackwright/sim"
)

// BenchmarkGames is the whole path for one worker, for profiling.
func BenchmarkGames(b *testing.B) {
	rules := survival(20, board.Uniform)
	rules.MaxPieces = 250
	for _, kernel := range sim.Kernels() {
		for _, name := range []string{"dellacherie", "dt20"} {
			b.Run(kernel+"/"+name, func(b *testing.B) {
				local, player, pieces := testenv.Must(sim.NewLocal(1, kernel))(b), shipped(b, name), int64(0)
				for b.Loop() {
					pieces += measure(b, local, rules, sim.GamesPlan(rules, board.Seed(pieces), 1024), player).Pieces
				}
				b.ReportMetric(float64(pieces)/b.Elapsed().Seconds(), "pieces/s")
			})
		}
	}
}

// BenchmarkSearch is preview 1 with beam 8, for profiling.
func BenchmarkSearch(b *testing.B) {
	rules := survival(20, board.Uniform)
	rules.MaxPieces, rules.Preview = 50, 1
	local, player, pieces := testenv.Must(sim.NewLocal(1, ""))(b), shipped(b, "dellacherie"), int64(0)
	for b.Loop() {
		pieces += measure(b, local, rules, sim.GamesPlan(rules, board.Seed(pieces), 1024), player).Pieces
	}
	b.ReportMetric(float64(pieces)/b.Elapsed().Seconds(), "pieces/s")
}
