package cluster

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"stackwright/internal/base/network"
	"stackwright/internal/base/words"
	"stackwright/sim"
	"stackwright/weights"
)

const (
	// A message is cut to about messagePieces: enough jobs to fill a kernel's
	// lanes, yet short beside a generation, so that fast and slow workers finish together.
	messagePieces = 4_000_000
	// About one piece in checkShare is played again by the coordinator.
	checkShare = 200
	// window is the most messages that one run has on the server.
	window = 4096
	// firstPatience is how long a run may go without a result before it says so.
	firstPatience = 10 * time.Second
)

// part is the jobs of one message.
type part struct {
	work    sim.Batch
	results []sim.Result // nil until a result is accepted
	worker  string
}

// bare returns a batch without its policies, jobs and critic.
func bare(b *sim.Batch) sim.Batch {
	work := *b
	work.Policies, work.Jobs, work.Critic = nil, nil, nil
	return work
}

// jobsPerMessage returns how many of a batch's jobs surely fit in a message of
// that many bytes, and their results in another.
func jobsPerMessage(b *sim.Batch, bytes int) int {
	// The longest that each can be as JSON, with every number at its greatest.
	const envelope, job = 450, 70
	policy := 0
	for _, p := range b.Policies {
		policy = max(policy, len(encode(p))+1)
	}
	room := min(bytes, maxMessageBytes) - envelope - len(encode(bare(b)))
	// A single job may fit although the worst case does not; if not, publishing it says so.
	return min(max(room/max(job+policy, resultBytes(b)), 1), maxMessageJobs)
}

// resultBytes returns the most that a result of the batch takes as JSON.
func resultBytes(b *sim.Batch) int {
	const figures = 330
	if b.Method == sim.Practice {
		return 2*figures + base64.StdEncoding.EncodedLen(sim.MaxPracticeBytes)
	}
	return figures
}

// cut divides a batch into equal parts of at most mostJobs, the same number for each thread.
func cut(b *sim.Batch, threads int, jobCost int64, mostJobs int) []part {
	jobs, threads := len(b.Jobs), max(threads, 1)
	rounds := max(int(int64(jobs)*jobCost/int64(threads*messagePieces)), (jobs-1)/(threads*mostJobs)+1)
	parts := make([]part, min(jobs, rounds*threads))
	for i := range parts {
		work := bare(b)
		last := -1
		for _, job := range b.Jobs[i*jobs/len(parts) : (i+1)*jobs/len(parts)] {
			if job.Policy != last {
				work.Policies, last = append(work.Policies, b.Policies[job.Policy]), job.Policy
			}
			job.Policy = len(work.Policies) - 1
			work.Jobs = append(work.Jobs, job)
		}
		parts[i].work = work
	}
	return parts
}

// dispatch is one batch on its way.
type dispatch struct {
	*Coordinator
	number     int64
	whole      *sim.Batch
	critic     []byte // the batch's, if it has one
	criticHash string
	parts      []part
	sent       int // parts below this have been published
	done       int
	failed     error // why the batch can never be sent

	// Of the wait since the last result.
	answered time.Time
	patience time.Duration // until the user is told
	stuck    bool          // at the last look, jobs were waiting and no worker had taken one
}

// Run implements sim.Simulator. It waits for as long as workers or the server are away.
func (c *Coordinator) Run(ctx context.Context, b *sim.Batch) ([]sim.Result, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	if limit := int(c.MaxPayload()); b.Method == sim.Practice && c.IsConnected() && limit < resultBytes(b) {
		return nil, fmt.Errorf("a result takes up to %d bytes, but the NATS server's max_payload is %d: raise it", resultBytes(b), limit)
	}
	jobCost := c.jobCost[b.Method] * sim.MoveCost(b.Rules, &weights.Player{Beam: b.Beam, Critic: b.Critic})
	d := &dispatch{Coordinator: c, number: c.batch.Add(1), whole: b, parts: cut(b, c.threads(), jobCost, jobsPerMessage(b, int(c.MaxPayload())))}
	c.refusal.Store(nil)
	d.progressed()
	for i := range d.parts {
		if err := checkLimits(&d.parts[i].work); err != nil {
			return nil, fmt.Errorf("workers would reject this batch: %w", err)
		}
	}
	if b.Critic != nil {
		d.critic = b.Critic.Network().Encode()
		d.criticHash = network.Hash(d.critic)
	}
	d.shareCritic(ctx)
	defer d.withdrawCritic()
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
	results, pieces := make([]sim.Result, 0, len(b.Jobs)), int64(0)
	for _, p := range d.parts {
		results = append(results, p.results...)
	}
	for _, r := range results {
		pieces += r.Pieces
	}
	c.jobCost[b.Method], c.waiting = pieces/int64(max(len(results), 1)), false
	return results, nil
}

