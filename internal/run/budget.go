package run

import (
	"fmt"
	"time"

	"stackwright/internal/train"
)

// This file divides --budget and --time between the tuning and its final test.

// reserve returns how much of a total, of work or of time, is kept back for a test that wants from least to usual
// of it. The test gets a fifth of the total, or up to a third if it needs that for any figure at all.
func reserve(total, least, usual float64) float64 {
	return min(usual, max(total/5, min(least, total/3)))
}

// tuningBudget returns the work within which a tuning plans its generations, if its test has that cost.
func (l Limits) tuningBudget(test train.TestCost) int64 {
	if l.TestBudget > 0 {
		return l.Budget - l.TestBudget
	}
	return l.Budget - int64(reserve(float64(l.Budget), float64(test.Least), float64(test.Usual)))
}

// tuningCeiling returns the work at which a generation that is under way is stopped. One that proves dearer than
// planned may take up to half of the test's part: to drop it would waste more than the test loses.
func (l Limits) tuningCeiling(test train.TestCost) int64 {
	kept := l.Budget - l.tuningBudget(test)
	needed := min(kept, l.testCost(test).Least)
	return l.Budget - max(kept/2, needed)
}

// testCost returns the trainer's, unless the user has set it.
func (l Limits) testCost(usual train.TestCost) train.TestCost {
	if l.TestBudget > 0 {
		return train.TestCost{Least: l.TestBudget, Usual: l.TestBudget}
	}
	return usual
}

// leastBudget returns the least under which a tuning may reach that work.
func (l Limits) leastBudget(work int64, test train.TestCost) int64 {
	l.Budget = work
	for l.tuningBudget(test) < work { // a greater budget may keep more back, but never all that was added
		l.Budget += work - l.tuningBudget(test)
	}
	return l.Budget
}

// sureBudget returns a budget under which a tuning may reach that work, whatever its test turns out to cost.
func (l Limits) sureBudget(work int64) int64 {
	if l.TestBudget > 0 {
		return work + l.TestBudget
	}
	return work / 2 * 3 // the test never has more than a third of a budget
}

// checkRoomForTest refuses a budget that cannot hold the tuning so far and a test of the size that the user set.
// Before the first generation nothing tells what the tuning needs, so firstStep sees to that.
func (l Limits) checkRoomForTest(t train.Trainer) error {
	tuned := t.Progress()
	needed := tuned.Work + l.TestBudget
	if l.Budget == 0 || l.TestBudget == 0 || tuned.Generation == 0 || needed <= l.Budget {
		return nil
	}
	return fmt.Errorf("a budget of %d cannot hold the tuning so far and --test-budget %d: "+
		"the least that would do is --budget %d", l.Budget, l.TestBudget, needed)
}

// testSlowdown allows for a test being slower than the tuning, which may have played on shorter boards.
const testSlowdown = 2

// endTime returns when the test must be over, counted from the start. The rest is for the last saves and the report.
func (l Limits) endTime() time.Duration { return l.Time - min(l.Time/20, time.Second) }

// tuningTime returns how long the tuning may take, at that rate of work a second. A rate of 0 is not known.
func (l Limits) tuningTime(test train.TestCost, rate float64) time.Duration {
	total := l.endTime().Seconds()
	kept := total / 5
	if rate > 0 {
		test = l.testCost(test)
		secondsEach := testSlowdown / rate
		kept = reserve(total, secondsEach*float64(test.Least), secondsEach*float64(test.Usual))
	}
	return time.Duration((total - kept) * float64(time.Second))
}

// fewestTestGames give a figure with an error.
const fewestTestGames = 2

// testWork returns the most work that the final test may take, after that much tuning at that rate.
func (l Limits) testWork(t train.Trainer, elapsed time.Duration, rate float64) int64 {
	cost := l.testCost(t.TestCost())
	work := cost.Usual
	if l.Budget > 0 {
		left := l.Budget - t.Progress().Work
		kept := l.Budget - l.tuningBudget(cost)
		// Less than this is left only if the run was given a budget that it had all but spent already.
		needed := min(kept, cost.Least, l.Budget/3)
		work = min(work, max(left, needed))
	}
	if l.Time > 0 && rate > 0 {
		seconds := (l.endTime() - elapsed).Seconds()
		inTime := int64(seconds * rate / testSlowdown)
		// A run that was held up has no time left, yet should end with some figure.
		briefest := cost.Least / 10
		work = min(work, max(inTime, briefest))
	}
	return max(work, fewestTestGames)
}

func (r *Run) testWork() int64 { return r.Limits.testWork(r.Trainer, r.Elapsed, r.Rate) }

// BudgetError refuses a budget that has no room for the first generation and a final test.
type BudgetError struct {
	Least int64 // a budget that would do
	Exact bool  // if not, the generation was stopped, and Least is a generous forecast
}

func (e *BudgetError) Error() string {
	const tooSmall = "the budget is too small for the first generation and a final test"
	if e.Exact {
		return fmt.Sprintf("%s: the least that would do is --budget %d", tooSmall, e.Least)
	}
	return fmt.Sprintf("%s: --budget %d would do, and less may. Or lower --population or --max-pieces",
		tooSmall, e.Least)
}
