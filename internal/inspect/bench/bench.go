// Package bench times the simulator on the work that users give it.
package bench

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"stackwright/sim"
)

// Options say what to time.
type Options struct {
	Workers         int
	Time            time.Duration // for each case and kernel
	Cases           []string      // all, if empty
	SignaturePieces int64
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
	// BoardsPerSecond is the moves rated, each with the board that it leaves. Only the row versus gives it.
	BoardsPerSecond float64 `json:"boards_per_second,omitempty"`
	about           string
}

// Run times every kernel that this CPU has, or the one that the environment names.
func Run(ctx context.Context, o Options) (*Results, error) {
	cases, err := chooseWorkloads(o.Cases)
	if err != nil {
		return nil, err
	}
	kernels := sim.Kernels()
	if os.Getenv("STACKWRIGHT_KERNEL") != "" {
		kernels = []string{""} // for which NewLocal reads that variable
	}
	r := &Results{Workers: o.Workers, Rates: []Rate{}, Signatures: map[string]string{}}
	for _, kernel := range kernels {
		local, err := sim.NewLocal(o.Workers, kernel)
		if err != nil {
			return nil, err
		}
		signature, err := local.Signature(ctx, o.SignaturePieces)
		if err != nil {
			return nil, err
		}
		r.Signatures[local.Kernel()] = signature
		for _, w := range cases {
			rate, err := w.rate(ctx, local, o.Time)
			if err != nil {
				return nil, err
			}
			r.Rates = append(r.Rates, rate)
		}
	}
	return r, nil
}

// chooseWorkloads returns the named ones in their usual order, or all if none is named. The name "none" adds none.
func chooseWorkloads(names []string) (chosen []workload, err error) {
	known := []string{"none"}
	for _, w := range workloads() {
		known = append(known, w.name)
		if len(names) == 0 || slices.Contains(names, w.name) {
			chosen = append(chosen, w)
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown row %.40q: use %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// Check returns an error if the kernels played different moves.
func (r *Results) Check() error {
	distinct := slices.Compact(slices.Sorted(maps.Values(r.Signatures)))
	if len(distinct) > 1 {
		return fmt.Errorf("the kernels' signatures differ, which is a bug: %v", r.Signatures)
	}
	return nil
}

func (r *Results) String() string {
	var s strings.Builder
	table := tabwriter.NewWriter(&s, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "kernel\tcase\t%12s\t(10x20, workers: %d)\n", "pieces/s", r.Workers)
	for _, rate := range r.Rates {
		fmt.Fprintf(table, "%s\t%s\t%12.0f\t%s\n", rate.Kernel, rate.Case, rate.PiecesPerSecond, rate.about)
	}
	_ = table.Flush() // to memory; the signatures have columns of their own
	for _, kernel := range slices.Sorted(maps.Keys(r.Signatures)) {
		fmt.Fprintf(table, "signature %s\t%s\n", kernel, r.Signatures[kernel])
	}
	_ = table.Flush()
	return strings.TrimSuffix(s.String(), "\n")
}