// publish does not wait for the server's receipt: recover finds whatever is lost.
func (d *dispatch) publish(i int) {
	if !d.IsConnected() {
		return
	}
	message := encode(jobMessage{d.id, ticket{d.run, d.number, i}, d.parts[i].work, d.criticHash})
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
		d.note("no worker is connected: waiting for one. Start it with: evolve worker --nats %s", d.server)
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
	d.shareCritic(ctx)
	for i, p := range d.parts[:d.sent] {
		if p.results == nil {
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

// screen returns a result message that answers an open part.
func (d *dispatch) screen(data []byte) (m resultMessage, err error) {
	if err := decode(data, &m); err != nil {
		return m, err
	}
	if why := d.id.mismatch(m.identity); why != "" {
		return m, errors.New(why)
	}
	if m.Run != d.run || m.Batch != d.number {
		return m, errNotWanted
	}
	if m.Part < 0 || m.Part >= d.sent || len(m.Results) != len(d.parts[m.Part].work.Jobs) || len(m.Worker) > 200 {
		return m, errors.New("it does not fit its job")
	}
	if banned, _ := d.standing(m.Worker); banned || d.parts[m.Part].results != nil {
		return m, errNotWanted
	}
	for i, r := range m.Results {
		if err := d.parts[m.Part].work.CheckResult(i, r); err != nil {
			return m, err
		}
	}
	return m, nil
}

// receive accepts a result if it is sound. The error is for a failure of our own.
func (d *dispatch) receive(ctx context.Context, data []byte) error {
	m, err := d.screen(data)
	if err != nil {
		if !errors.Is(err, errNotWanted) {
			d.note("rejected a result from %s: %v", words.Plain(fmt.Sprintf("%.60s", cmp.Or(m.Worker, "an unknown sender"))), err)
		}
		return nil
	}
	p := &d.parts[m.Part]
	p.results, p.worker = m.Results, m.Worker
	d.done++
	for _, r := range m.Results {
		d.pieces.Add(r.Pieces)
		d.unchecked += r.Pieces
	}
	if m.Worker == d.self && d.self != "" {
		return nil
	}
	return d.spotCheck(ctx, p)
}

// spotCheck plays one of a part's jobs again: for each new worker, and then now
// and again. If it differs, all of that worker's parts are sent again.
func (d *dispatch) spotCheck(ctx context.Context, p *part) error {
	if _, checked := d.standing(p.worker); checked && d.unchecked < 0 {
		return nil
	}
	i, sample, name := rand.IntN(len(p.results)), p.work, p.worker
	sample.Jobs, sample.Critic = sample.Jobs[i:i+1], d.whole.Critic
	own, err := d.local.Run(ctx, &sample)
	if err != nil {
		return err
	}
	// The random factor keeps the checks from falling into step with one worker.
	d.unchecked = min(d.unchecked, 0) - int64(float64(checkShare*own[0].Pieces)*(0.5+rand.Float64()))
	agrees := slices.Equal(own, p.results[i:i+1])
	d.rule(name, agrees)
	for k := range d.parts {
		if q := &d.parts[k]; !agrees && q.results != nil && q.worker == name {
			q.results = nil
			d.done--
			d.publish(k)
		}
	}
	return nil
}
