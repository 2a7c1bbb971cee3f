package run_test

import (
	"testing"

	"stackwright/internal/run"
	"stackwright/internal/testenv"
	"stackwright/internal/train/own"
	"stackwright/weights"
)

// A sweep checks its stored runs against the settings that its command gives now.
func TestARunThatWasStoredWithNoBaseGoesOn(t *testing.T) {
	start := func(base *weights.Policy) *own.State {
		settings := own.Settings{Params: []string{"holes"}, Algorithm: "cmaes", Start: weights.Vector{"holes": -1}}
		settings.Base = base
		return testenv.Must(own.Start(settings))(t)
	}
	wanted := start(testenv.Must(weights.Shipped("dt20"))(t))
	for base, goesOn := range map[*weights.Policy]bool{nil: true, testenv.Must(weights.Shipped("dt10"))(t): false} {
		stored := testenv.Must(run.Create(t.TempDir(), start(base), run.Limits{Generations: 1}))(t)
		if err := stored.CheckSettings(wanted); (err == nil) != goesOn {
			t.Errorf("with the base %v, the check gives %.200v", base, err)
		}
		stored.Close()
	}
}
