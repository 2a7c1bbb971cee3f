package cluster

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"stackwright/internal/train"
)

// The coordinator checks a worker by playing its games again. It replays:
//
//   - all of the worker's first games, and a game on each of its first seeds, since candidates share their seeds;
//   - then a falling share, so that at any moment every stretch of its work has been sampled;
//   - the best and the worst result of each batch, which decide the most;
//   - every game that failed;
//   - the worker's latest games, before a run ends.

const (
	// sampleSize is how many games and seeds that is.
	// A fault in one of ten passes with a chance of 0.9^100, or 1 in 37,000.
	sampleSize = 100
	// leastShare is where the share stops falling.
	leastShare = 1.0 / 200
)

// claim is what a worker says of one job of the simulator, or of one game of the user's own.
type claim struct {
	worker  string
	batch   replayer
	index   int // in the batch
	seed    uint64
	figure  float64  // the game's, or the mean of the job's games; NaN for a failure that stops nothing
	digest  [32]byte // of a job's whole result, which may be too large to keep
	failure string   // if its part gave no scores
	checked bool     // it needs no replay, or is due for one
}

// replayer plays games of one batch again. It may outlive the batch's dispatch.
type replayer interface {
	// replay says for each claim what is wrong with its worker, or "".
	replay(ctx context.Context, claims []*claim) (faults []string, err error)
}

// sampling is how far the checks of one worker have come.
type sampling struct {
	claims int             // that it has made
	seeds  map[uint64]bool // its first sampleSize
	latest []*claim        // the last sampleSize that were taken on trust
}

// audit is the state of a coordinator's checks. Only the goroutine that plays the batches uses it.
type audit struct {
	ledger  train.Ledger // nil while no run is attached
	workers map[string]*sampling
	due     []*claim // are to be replayed
	// loneFailures counts the games that each worker has failed at since its last score, and that did not fail here.
	loneFailures map[string]int
	// unrepeatable is set once the user's game has given two scores for one request. No score can be checked then.
	unrepeatable bool
}

// consider decides whether a claim is replayed, or taken on trust.
func (a *audit) consider(c *claim) {
	if a.workers[c.worker] == nil {
		a.workers[c.worker] = &sampling{seeds: map[uint64]bool{}}
	}
	s := a.workers[c.worker]
	if c.failure != "" { // it has no score, so it is no part of the sample
		a.schedule(c)
		return
	}
	if math.IsNaN(c.figure) { // nor has this, and its batch plays it again
		return
	}
	s.claims++
	newSeed := len(s.seeds) < sampleSize && !s.seeds[c.seed]
	if newSeed {
		s.seeds[c.seed] = true
	}
	share := max(sampleSize/float64(s.claims), leastShare)
	mayTrust := a.ledger != nil // only a ledger can undo what a wrong result has led to
	if newSeed || rand.Float64() < share || !mayTrust {
		a.schedule(c)
		return
	}
	s.latest = append(s.latest, c)
	if len(s.latest) > sampleSize {
		s.latest = slices.Delete(s.latest, 0, 1)
	}
}

// schedule makes a claim due for a replay, unless it has had one.
func (a *audit) schedule(c *claim) {
	checkable := !a.unrepeatable || c.failure != ""
	if checkable && !c.checked {
		a.due = append(a.due, c)
	}
	c.checked = true
}

// scheduleExtremes schedules the best and the worst of a batch's claims.
func (a *audit) scheduleExtremes(claims []*claim) {
	claims = slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return math.IsNaN(c.figure) })
	if len(claims) == 0 {
		return
	}
	byFigure := func(x, y *claim) int { return cmp.Compare(x.figure, y.figure) }
	a.schedule(slices.MinFunc(claims, byFigure))
	a.schedule(slices.MaxFunc(claims, byFigure))
}

// dropDue forgets the replays of a batch that was abandoned. They no longer count toward their workers' samples.
func (a *audit) dropDue() {
	for _, c := range a.due {
		c.checked = false
		if s := a.workers[c.worker]; s != nil {
			s.claims = max(s.claims-1, 0)
			delete(s.seeds, c.seed)
		}
	}
	a.due = nil
}

// replayDue replays the claims that are due, a batch at a time, and bans each worker that is at fault.
func (c *Coordinator) replayDue(ctx context.Context) error {
	for len(c.audit.due) > 0 {
		batch := c.audit.due[0].batch
		var claims, others []*claim
		for _, due := range c.audit.due {
			if due.batch == batch {
				claims = append(claims, due)
			} else {
				others = append(others, due)
			}
		}
		faults, err := batch.replay(ctx, claims)
		if err != nil {
			return err
		}
		c.audit.due = others
		for i, fault := range faults {
			if fault != "" {
				err = errors.Join(err, c.blame(claims[i], fault))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// blame bans the worker that made a false claim. The error is the ledger's.
func (c *Coordinator) blame(claim *claim, fault string) error {
	if c.audit.workers[claim.worker] == nil { // it has given a wrong result already
		return nil
	}
	c.ban(claim.worker, fault)
	// A crash casts no doubt on earlier scores. Settle still samples them.
	if claim.failure != "" {
		return nil
	}
	delete(c.audit.workers, claim.worker)
	if c.audit.ledger == nil {
		return nil
	}
	return c.audit.ledger.Distrust(claim.worker)
}

// recordTrust tells the ledger of each worker that has an unchecked claim among these.
func (a *audit) recordTrust(claims []*claim) error {
	for _, c := range claims {
		if c.checked || a.unrepeatable {
			continue
		}
		if err := a.ledger.Trust(c.worker); err != nil {
			return err
		}
	}
	return nil
}

// Attach implements train.Auditor.
func (c *Coordinator) Attach(ledger train.Ledger, banned []string) (detach func()) {
	for _, worker := range banned {
		c.ban(worker, "gave this run a wrong result before")
	}
	c.audit.ledger = ledger
	return func() { c.audit.ledger = nil }
}

// Settle implements train.Auditor.
func (c *Coordinator) Settle(ctx context.Context) error {
	defer c.audit.dropDue()
	for _, s := range c.audit.workers {
		for _, claim := range s.latest {
			c.audit.schedule(claim)
		}
	}
	return c.replayDue(ctx)
}
