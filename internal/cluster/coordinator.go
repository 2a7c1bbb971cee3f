package cluster

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/train"
	"stackwright/sim"
)

// Coordinator is a sim.Simulator, or a train.OwnGame, whose games are played by the workers.
type Coordinator struct {
	roster
	// These play the replays: of the simulator's jobs, and of the user's own game.
	local *sim.Local
	own   train.Scorer
	audit audit

	batch   atomic.Int64             // the number of the batch that is being played
	results chan *nats.Msg           // as they come from the workers
	partial map[string]partialResult // by transfer; only onChunk uses it
	work    atomic.Int64             // of the accepted results, in the kind's unit
	refusal atomic.Pointer[error]    // the latest reason why the server did not take a job

	jobPieces map[sim.Method]int64 // in an average job of the method's last batch
	waiting   bool                 // the user has been told that no worker is there

	// Of its own worker, if it has one.
	self    string
	stop    context.CancelFunc
	serving sync.WaitGroup
}

// Coordinate connects a run to the server. The coordinator also works on that
// many threads itself; with 0 it plays only its replays, on local.
// own is the user's own game, if the run is of that.
func Coordinate(
	ctx context.Context, a Access, local *sim.Local, own train.Scorer, threads int, print func(string),
) (*Coordinator, error) {
	const resultBacklog = 1 << 14
	l, err := connect(ctx, a, local, print)
	if err != nil {
		return nil, err
	}
	self, err := newWorker(l, threads, local.Kernel(), own)
	if err != nil {
		l.Close()
		return nil, err
	}
	c := &Coordinator{
		roster:    roster{link: l, run: rand.Text(), kind: self.executor.kind(), members: map[string]*member{}},
		local:     local,
		own:       own,
		audit:     audit{workers: map[string]*sampling{}, loneFailures: map[string]int{}},
		results:   make(chan *nats.Msg, resultBacklog),
		partial:   map[string]partialResult{},
		jobPieces: map[sim.Method]int64{},
	}
	if err := c.announce(ctx); err != nil {
		l.Close()
		return nil, l.errorf("%v", err)
	}
	ctx, c.stop = context.WithCancel(ctx)
	if threads > 0 {
		c.startOwnWorker(ctx, self)
	}
	return c, nil
}

// announce subscribes to the run's subjects, makes its queue, and asks every worker for its status.
func (c *Coordinator) announce(ctx context.Context) error {
	if _, err := c.ChanSubscribe(resultsPrefix+c.run, c.results); err != nil {
		return err
	}
	handlers := map[string]nats.MsgHandler{
		chunksPrefix + c.run:  c.onChunk,
		receiptPrefix + c.run: c.onReceipt,
		runPrefix + c.run:     c.onBatchRequest,
		statusSubject:         c.onStatus,
	}
	for subject, handler := range handlers {
		if _, err := c.Subscribe(subject, handler); err != nil {
			return err
		}
	}
	if _, err := c.queue(ctx); err != nil {
		return err
	}
	return c.Publish(rollCall, nil)
}

// startOwnWorker has a worker serve this run alone, until the context ends.
func (c *Coordinator) startOwnWorker(ctx context.Context, w *worker) {
	c.self = w.name
	w.onlyRun = c.run
	c.serving.Go(func() {
		if err := w.serve(ctx); err != nil {
			c.note("%v", err)
		}
	})
}

// Pieces returns how many pieces, or games of the user's own, the workers have played for this coordinator.
func (c *Coordinator) Pieces() int64 { return c.work.Load() }

// Server returns the server's URL, without any login.
func (c *Coordinator) Server() string { return c.server }

// Flags returns the flags that give another command the same access to the server. They hold no secret.
func (c *Coordinator) Flags() string { return c.flags }

// Close removes the run from the server, and disconnects.
func (c *Coordinator) Close() {
	c.stop()
	c.serving.Wait()
	if c.IsConnected() {
		c.removeQueue()
	}
	c.Conn.Close()
}

// onReceipt hears the server's answer to a job that was published.
func (c *Coordinator) onReceipt(m *nats.Msg) {
	var receipt struct{ Error *jetstream.APIError }
	if decode(m.Data, &receipt) == nil && receipt.Error != nil {
		c.refused(receipt.Error)
	}
}

// refused tells the user of the first job of a batch that the server does not take.
func (c *Coordinator) refused(err error) {
	if c.refusal.Swap(&err) == nil {
		c.note("the NATS server did not take a job, which will be sent again: %v", err)
	}
}
