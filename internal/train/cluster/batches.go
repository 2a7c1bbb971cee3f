package cluster

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"

	"stackwright/internal/base/network"
	"stackwright/sim"
	"stackwright/weights"
)

// A message is cut to about messagePieces: enough jobs to fill a kernel's
// lanes, yet short beside a generation, so that fast and slow workers finish together.
const messagePieces = 4_000_000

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
func cut(b *sim.Batch, threads int, jobCost int64, mostJobs int) []sim.Batch {
	jobs, threads := len(b.Jobs), max(threads, 1)
	rounds := max(int(int64(jobs)*jobCost/int64(threads*messagePieces)), (jobs-1)/(threads*mostJobs)+1)
	parts := make([]sim.Batch, min(jobs, rounds*threads))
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
		parts[i] = work
	}
	return parts
}

// batchLoad is a load of the simulator's games.
type batchLoad struct {
	*Coordinator
	whole      *sim.Batch
	parts      []sim.Batch
	critic     []byte // the batch's, if it has one
	criticHash string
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
	l := &batchLoad{Coordinator: c, whole: b, parts: cut(b, c.threads(), jobCost, jobsPerMessage(b, int(c.MaxPayload())))}
	for i := range l.parts {
		if err := checkLimits(&l.parts[i]); err != nil {
			return nil, fmt.Errorf("workers would reject this batch: %w", err)
		}
	}
	if b.Critic != nil {
		l.critic = b.Critic.Network().Encode()
		l.criticHash = network.Hash(l.critic)
	}
	defer l.withdrawCritic()
	outcomes, err := c.send(ctx, l, len(l.parts))
	if err != nil {
		return nil, err
	}
	results := make([]sim.Result, 0, len(b.Jobs))
	for _, o := range outcomes {
		results = append(results, o.Results...)
	}
	c.jobCost[b.Method] = piecesOf(results) / int64(max(len(results), 1))
	return results, nil
}

func piecesOf(results []sim.Result) (pieces int64) {
	for _, r := range results {
		pieces += r.Pieces
	}
	return pieces
}

func (l *batchLoad) task(part int) task { return task{Work: l.parts[part], Critic: l.criticHash} }

func (l *batchLoad) check(part int, o outcome) (cost int64, err error) {
	if len(o.Results) != len(l.parts[part].Jobs) || o.Failure != "" {
		return 0, errMisfit
	}
	for i, r := range o.Results {
		if err := l.parts[part].CheckResult(i, r); err != nil {
			return 0, err
		}
	}
	return piecesOf(o.Results), nil
}

func (l *batchLoad) replay(ctx context.Context, part int, o outcome) (fault string, cost int64, err error) {
	i, sample := rand.IntN(len(o.Results)), l.parts[part]
	sample.Jobs, sample.Critic = sample.Jobs[i:i+1], l.whole.Critic
	own, err := l.local.Run(ctx, &sample)
	if err == nil && own[0] != o.Results[i] {
		fault = "disagrees with a local re-check"
	}
	return fault, piecesOf(own), err
}
