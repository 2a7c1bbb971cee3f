package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/sim"
)

// Coordinator is a sim.Simulator whose games are played by the workers.
type Coordinator struct {
	roster
	local   *sim.Local // for spot checks
	self    string     // the name of its own worker, if it has one
	run     string
	batch   atomic.Int64
	results chan *nats.Msg
	pieces  atomic.Int64

	jobCost   map[sim.Method]int64 // pieces in a job of the last batch
	unchecked int64                // pieces accepted, less checkShare times those re-checked
	waiting   bool                 // the user has been told that no worker is there

	stop    context.CancelFunc
	helpers sync.WaitGroup
}

// Coordinate connects a run to the server. The coordinator also works on that
// many threads itself; with 0 it plays only its spot checks, on local.
func Coordinate(ctx context.Context, a Access, local *sim.Local, threads int, print func(string)) (*Coordinator, error) {
	l, err := connect(ctx, a, local, print)
	if err != nil {
		return nil, err
	}
	c := &Coordinator{
		roster: roster{link: l, members: map[string]*member{}}, local: local, run: rand.Text(),
		results: make(chan *nats.Msg, 1<<14), jobCost: map[sim.Method]int64{},
	}
	_, errResults := l.ChanSubscribe(resultsPrefix+c.run, c.results)
	_, errStatus := l.Subscribe(statusSubject, c.onStatus)
	_, errRun := l.Subscribe(runPrefix+c.run, func(m *nats.Msg) {
		_ = m.Respond(strconv.AppendInt(nil, c.batch.Load(), 10)) // unanswered, a worker just plays on
	})
	own, errOwn := newWorker(l, threads, local.Kernel())
	if err := errors.Join(errResults, errStatus, errRun, errOwn, l.Publish(rollCall, nil)); err != nil {
		l.Close()
		return nil, err
	}
	ctx, c.stop = context.WithCancel(ctx)
	if threads > 0 {
		c.self = own.name
		c.helpers.Go(func() {
			if err := own.serve(ctx); err != nil {
				c.note("%v", err)
			}
		})
	}
	return c, nil
}

// Pieces returns how many pieces the workers have played for this coordinator.
func (c *Coordinator) Pieces() int64 { return c.pieces.Load() }

// Server returns the server's URL, without any login.
func (c *Coordinator) Server() string { return c.server }

// Close disconnects. It leaves the run's jobs for the workers to drop: a purge
// would touch the queue that other runs share.
func (c *Coordinator) Close() {
	c.stop()
	c.helpers.Wait()
	c.Conn.Close()
}

func (c *Coordinator) subject() string { return jobsPrefix + c.id.token() + "." + c.run }

// queued returns how many of this run's jobs the server holds.
func (c *Coordinator) queued(ctx context.Context) (uint64, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*beat)
	defer cancel()
	stream, err := c.js.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		_, err = c.queue(ctx)
		return 0, err
	} else if err != nil {
		return 0, err
	}
	info, err := stream.Info(ctx, jetstream.WithSubjectFilter(c.subject()))
	if err != nil {
		return 0, err
	}
	return info.State.Subjects[c.subject()], nil
}
