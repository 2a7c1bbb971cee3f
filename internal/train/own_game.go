package train

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"

	"stackwright/weights"
)

// Trial is one game of the user's own.
type Trial struct {
	Weights []float64 `json:"weights"` // one for each parameter
	Seed    uint32    `json:"seed"`
}

// Request returns the line that asks a program to play the trial.
// It is built by hand, since a map would not keep the parameters in their order.
func (t Trial) Request(params []string) []byte {
	line := []byte(`{"weights": {`)
	for i, name := range params {
		if i > 0 {
			line = append(line, ", "...)
		}
		key, _ := json.Marshal(name) // a string cannot fail to be encoded
		line = fmt.Appendf(line, "%s: %s", key, weights.ParamText(t.Weights[i]))
	}
	return fmt.Appendf(line, "}, \"seed\": %d}\n", t.Seed)
}

// Scorer plays a trial. Several goroutines may call it at once.
// Its error is a *Failure if that game alone is at fault, and no other's score is in doubt.
type Scorer func(ctx context.Context, params []string, t Trial) (float64, error)

// Batch is games of the user's own that can be played in any order.
type Batch struct {
	Params []string `json:"params"`
	Trials []Trial  `json:"trials"`
	// KeepGoing makes a *Failure the outcome of its game. Otherwise it is the error of the whole batch.
	KeepGoing bool `json:"keep_going,omitempty"`
}

// Outcome is how a trial ended: with a score in the game's own sense, or else with a failure.
type Outcome struct {
	Score   float64
	Failure *Failure
}

// OwnGame plays the user's own game, here or on a cluster.
type OwnGame interface {
	// Play returns each trial's outcome, in order. If the context ends first, it returns the cause.
	Play(ctx context.Context, b Batch) ([]Outcome, error)
}

// GameChecker is a Trainer whose game is given anew each time that its run goes on.
type GameChecker interface {
	// CheckGame plays a few stored games again. It returns an *OtherGameError if a game that repeated now differs.
	CheckGame(context.Context, Machines) error
}

// FailureRanker is a Trainer that can begin to rank failed games last at any generation.
// Had it always done so, its path would have been the same, as no game of a finished generation has failed.
type FailureRanker interface {
	RankingFailuresLast() Trainer
}

// OtherGameError refuses to mix the scores of two games in one run.
type OtherGameError struct {
	Request     []byte
	Stored, Now float64
}

func (e *OtherGameError) Error() string {
	return fmt.Sprintf("this is not the game that the run was tuned in: it scores %v where that scored %v, for %.300s",
		e.Now, e.Stored, bytes.TrimSpace(e.Request))
}

// LargestScore bounds a score, so that no sum of squares overflows.
const LargestScore = 1e100

// CheckScore returns an error unless a game may have that score.
func CheckScore(score float64) error {
	if !(math.Abs(score) <= LargestScore) {
		return fmt.Errorf("it scored %v, and a score must be a finite number within ±%g", score, LargestScore)
	}
	return nil
}
