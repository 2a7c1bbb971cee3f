package run

import (
	"context"
	"strings"
	"testing"
	"time"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/weights"
)

// slowTester has done so much work of its final test when the time is up.
type slowTester struct {
	train.Trainer
	done int64
}

func (s slowTester) Test(ctx context.Context, _ train.Machines, _ int64) (train.Result, error) {
	<-ctx.Done()
	return train.Result{Score: &weights.Score{}, Work: s.done}, context.Cause(ctx)
}

func TestATestThatTheClockCutsShortIsRecordedAsItWasPlayed(t *testing.T) {
	const done, planned = 30, 1000
	r := createWide(t)
	r.Trainer = slowTester{Trainer: r.Trainer, done: done}
	r.Limits = Limits{Time: time.Millisecond, TestBudget: planned}
	testenv.Must(attempt{Run: r, began: time.Now()}.finalTest(t.Context()))(t)
	r.Stopped = ByTime

	if !r.isWorthRetesting(Limits{TestBudget: planned}, planned) {
		t.Error("the whole test would not replace its first part")
	}
	text := string(testenv.Must(r.SettingsText())(t))
	if r.Config().Limits.TestBudget != done || !strings.Contains(text, "cut the final test short") {
		t.Error(text)
	}
}
