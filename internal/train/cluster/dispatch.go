package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nats-io/nats.go"

	"stackwright/internal/base/words"
)

const (
	// About one piece in checkShare is played again by the coordinator.
	checkShare = 200
	// window is the most messages that one run has on the server.
	window = 4096
	// firstPatience is how long a run may go without a result before it says so.
	firstPatience = 10 * time.Second
)

// load is the games of one batch, cut into parts of a message each.
type load interface {
	task(part int) task
	// share puts on the server what the tasks only name. It is called again after any loss.
	share(context.Context)
	// check returns the work that a part's outcome took, or an error if it cannot be that part's.
	check(part int, o outcome) (cost int64, err error)
	// replay plays one of a part's games again. It says what is wrong with the worker, if anything, and what that took.
	replay(ctx context.Context, part int, o outcome) (fault string, cost int64, err error)
}

var errMisfit = errors.New("it does not fit its job")

// dispatch is one batch on its way.
type dispatch struct {
	*Coordinator
	load   load
	number int64
	parts  []*resultMessage // each nil until a result is accepted
	sent   int              // parts below this have been published
	done   int
	failed error // why the batch can never be sent

	// Of the wait since the last result.
	answered time.Time
	patience time.Duration // until the user is told
	stuck    bool          // at the last look, jobs were waiting and no worker had taken one
}

// send has the workers play a load, and returns each part's outcome.
func (c *Coordinator) send(ctx context.Context, l load, parts int) ([]outcome, error) {
	d := &dispatch{Coordinator: c, load: l, number: c.batch.Add(1), parts: make([]*resultMessage, parts)}
	c.refusal.Store(nil)
	d.progressed()
	l.share(ctx)
	quiet := time.NewTimer(2 * beat)
	defer quiet.Stop()
	for d.done < len(d.parts) {
		for ; d.sent < min(len(d.parts), d.done+window); d.sent++ {
			d.publish(d.sent)
		}
		if d.failed != nil {
			return nil, d.failed
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case m := <-c.results:
			before := d.done
			if err := d.receive(ctx, m.Data); err != nil {
				return nil, err
			}
			if d.done != before {
				d.progressed()
				quiet.Reset(2 * beat)
			}
		case <-quiet.C:
			d.recover(ctx)
			quiet.Reset(2 * beat)
		}
	}
	outcomes := make([]outcome, parts)
	for i, m := range d.parts {
		outcomes[i] = m.outcome
	}
	c.waiting = false
	return outcomes, nil
}

// publish does not wait for the server's receipt: recover finds whatever is lost.
func (d *dispatch) publish(i int) {
	if !d.IsConnected() {
		return
	}
	message := encode(jobMessage{d.id, ticket{d.run, d.number, i}, d.load.task(i)})
	if err := d.PublishRequest(d.subject(), receiptPrefix+d.run, message); errors.Is(err, nats.ErrMaxPayload) {
		d.failed = fmt.Errorf("a job takes %d bytes, but the NATS server's max_payload is %d: raise it", len(message), d.MaxPayload())
	} else if err != nil {
		d.refused(err)
	}
}

func (d *dispatch) progressed() { d.answered, d.patience, d.stuck = time.Now(), firstPatience, false }

// recover looks into a silence, and sends the unanswered parts again if no worker
// will get them: the server has restarted or was purged, or their results were lost.
func (d *dispatch) recover(ctx context.Context) {
	if d.threads() == 0 && !d.waiting {
		d.waiting = true
		d.note("no worker is connected: waiting for one. Start it with: evolve worker --nats %s%s", d.server, map[bool]string{true: " -- COMMAND"}[d.ownGame])
	}
	queue, err := d.queue(ctx)
	if err != nil {
		d.reportStall(fmt.Sprint("the queue cannot be reached: ", err))
		return
	}
	info := queue.CachedInfo()
	d.reportStall(fmt.Sprintf("%d messages of jobs are waiting and %d are being played, on %d threads", info.NumPending, info.NumAckPending, d.threads()))
	// After a purge the server may count jobs as pending that it will never
	// deliver. A new queue starts from the first job, and loses nothing while none is being played.
	wasStuck := d.stuck
	if d.stuck = info.NumPending > 0 && info.NumAckPending == 0 && d.threads() > 0; d.stuck && wasStuck {
		_ = d.js.DeleteConsumer(ctx, streamName, d.run)
		_, _ = d.queue(ctx) // or else at the next look
		d.stuck = false
	}
	if info.NumPending > 0 || info.NumAckPending > 0 || len(d.results) > 0 {
		return
	}
	d.load.share(ctx)
	for i, p := range d.parts[:d.sent] {
		if p == nil {
			d.publish(i)
		}
	}
}

// reportStall tells the user that the run is not moving, ever more rarely.
func (d *dispatch) reportStall(state string) {
	if silence := time.Since(d.answered); silence >= d.patience {
		d.patience *= 2
		if refusal := d.refusal.Load(); refusal != nil {
			state += fmt.Sprint("; the server refused a job: ", *refusal)
		}
		d.note("no progress for %v: %s", silence.Round(time.Second), state)
	}
}

// errNotWanted is for a result that is late, repeated, or from a banned worker.
var errNotWanted = errors.New("not wanted")

// screen returns a result message that answers an open part, and the work that it took.
func (d *dispatch) screen(data []byte) (m resultMessage, cost int64, err error) {
	if err := decode(data, &m); err != nil {
		return m, 0, err
	}
	if why := d.id.mismatch(m.identity); why != "" {
		return m, 0, errors.New(why)
	}
	if m.Run != d.run || m.Batch != d.number {
		return m, 0, errNotWanted
	}
	if m.Part < 0 || m.Part >= d.sent || len(m.Worker) > 200 {
		return m, 0, errMisfit
	}
	cost, err = d.load.check(m.Part, m.outcome)
	if banned, _ := d.standing(m.Worker); err == nil && (banned || d.parts[m.Part] != nil) {
		err = errNotWanted
	}
	return m, cost, err
}

// receive accepts a result if it is sound. The error is for a failure of our own.
func (d *dispatch) receive(ctx context.Context, data []byte) error {
	m, cost, err := d.screen(data)
	if err != nil {
		if !errors.Is(err, errNotWanted) {
			d.note("rejected a result from %s: %v", words.Plain(fmt.Sprintf("%.60s", cmp.Or(m.Worker, "an unknown sender"))), err)
		}
		return nil
	}
	d.parts[m.Part] = &m
	d.done++
	d.pieces.Add(cost)
	d.unchecked += cost
	switch ours := m.Worker == d.self && d.self != ""; {
	case !ours:
		return d.spotCheck(ctx, &m)
	case m.Failure != "":
		return errors.New(m.Failure)
	}
	return nil
}

// spotCheck plays one of a part's games again: for each new worker, after a failure, and
// then now and again. If it differs, all of that worker's parts are sent again.
func (d *dispatch) spotCheck(ctx context.Context, m *resultMessage) error {
	if _, checked := d.standing(m.Worker); checked && d.unchecked < 0 && m.Failure == "" {
		return nil
	}
	fault, cost, err := d.load.replay(ctx, m.Part, m.outcome)
	if err != nil {
		return err
	}
	// The random factor keeps the checks from falling into step with one worker.
	d.unchecked = min(d.unchecked, 0) - int64(float64(checkShare*cost)*(0.5+rand.Float64()))
	d.rule(m.Worker, fault)
	for i, accepted := range d.parts {
		if fault != "" && accepted != nil && accepted.Worker == m.Worker {
			d.parts[i] = nil
			d.done--
			d.publish(i)
		}
	}
	return nil
}
