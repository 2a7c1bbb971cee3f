package run

import (
	"time"

	"stackwright/internal/config"
	"stackwright/internal/train"
)

// Limits say when a run stops: at the first that is reached. Zero means none.
type Limits config.Limits

// Flags returns the flags that give these limits.
func (l Limits) Flags() string {
	given := config.Limits(l)
	return given.Keys().Flags()
}

// stopsNothing reports whether a run would go on for ever under these limits.
func (l Limits) stopsNothing() bool { return l == Limits{TestBudget: l.TestBudget} }

// OrDefault returns the limits, or those of a short run if they would stop nothing.
func (l Limits) OrDefault(about train.About) Limits {
	if l.stopsNothing() {
		budget := about.Game.DefaultBudget
		l.Budget = min(budget, 2*budget/about.MoveCost) // a search may take up to twice the time
		// A large test that the user asked for is added, and takes nothing more from the tuning.
		l.Budget += max(l.TestBudget-l.Budget/3, 0)
	}
	return l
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
		ByBudget:      "the budget has no room for another generation",
		ByTarget:      "the champion reached the target fitness",
		ByPatience:    "of stagnation: its patience ran out with no clear improvement",
	}[r]
}

// reached returns the limit that ends the tuning here, or "". rate is the work a second, or 0 if that is not known.
func (l Limits) reached(t train.Trainer, elapsed time.Duration, rate float64) Reason {
	s := t.Progress()
	switch {
	case s.Generation == 0:
		return ""
	case l.Target != nil && s.Assured != nil && *s.Assured >= t.About().Game.Shown(*l.Target):
		return ByTarget
	case l.Generations > 0 && s.Generation >= l.Generations:
		return ByGenerations
	case l.Budget > 0 && s.Work+s.LastCost > l.tuningBudget(t.TestCost()):
		return ByBudget
	case l.Patience > 0 && s.Stale >= l.Patience:
		return ByPatience
	case l.Time > 0 && elapsed >= l.tuningTime(t.TestCost(), rate):
		return ByTime
	}
	return ""
}

// done returns the share of the tuning that is over, or -1 if no limit tells.
// work is that of the generation under way.
func (l Limits) done(s Status, work int64, elapsed time.Duration) float64 {
	generations := float64(s.Generation)
	if s.Planned > 0 {
		generations += min(float64(work)/float64(s.Planned), 1)
	}
	share := -1.0
	consider := func(used, limit float64) {
		if limit > 0 {
			share = max(share, min(1, used/limit))
		}
	}
	consider(generations, float64(l.Generations))
	consider(float64(s.Work+work), float64(l.Budget))
	consider(float64(elapsed), float64(l.Time))
	return share
}
