package run

import (
	"fmt"
	"time"

	"stackwright/board"
	"stackwright/internal/tune"
)

// Limits say when a run stops: at the first that is reached. Zero means none.
type Limits struct {
	Generations int           `json:"generations,omitempty"` // in all
	Time        time.Duration `json:"time,omitempty"`        // of tuning, since these limits were set
	Budget      int64         `json:"budget,omitempty"`      // pieces in all
	Target      *float64      `json:"target,omitempty"`      // the champion's validation fitness
	Patience    int           `json:"patience,omitempty"`    // generations without clear improvement
}

// DefaultLimits returns the short run for a user who gives no limit.
func DefaultLimits(rules board.Rules) Limits {
	if rules.Objective == board.Judge {
		return Limits{Budget: 60e6}
	}
	return Limits{Budget: 200e6}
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
		ByBudget:      "another generation would pass the budget of pieces",
		ByTarget:      "the champion reached the target fitness",
		ByPatience:    "of stagnation: its patience ran out with no clear improvement",
	}[r]
}

// reached returns the limit that ends the run here, or "".
func (l Limits) reached(s *tune.State, elapsed time.Duration) Reason {
	switch {
	case s.Generation == 0:
		return ""
	case l.Target != nil && s.Champion.Fitness >= *l.Target:
		return ByTarget
	case l.Generations > 0 && s.Generation >= l.Generations:
		return ByGenerations
	case l.Budget > 0 && s.Pieces+s.LastCost > l.Budget:
		return ByBudget
	case l.Patience > 0 && s.Generation-s.Champion.Improved >= l.Patience:
		return ByPatience
	case l.Time > 0 && elapsed >= l.Time:
		return ByTime
	}
	return ""
}

// done returns the share of the run that is over, or -1 if no limit tells.
func (l Limits) done(s *tune.State, elapsed time.Duration) float64 {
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

// Flags returns the flags that give these limits, each after a space.
func (l Limits) Flags() (flags string) {
	add := func(set bool, name string, value any) {
		if set {
			flags += fmt.Sprintf(" --%s %v", name, value)
		}
	}
	add(l.Generations > 0, "generations", l.Generations)
	add(l.Time > 0, "time", l.Time)
	add(l.Budget > 0, "budget", l.Budget)
	add(l.Patience > 0, "patience", l.Patience)
	if l.Target != nil {
		add(true, "target", *l.Target)
	}
	return flags
}

func (l Limits) same(o Limits) bool {
	sameTarget := l.Target == o.Target || l.Target != nil && o.Target != nil && *l.Target == *o.Target
	l.Target, o.Target = nil, nil
	return sameTarget && l == o
}
