package sim

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"stackwright/sim/internal/kernel"
)

// MaxWorkers is the most workers that a Local can have.
const MaxWorkers = 1024

// kernelVariable is the environment variable that may name a kernel.
const kernelVariable = "STACKWRIGHT_KERNEL"

// Local simulates on this machine. It runs one batch at a time.
type Local struct {
	// These may be read while a batch runs.
	kind     atomic.Pointer[kernel.Kind]
	progress progress

	mu      sync.Mutex // guards the rest
	workers []*worker
	// watch, if not nil, is told of each game that ends under the method Games: one at a time, in no fixed order.
	watch func(GameEnd)
	// Until the kernel is settled, expected is the most pieces that the work so far could take.
	settled  bool
	expected float64
}

// progress counts work as it is done.
type progress struct{ pieces, games, boards atomic.Int64 }

// Kernels lists the kernels that this CPU can run.
func Kernels() []string {
	var names []string
	for _, k := range kernel.Available() {
		names = append(names, string(k))
	}
	return names
}

// NewLocal returns a simulator with that many workers, or one a core for 0.
// The kernel is one of Kernels; "" takes $STACKWRIGHT_KERNEL, or failing that the best for this CPU: see Warm.
func NewLocal(workers int, kernelName string) (*Local, error) {
	if workers < 0 || workers > MaxWorkers {
		return nil, fmt.Errorf("workers must be 1 to %d, not %d", MaxWorkers, workers)
	}
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	source := ""
	if kernelName == "" {
		kernelName = os.Getenv(kernelVariable)
		source = kernelVariable + ": "
	}
	kind, err := kernel.Choose(kernelName)
	if err != nil {
		return nil, fmt.Errorf("%s%w", source, err)
	}
	l := &Local{settled: kernelName != ""}
	l.kind.Store(&kind)
	for range workers {
		l.workers = append(l.workers, &worker{kind: kind, progress: &l.progress})
	}
	return l, nil
}

// Run implements Simulator.
func (l *Local) Run(ctx context.Context, b *Batch) ([]Result, error) {
	players, err := b.checkedPlayers()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	results := methods[b.Method].run(ctx, &team{local: l, batch: b, players: players})
	return results, context.Cause(ctx)
}

// bestKernel is the best kernel for long work, found once in a process.
var bestKernel = sync.OnceValue(func() kernel.Kind {
	kind, err := kernel.SelfTest()
	if err != nil {
		fmt.Fprintln(os.Stderr, "note:", err)
	}
	return kind
})

// tinyWork is the pieces that are played in less time than it takes to try another kernel.
const tinyWork = 50_000

// Warm settles on the kernel for long work, unless one was named. A kernel that we could not test on hardware is
// taken only if it passes a self-test against pure Go, and is faster; a mismatch is noted on stderr.
// A simulator does this by itself once its work is no longer tiny.
func (l *Local) Warm() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.expect(tinyWork)
}

// expect takes note of work of up to that many pieces. The caller holds the lock.
func (l *Local) expect(pieces float64) {
	l.expected += pieces
	if l.settled || l.expected < tinyWork {
		return
	}
	kind := bestKernel()
	for _, w := range l.workers {
		w.setKind(kind)
	}
	l.kind.Store(&kind)
	l.settled = true
}

// Kernel returns the name of the kernel in use.
func (l *Local) Kernel() string { return string(*l.kind.Load()) }

// Workers returns the number of workers.
func (l *Local) Workers() int { return len(l.workers) }

// Pieces returns how many pieces have been simulated so far. It may be called
// while a batch runs, and then lags a little.
func (l *Local) Pieces() int64 { return l.progress.pieces.Load() }

// Games returns how many whole games have ended so far. It may be called while a batch runs.
func (l *Local) Games() int64 { return l.progress.games.Load() }

// Boards returns how many boards have been weighed so far: one for each move that a player has rated, in any search.
// Like Pieces, it lags a little while a batch runs.
func (l *Local) Boards() int64 { return l.progress.boards.Load() }
