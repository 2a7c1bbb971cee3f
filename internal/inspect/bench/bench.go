// Package bench measures the simulator's speed on the work that users give it.
package bench

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim"
	"stackwright/weights"
)

// Options say what to measure.
type Options struct {
	Workers         int
	Time            time.Duration // for each case and kernel
	Cases           []string      // all, if empty
	SignaturePieces int64
}

// workload is a shipped policy at some work, on 10x20.
type workload struct {
	name, about string
	policy      string
	set         string // features that the policy is padded to, with the least weight
	rules       board.Rules
	plan        sim.Plan // for one worker
}

func workloads() []workload {
	survival := board.Rules{Objective: board.Survival, Height: 20, Randomizer: board.Uniform}
	capped, games := survival, sim.Plan{Method: sim.Games, Parts: 1, Size: 1024}
	capped.MaxPieces = 250
	single := survival
	single.MaxPieces = 50_000
	withHold, withPreview := capped, capped
	withHold.Hold, withPreview.Preview, withPreview.MaxPieces = true, 1, 50
	short := capped
	short.Height = 10
	return []workload{
		{"dellacherie", "whole games", "dellacherie", "dellacherie", capped, games},
		{"dt", "whole games of dt20", "dt20", "dt", capped, games},
		{"classic", "whole games of lee", "lee", "classic", capped, games},
		{"standard", "whole games", "dt20", "standard", capped, games},
		{"contest", "whole games", "dt20", "contest", capped, games},
		{"rich", "whole games", "dt20", "rich", capped, games},
		{"formulas", "dt20, with three formulas", "dt20", "formulas", capped, games},
		{"splitting", "dt, with its tall stacks", "dt20", "dt", survival, sim.Plan{Method: sim.Splitting, Parts: 6, Size: 100}},
		{"tree", "standard, on the judge's tree", "dt20", "standard", board.JudgeRules(), sim.Plan{Method: sim.Orders, Parts: 8}},
		{"hold", "dellacherie, with hold", "dellacherie", "dellacherie", withHold, games},
		{"preview", "dellacherie, with preview 1 and beam 8", "dellacherie", "dellacherie", withPreview, games},
		{"beam-all", "lee-original: preview 1, beam all", "lee-original", "", withPreview, games},
		{"critic", "critic10, on 10x10", "critic10", "", short, games},
		{"one-game", "dellacherie, one long game", "dellacherie", "dellacherie", single, sim.Plan{Method: sim.Games, Parts: 1, Size: 1}},
	}
}

// rate plays for at least that long.
func (w workload) rate(ctx context.Context, local *sim.Local, atLeast time.Duration) (Rate, error) {
	policy, err := weights.Shipped(w.policy)
	if err != nil {
		return Rate{}, err
	}
	for _, set := range features.Sets() {
		for _, f := range set.Features {
			if set.Name == w.set && policy.Weights[f.Name] == 0 {
				policy.Weights[f.Name] = -1e-3
			}
		}
	}
	if w.set == "formulas" {
		policy.Formulas = features.Formulas{}
		for name, builtIn := range map[string]string{"my_burial": "burial", "my_t_slots": "t_slots"} {
			policy.Formulas[name] = features.ByName(builtIn).Formula().Text
		}
		policy.Formulas["my_range"] = "max(heights) - min(heights)"
		for name := range policy.Formulas {
			policy.Weights[name] = -1e-2
		}
	}
	player, err := policy.Player()
	if err != nil {
		return Rate{}, err
	}
	if w.plan.Parts *= local.Workers(); w.plan.Method == sim.Games {
		w.plan.Size *= int64(local.Workers())
	}
	began, pieces := time.Now(), int64(0)
	for ; pieces == 0 || time.Since(began) < atLeast; w.plan.Seed++ {
		scores, err := sim.Measure(ctx, local, w.rules, w.plan, player)
		if err != nil {
			return Rate{}, err
		}
		pieces += scores[0].Pieces
	}
	return Rate{w.name, local.Kernel(), float64(pieces) / time.Since(began).Seconds(), w.about}, nil
}

// Results are a benchmark's figures.
type Results struct {
	Workers    int               `json:"workers"`
	Rates      []Rate            `json:"rates"`
	Signatures map[string]string `json:"signatures"` // by kernel
}

// Rate is the speed of one kernel at one case.
type Rate struct {
	Case            string  `json:"case"`
	Kernel          string  `json:"kernel"`
	PiecesPerSecond float64 `json:"pieces_per_second"`
	about           string
}

// Run measures every kernel that this CPU has, or the one that the environment names.
func Run(ctx context.Context, o Options) (*Results, error) {
	cases, names := workloads(), []string{"none"}
	for _, w := range cases {
		names = append(names, w.name)
	}
	for _, name := range o.Cases {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown row %.40q: use %s", name, strings.Join(names, ", "))
		}
	}
	kernels := sim.Kernels()
	if os.Getenv("STACKWRIGHT_KERNEL") != "" {
		kernels = []string{""}
	}
	r := &Results{Workers: o.Workers, Rates: []Rate{}, Signatures: map[string]string{}}
	for _, kernel := range kernels {
		local, err := sim.NewLocal(o.Workers, kernel)
		if err != nil {
			return nil, err
		}
		if r.Signatures[local.Kernel()], err = local.Signature(ctx, o.SignaturePieces); err != nil {
			return nil, err
		}
		for _, w := range cases {
			if len(o.Cases) > 0 && !slices.Contains(o.Cases, w.name) {
				continue
			}
			rate, err := w.rate(ctx, local, o.Time)
			if err != nil {
				return nil, err
			}
			r.Rates = append(r.Rates, rate)
		}
	}
	return r, nil
}

// Check returns an error if the kernels played different moves.
func (r *Results) Check() error {
	if len(slices.Compact(slices.Sorted(maps.Values(r.Signatures)))) > 1 {
		return fmt.Errorf("the kernels' signatures differ, which is a bug: %v", r.Signatures)
	}
	return nil
}

func (r *Results) String() string {
	var s strings.Builder
	fmt.Fprintf(&s, "%-7s %-12s %12s   (10x20, workers: %d)\n", "kernel", "case", "pieces/s", r.Workers)
	for _, rate := range r.Rates {
		fmt.Fprintf(&s, "%-7s %-12s %12.0f   %s\n", rate.Kernel, rate.Case, rate.PiecesPerSecond, rate.about)
	}
	for _, kernel := range slices.Sorted(maps.Keys(r.Signatures)) {
		fmt.Fprintf(&s, "signature %-7s %s\n", kernel, r.Signatures[kernel])
	}
	return strings.TrimSuffix(s.String(), "\n")
}
