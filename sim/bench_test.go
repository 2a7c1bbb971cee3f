package sim_test

import (
	"testing"

	"stackwright/board"
	"stackwright/internal/dev/testenv"
	"stackwright/sim"
	"stackwright/weights"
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

// BenchmarkOthers is search, formulas and a critic, for profiling.
func BenchmarkOthers(b *testing.B) {
	rules, own := survival(20, board.Uniform), testenv.Must(weights.Shipped("dt20"))(b)
	own.Weights["height_range"], own.Weights["burial"], own.Weights["t_slots"] = -0.01, -0.01, -0.01
	for name, c := range map[string]struct {
		preview int
		player  *weights.Player
	}{"search": {1, shipped(b, "dellacherie")}, "formulas": {0, testenv.Must(own.Player())(b)}, "critic": {0, shipped(b, "critic10")}} {
		b.Run(name, func(b *testing.B) {
			rules.MaxPieces, rules.Preview = 100, c.preview
			if rules.Height = 20; c.player.Critic != nil {
				rules.Height = 10
			}
			local, pieces := testenv.Must(sim.NewLocal(1, ""))(b), int64(0)
			for b.Loop() {
				pieces += measure(b, local, rules, sim.GamesPlan(rules, board.Seed(pieces), 1024), c.player).Pieces
			}
			b.ReportMetric(float64(pieces)/b.Elapsed().Seconds(), "pieces/s")
		})
	}
}
