//go:build unix

package own

import (
	"strings"
	"testing"
	"time"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
)

// The starts of a shell script that the system can show to be idle, and of one that it cannot.
var shellStyles = []string{"", "sleep 60 >/dev/null & "}

// playSeeds plays seeds 0 to 5 in a game that scores its seed. On seed 3 it first runs the mistake.
func playSeeds(t *testing.T, style, mistake string) ([]train.Outcome, error) {
	script := style + `while read line; do seed=${line##* }; seed=${seed%?}
		if [ $seed = 3 ]; then ` + mistake + `; fi; echo $seed; done`
	program := testenv.Must(NewProgram([]string{"sh", "-c", script}, time.Second, func(string) {}))(t)
	defer program.Close()
	batch := train.Batch{Params: []string{"a"}, KeepGoing: true}
	for seed := range uint32(6) {
		batch.Trials = append(batch.Trials, train.Trial{Weights: []float64{0}, Seed: seed})
	}
	local := Local{Workers: 1, Score: program.Score}
	return local.Play(t.Context(), batch)
}

func TestAFailureIsThatOfItsOwnGameAlone(t *testing.T) {
	for mistake, cause := range map[string]string{
		"exit 1":                     "exit status 1",
		"sleep 60":                   "time limit",
		"echo oops":                  "not one number",
		"seed=nan":                   "NaN",
		"echo 77; sleep 0.1; exit 1": "exit status 1", // the stray number passes for its score at first
	} {
		for _, style := range shellStyles {
			t.Run(style+mistake, func(t *testing.T) {
				t.Parallel() // it mostly waits
				for seed, o := range testenv.Must(playSeeds(t, style, mistake))(t) {
					scored := o.Failure == nil && o.Score == float64(seed)
					failed := o.Failure != nil && strings.Contains(o.Failure.Error(), cause)
					if seed == 3 && !failed || seed != 3 && !scored {
						t.Errorf("seed %d: %+v", seed, o)
					}
				}
			})
		}
	}
}

func TestAStrayNumberStopsEvenABatchThatKeepsGoing(t *testing.T) {
	t.Parallel()
	for _, style := range shellStyles {
		outcomes, err := playSeeds(t, style, "echo 77; sleep 0.1")
		if err == nil || !strings.Contains(err.Error(), "more lines than it was sent") {
			t.Errorf("%q: %v, %v", style, outcomes, err)
		}
	}
}

func TestAWholeValueIsSentAsAnInteger(t *testing.T) {
	zero := 0.0
	got := train.Trial{Weights: []float64{3, -zero, 1e22, 0.5}}.Request([]string{"a", "b", "c", "d"})
	const want = `{"weights": {"a": 3, "b": 0, "c": 10000000000000000000000, "d": 0.5}, "seed": 0}` + "\n"
	if string(got) != want {
		t.Error(string(got))
	}
}
