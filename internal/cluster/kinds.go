package cluster

import (
	"context"
	"encoding/json"

	"stackwright/internal/train"
)

// A cluster plays one of two kinds of game: the simulator's, in batches.go, or the user's own, in trials*.go.
// Each has a gameKind, a load for the coordinator and an executor for the workers.
// newExecutor is the one place that chooses between them.

// gameKind is what the rest of the package has to know of a kind of game.
type gameKind struct {
	name string // in messages
	unit string // of work
	// commandEnding is what a worker's command needs after its flags.
	commandEnding string
	// unsuitedNote, unless it is empty, tells the user what a worker of another kind lacks.
	unsuitedNote string
	// stopsWrongWorkers says that a worker with a wrong result is of no use to any run, and so is told to stop.
	stopsWrongWorkers bool
}

// load is the games of one batch, cut into parts of a message each. Each game's result is an R.
type load[R any] interface {
	Parts() int
	// Task returns what a worker needs to play a part.
	Task(part int) json.RawMessage
	// Share puts on the server what the tasks only name. It is called again after any loss.
	Share(context.Context)
	// Read decodes what came of a part, or returns an error if it cannot be that part's.
	Read(part int, o outcome) (reading[R], error)
}

// reading is what a worker says of a part.
type reading[R any] struct {
	results []R
	cost    int64    // in the unit of its kind of game
	claims  []*claim // one for each game
}

// executor plays one kind of game on a worker's threads.
type executor interface {
	kind() gameKind
	// accept decodes a task of a run, and refuses one that is too large to play safely.
	accept(run string, task json.RawMessage) (playable, error)
	// played returns the work done so far, in the kind's unit.
	played() int64
}

// playable plays a task on the worker's thread of that number. After an error, there is nothing to send.
type playable func(ctx context.Context, thread int) (outcome, error)

// newExecutor returns a worker's executor: of the user's own game, or if that is nil of the simulator, on that kernel.
func newExecutor(w *worker, kernel string, own train.Scorer) (executor, error) {
	if own != nil {
		return &trialExecutor{worker: w, score: own}, nil
	}
	return newBatchExecutor(w.link, w.threads, kernel)
}
