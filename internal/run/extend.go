package run

import "stackwright/internal/train"

// This file gives a run new limits: those of "evolve resume", or those of a sweep that was extended.

// SetLimits replaces all the limits, and reports whether there is work to do.
// Limits that stop nothing keep the old ones, and may only set the size of the final test.
func (r *Run) SetLimits(l Limits) (hasWork bool, err error) {
	finished := r.Stopped != ""
	switch {
	case l == (Limits{}):
		return !finished, nil
	case l.stopsNothing() && finished:
		// The tuning is over, so its budget and time no longer bind the test.
		l.Generations = r.Generation()
	case l.stopsNothing():
		testBudget := l.TestBudget
		l = r.Limits
		l.TestBudget = testBudget
	}
	if err := l.checkRoomForTest(r.Trainer); err != nil {
		return false, err
	}
	return r.replaceLimits(l), nil
}

// replaceLimits is SetLimits for limits that are whole.
func (r *Run) replaceLimits(l Limits) (hasWork bool) {
	finished := r.Stopped != ""
	canTune := l.reached(r.Trainer, 0, 0) == ""
	if finished && !canTune && !r.isWorthRetesting(l, l.testWork(r.Trainer, 0, 0)) {
		return false
	}
	if r.Final != nil {
		r.Earlier = &Tested{Generation: r.Generation(), Policy: r.Best(), Beside: r.Beside}
	}
	r.Changed = r.Changed || l.Flags() != r.Limits.Flags() || l.Time > 0
	r.Limits = l
	r.Elapsed = 0
	r.Stopped = ""
	r.Final = nil
	r.Beside = train.Comparisons{}
	return true
}

// isWorthRetesting reports whether a test of that much work should replace the last test of the same champion.
// It must be larger, or else be of just the size that the user asked for.
func (r *Run) isWorthRetesting(l Limits, work int64) bool {
	if work == l.TestBudget {
		return work != r.TestWork
	}
	sizeIsKnown := r.TestWork > 0
	return sizeIsKnown && work > r.TestWork
}

// A sweep keeps its runs alike: each must end as a new run under the sweep's limits would.

// Covers reports whether the limits are the old ones, but for a greater budget or time.
func (l Limits) Covers(old Limits) bool {
	if old.Budget > 0 {
		old.Budget = max(old.Budget, l.Budget)
	}
	if old.Time > 0 {
		old.Time = max(old.Time, l.Time)
	}
	return l.Flags() == old.Flags()
}

// CanEndAs reports whether the run can be brought to end as a new run under those limits would.
func (r *Run) CanEndAs(l Limits) bool {
	if !l.Covers(r.Limits) {
		return false
	}
	if !r.Changed {
		return true
	}
	// It has had other limits, and may have gone past these. Only a count can show that it did not.
	if l.Time > 0 || l.Target != nil || l.Patience > 0 {
		return false
	}
	p := r.Trainer.Progress()
	pastGenerations := l.Generations > 0 && p.Generation > l.Generations
	pastBudget := l.Budget > 0 && p.Work > l.tuningBudget(r.Trainer.TestCost())
	return !pastGenerations && !pastBudget
}

// RaiseLimits gives the run limits that it CanEndAs, as if it had begun with them.
// So, unlike with SetLimits, the time that it has had still counts.
func (r *Run) RaiseLimits(l Limits) error {
	if l.Flags() == r.Limits.Flags() {
		return nil
	}
	elapsed := r.Elapsed
	r.replaceLimits(l)
	r.Limits = l // also for a run that stays finished, as another limit ended it
	r.Elapsed = elapsed
	r.Changed = false
	return r.save()
}
