package config

import (
	"math"
	"time"
)

// Limits say when a run stops: at the first that is reached. Zero means none.
type Limits struct {
	Generations int           `json:"generations,omitempty"` // in all
	Time        time.Duration `json:"time,omitempty"`        // since these limits were set, with the final test
	Budget      int64         `json:"budget,omitempty"`      // pieces in all, with the final test
	Target      *float64      `json:"target,omitempty"`      // a fitness that validation has assured
	Patience    int           `json:"patience,omitempty"`    // validations without a gain
	// TestBudget is the most work for the final test. It stops nothing.
	TestBudget int64 `json:"test_budget,omitempty"`
}

// Keys returns the limits' keys.
func (l *Limits) Keys() Keys {
	return Keys{
		{
			Name: "generations", Value: Count(1, math.MaxInt32).In(&l.Generations),
			Help: "stop after this many generations in all",
		},
		{
			Name: "time", Value: Duration().In(&l.Time),
			Help: "finish within this long, final test included, such as 90s or 8h",
		},
		{
			Name: "budget", Value: Count[int64](1, 1e18).In(&l.Budget),
			Help: "finish within this many pieces, final test included, such as 80M; in your own game, games",
		},
		{
			Name: "target", Value: amount().Optional(&l.Target),
			Help: "stop when the champion's fitness is at least this, beyond noise " +
				"(for judge, minus the pieces; with --minimize, at most this)",
		},
		{
			Name: "patience", Value: Count(1, math.MaxInt32).In(&l.Patience),
			Help: "stop after this many validated generations without a gain",
		},
		{
			Name: "test-budget", Value: Count[int64](2, 1e12).In(&l.TestBudget),
			Help: "the most pieces, or games of your own, for the final test (default: a share of the run)",
		},
	}
}
