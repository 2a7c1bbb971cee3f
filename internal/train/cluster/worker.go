package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/train"
	"stackwright/sim"
)

// worker takes jobs from the runs' queues, a job at a time on each thread.
type worker struct {
	*link
	name    string
	threads []*sim.Local
	own     train.Scorer // if set, it plays only this game of the user's,
	games   atomic.Int64 // and counts them
	onlyRun string       // if set, it serves no other
	rota    rota
	critics criticCache

	mu     sync.Mutex
	latest map[string]sighting // by run
}

// sighting is what a run's coordinator last said.
type sighting struct {
	batch int64 // -1 if it is gone
	when  time.Time
}

func newWorker(l *link, threads int, kernel string, own train.Scorer) (*worker, error) {
	host, _ := os.Hostname() // the name only labels the worker
	w := &worker{link: l, own: own, name: fmt.Sprintf("%s-%d-%s", host, os.Getpid(), strings.ToLower(rand.Text()[:3])), latest: map[string]sighting{}}
	w.rota.runs = map[string]*turn{}
	for range threads {
		local, err := sim.NewLocal(1, kernel)
		if err != nil {
			return nil, err
		}
		w.threads = append(w.threads, local)
	}
	return w, nil
}

// Work serves every run on the server with as many threads as local has
// workers, until the context ends or a coordinator turns it away. If own is not nil, it serves those of that game.
func Work(ctx context.Context, a Access, local *sim.Local, own train.Scorer, print func(string)) error {
	l, err := connect(ctx, a, local, print)
	if err != nil {
		return err
	}
	defer l.Close()
	w, err := newWorker(l, local.Workers(), local.Kernel(), own)
	if err != nil {
		return err
	}
	l.note("worker %s is ready at %s: %d threads, %s kernel, signature %s", w.name, l.server, len(w.threads), local.Kernel(), l.id.Signature)
	return w.serve(ctx)
}

func (w *worker) serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var wg sync.WaitGroup
	for _, local := range w.threads {
		wg.Go(func() { w.pull(ctx, local) })
	}
	err := w.report(ctx)
	stop()
	wg.Wait()
	_ = w.FlushTimeout(beat) // hands back unfinished jobs at once; they would time out anyway
	return err
}

// report sends heartbeats until the context ends, or until the worker is
// refused and no other run has wanted it for a while.
func (w *worker) report(ctx context.Context) error {
	verdicts := make(chan *nats.Msg, 64)
	sub, err := w.ChanSubscribe(w.NewInbox(), verdicts)
	if err != nil {
		return err
	}
	defer func() { _ = sub.Unsubscribe() }() // fails only on a closed connection
	calls := make(chan *nats.Msg, 64)
	if _, err := w.ChanSubscribe(rollCall, calls); err != nil {
		return err
	}
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	send := func() {
		status := statusMessage{identity: w.id, Worker: w.name, Threads: len(w.threads), OnlyRun: w.onlyRun, OwnGame: w.own != nil, Pieces: w.games.Load()}
		for _, local := range w.threads {
			status.Pieces += local.Pieces()
		}
		if w.IsConnected() {
			_ = w.PublishRequest(statusSubject, sub.Subject, encode(status)) // the next beat tries again
		}
	}
	var refusedSince time.Time
	for send(); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
			send()
		case <-calls:
			send()
		case m := <-verdicts:
			var v verdictMessage
			switch {
			case decode(m.Data, &v) != nil || v.Refusal == "":
				if refusedSince = (time.Time{}); runName.MatchString(v.Run) {
					w.rota.hear(v.Run)
				}
			case w.onlyRun != "" && !v.Final: // by a coordinator of another release
			case refusedSince.IsZero() && !v.Final:
				refusedSince = time.Now()
			case v.Final || time.Since(refusedSince) > 3*beat/2:
				return fmt.Errorf("the coordinator turned this worker away: %.300q", v.Refusal)
			}
		}
	}
}

// pull takes one job at a time, so that none waits behind a busy thread.
func (w *worker) pull(ctx context.Context, local *sim.Local) {
	const pause = 10 * time.Millisecond
	for ctx.Err() == nil {
		if !w.serveOne(ctx, local) {
			sleep(ctx, pause)
		}
	}
}

// serveOne plays a job of the least served run that has one, and reports whether there was any.
func (w *worker) serveOne(ctx context.Context, local *sim.Local) bool {
	for _, t := range w.rota.turns() {
		if m := w.takeFrom(ctx, t); m != nil {
			began := time.Now()
			w.handle(ctx, local, m)
			w.rota.charge(t.run, time.Since(began))
			return true
		}
	}
	return false
}

func (w *worker) takeFrom(ctx context.Context, t turn) (m jetstream.Msg) {
	var err error
	if t.queue == nil {
		lookup, cancel := context.WithTimeout(ctx, 2*beat)
		t.queue, err = w.js.Consumer(lookup, streamName, t.run)
		cancel()
	}
	if err == nil {
		m, err = take(ctx, t.queue, t.wait)
	}
	if err != nil { // the queue is gone; if its coordinator is not, it will make another
		t.queue = nil
	}
	w.rota.update(t.run, func(kept *turn) { kept.queue = t.queue })
	return m
}

// handle runs a job. A failure to reach the server ends nothing: the
// job is then delivered again, or sent again by its coordinator.
func (w *worker) handle(ctx context.Context, local *sim.Local, m jetstream.Msg) {
	job, err := decodeJob(m.Data(), w.id)
	if err == nil && w.stale(job.ticket) {
		_ = m.Ack()
		return
	}
	if err == nil && job.Critic != "" {
		job.Work.Critic, err = w.criticOf(ctx, &job)
	}
	if err == nil && (job.Own != nil) != (w.own != nil) {
		err = errors.New("it is of the other kind of game")
	} else if err == nil && job.Own == nil {
		err = job.Work.Check()
	}
	if err != nil {
		w.note("rejected a job: %v", err)
		_ = m.Ack()
		return
	}
	work, abandon := context.WithCancel(ctx)
	defer abandon()
	go func() {
		for sleep(work, beat); work.Err() == nil; sleep(work, beat) {
			if _ = m.InProgress(); w.stale(job.ticket) {
				abandon()
			}
		}
	}()
	var result outcome
	if job.Own != nil {
		result, err = w.playTrials(work, job.Own)
	} else {
		result.Results, err = local.Run(work, &job.Work)
	}
	if err == nil {
		if err := w.Publish(resultsPrefix+job.Run, encode(resultMessage{w.id, job.ticket, w.name, result})); err != nil {
			w.note("cannot send a result: %v", err)
		}
	}
	if err != nil && ctx.Err() != nil {
		_ = m.Nak()
	} else {
		_ = m.Ack()
	}
}

// stale reports whether nobody wants a job any more: its coordinator is gone or
// has moved on. It asks each coordinator at most once a beat.
func (w *worker) stale(t ticket) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	seen := w.latest[t.Run]
	if time.Since(seen.when) > beat {
		reply, err := w.Request(runPrefix+t.Run, nil, beat)
		if seen = (sighting{when: time.Now()}); errors.Is(err, nats.ErrNoResponders) {
			seen.batch = -1
		} else if err == nil {
			seen.batch, _ = strconv.ParseInt(string(reply.Data), 10, 64) // 0, which is never stale, if it is junk
		}
		if len(w.latest) > 1000 {
			clear(w.latest)
		}
		w.latest[t.Run] = seen
	}
	return seen.batch < 0 || seen.batch > t.Batch
}
