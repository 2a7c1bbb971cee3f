package run

import (
	"math"
	"time"

	"stackwright/internal/settings"
	"stackwright/internal/train"
)

// Limits say when a run stops: at the first that is reached. Zero means none.
type Limits struct {
	Generations int           `json:"generations,omitempty"` // in all
	Time        time.Duration `json:"time,omitempty"`        // of tuning, since these limits were set
	Budget      int64         `json:"budget,omitempty"`      // pieces in all
	Target      *float64      `json:"target,omitempty"`      // the champion's validation fitness
	Patience    int           `json:"patience,omitempty"`    // generations without clear improvement
}

// Declare ties the limits to their flags and keys.
func (l *Limits) Declare() settings.List {
	return settings.List{
		{Name: "generations", Value: settings.Count(&l.Generations, 1, math.MaxInt32), Help: "stop after this many generations in all"},
		{Name: "time", Value: settings.Duration(&l.Time), Help: "stop tuning after this long, such as 90s or 8h"},
		{Name: "budget", Value: settings.Count(&l.Budget, 1, 1e18), Help: "stop before simulating more pieces than this in all, such as 80M; in your own game, games"},
		{Name: "target", Value: settings.Amount(&l.Target), Help: "stop when the champion's validation fitness reaches this (for judge, minus the pieces)"},
		{Name: "patience", Value: settings.Count(&l.Patience, 1, math.MaxInt32), Help: "stop after this many generations without clear improvement"},
	}
}

// DefaultLimits returns the short run for a user who gives no limit.
func DefaultLimits(t train.About) Limits {
	budget := t.Goal().DefaultBudget
	return Limits{Budget: min(budget, 2*budget/t.MoveCost)} // a search may take up to twice the time
}

// Reason is why a run stopped.
type Reason string

// The reasons.
const (
	ByGenerations Reason = "generations"
	ByTime        Reason = "time"
	ByBudget      Reason = "budget"
	ByTarget      Reason = "target"
	ByPatience    Reason = "patience"
)

// Explain completes the sentence "Stopped because".
func (r Reason) Explain() string {
	return map[Reason]string{
		ByGenerations: "it reached the limit on generations",
		ByTime:        "it reached the time limit",
		ByBudget:      "another generation would pass the budget",
		ByTarget:      "the champion reached the target fitness",
		ByPatience:    "of stagnation: its patience ran out with no clear improvement",
	}[r]
}

// reached returns the limit that ends the run here, or "".
func (l Limits) reached(s train.Progress, elapsed time.Duration) Reason {
	switch {
	case s.Generation == 0:
		return ""
	case l.Target != nil && s.Fitness >= *l.Target:
		return ByTarget
	case l.Generations > 0 && s.Generation >= l.Generations:
		return ByGenerations
	case l.Budget > 0 && s.Pieces+s.LastCost > l.Budget:
		return ByBudget
	case l.Patience > 0 && s.Generation-s.Improved >= l.Patience:
		return ByPatience
	case l.Time > 0 && elapsed >= l.Time:
		return ByTime
	}
	return ""
}

// done returns the share of the run that is over, or -1 if no limit tells.
func (l Limits) done(s train.Progress, elapsed time.Duration) float64 {
	share := -1.0
	for _, part := range [][2]float64{
		{float64(s.Generation), float64(l.Generations)}, {float64(s.Pieces), float64(l.Budget)}, {float64(elapsed), float64(l.Time)},
	} {
		if part[1] > 0 {
			share = max(share, min(1, part[0]/part[1]))
		}
	}
	return share
}

// Flags returns the flags that give these limits.
func (l Limits) Flags() string { return l.Declare().Flags() }
