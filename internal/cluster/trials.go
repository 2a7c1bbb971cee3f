package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// ownGames is the kind of game that a user's own program plays.
// A worker with a wrong result goes on, since its game may be the right one for another run.
var ownGames = gameKind{
	name:          "own",
	unit:          "games",
	commandEnding: " -- COMMAND",
	unsuitedNote:  "has no game of yours, so it cannot help: start it with -- COMMAND",
}

// mostFailureText is the most characters of a game's error that are sent, or shown.
const mostFailureText = 4000

// trials are games of the user's own, as a message carries them.
// It names no program: each machine has its own command.
type trials train.Batch

func (t *trials) check() error {
	if len(t.Trials) == 0 || len(t.Trials) > maxMessageJobs {
		return fmt.Errorf("it has %d games, where the limit is 1 to %d", len(t.Trials), maxMessageJobs)
	}
	for _, trial := range t.Trials {
		if len(trial.Weights) != len(t.Params) {
			return errors.New("a game does not fit its parameters")
		}
	}
	return weights.CheckParams(t.Params)
}

// Play implements train.OwnGame, as Run does sim.Simulator.
func (c *Coordinator) Play(ctx context.Context, b train.Batch) ([]train.Outcome, error) {
	b.Trials = slices.Clone(b.Trials) // claims outlive the caller's list
	l := &trialLoad{Coordinator: c, whole: b, size: c.trialsPerMessage(b.Params, len(b.Trials))}
	l.chunks = slices.Collect(slices.Chunk(b.Trials, l.size))
	claims, err := send(ctx, c, l)
	if err != nil {
		return nil, err
	}
	outcomes := make([]train.Outcome, len(claims))
	for i, claim := range claims {
		outcomes[i].Score = claim.figure
	}
	return outcomes, l.replayFailed(ctx, claims, outcomes)
}

// trialsPerMessage returns how many of a batch of so many games go in one message.
func (c *Coordinator) trialsPerMessage(params []string, games int) int {
	const (
		messagesEach = 4 // games differ in length, so each thread gets several messages
		// The most that a trial without its weights takes as JSON, and that a weight does.
		trialBytes  = 40
		weightBytes = 26
	)
	share := games / (messagesEach * max(c.threads(), 1))
	room := min(int(c.MaxPayload()), usualMessageBytes) - envelopeBytes - len(encode(params))
	fitting := room / (trialBytes + weightBytes*len(params))
	return max(1, min(share, fitting, maxMessageJobs))
}

// trialLoad is a load of the user's own games, and their replayer. A game's result is its claim.
type trialLoad struct {
	*Coordinator
	whole  train.Batch
	chunks [][]train.Trial // its parts
	size   int             // of each part but the last
}

func (l *trialLoad) Parts() int { return len(l.chunks) }

func (l *trialLoad) Task(part int) json.RawMessage {
	return encode(trials{Params: l.whole.Params, Trials: l.chunks[part], KeepGoing: l.whole.KeepGoing})
}

// Share has nothing to do, since a task holds all of its games.
func (l *trialLoad) Share(context.Context) {}

// Read blames a part's failure on each of its games, since a stray line may show only after the game that printed it.
func (l *trialLoad) Read(part int, o outcome) (r reading[*claim], err error) {
	games := l.chunks[part]
	for i, trial := range games {
		c := &claim{batch: l, index: part*l.size + i, seed: uint64(trial.Seed), failure: o.Failure}
		r.claims = append(r.claims, c)
	}
	if o.Failure != "" {
		return r, nil
	}
	var scores []*float64
	if json.Unmarshal(o.Results, &scores) != nil || len(scores) != len(games) {
		return r, sim.ErrMisfit
	}
	for i, score := range scores {
		c := r.claims[i]
		if score == nil && l.whole.KeepGoing {
			c.figure = math.NaN()
			c.checked = true // replayFailed sees to it
			continue
		}
		if score == nil {
			return r, sim.ErrMisfit
		}
		if err := train.CheckScore(*score); err != nil {
			return r, err
		}
		c.figure = *score
	}
	r.results = r.claims
	r.cost = int64(len(games))
	return r, nil
}

// replayFailed gives each game that failed for a worker the outcome that it has here.
// So a worker whose machine is at fault changes no result.
func (l *trialLoad) replayFailed(ctx context.Context, claims []*claim, outcomes []train.Outcome) error {
	failed := slices.DeleteFunc(slices.Clone(claims), func(c *claim) bool { return !math.IsNaN(c.figure) })
	here, err := l.playHere(ctx, failed)
	if err != nil {
		return err
	}
	for i, c := range failed {
		outcomes[c.index] = here[i]
	}
	for i, c := range claims {
		failedAlone := math.IsNaN(c.figure) && outcomes[i].Failure == nil
		switch {
		case failedAlone:
			l.countLoneFailure(c.worker)
		case !math.IsNaN(c.figure):
			delete(l.audit.loneFailures, c.worker)
		}
	}
	return nil
}

// countLoneFailure bans a worker that only ever fails, at games that can be played here.
func (l *trialLoad) countLoneFailure(worker string) {
	const most = 30 // a game that fails half the time, by chance, does that once in a billion
	l.audit.loneFailures[worker]++
	if l.audit.loneFailures[worker] == most && worker != l.self {
		l.ban(worker, fmt.Sprintf("failed at %d games in a row that can be played here", most))
	}
}

// replay returns an error if a game fails here in a way that would end the run without workers.
func (l *trialLoad) replay(ctx context.Context, claims []*claim) ([]string, error) {
	here, err := l.playHere(ctx, claims)
	if err != nil {
		return nil, err
	}
	faults := make([]string, len(claims))
	differs := map[string]bool{} // by worker
	for i, c := range claims {
		if c.failure != "" {
			faults[i] = describeFailure(c.failure)
			continue
		}
		if isSame(here[i], train.Outcome{Score: c.figure}) || differs[c.worker] || l.audit.unrepeatable {
			continue
		}
		differs[c.worker] = true
		if err := l.checkRepeats(ctx, c, here[i]); err != nil {
			return nil, err
		}
		switch {
		case l.audit.unrepeatable:
		case here[i].Failure != nil:
			faults[i] = fmt.Sprintf("plays another game: it scored %v where the command here fails", c.figure)
		default:
			faults[i] = fmt.Sprintf("plays another game: it scored %v where the command here scores %v",
				c.figure, here[i].Score)
		}
	}
	return faults, nil
}

// isSame reports whether two games both failed, or had one score.
func isSame(a, b train.Outcome) bool {
	if a.Failure != nil || b.Failure != nil {
		return a.Failure != nil && b.Failure != nil
	}
	return a.Score == b.Score
}

// playHere returns this machine's outcome for each claim's game.
func (l *trialLoad) playHere(ctx context.Context, claims []*claim) ([]train.Outcome, error) {
	games := make([]train.Trial, len(claims))
	for i, c := range claims {
		games[i] = l.whole.Trials[c.index]
	}
	here := own.Local{Workers: l.local.Workers(), Score: l.own}
	return here.Play(ctx, train.Batch{Params: l.whole.Params, Trials: games, KeepGoing: l.whole.KeepGoing})
}

// checkRepeats finds out whether a difference is the game's own noise, for which no worker is to blame.
func (l *trialLoad) checkRepeats(ctx context.Context, c *claim, first train.Outcome) error {
	// A noisy game with few scores, such as a win or a loss, may well give the same one twice.
	const repeats = 12
	outcomes, err := l.playHere(ctx, slices.Repeat([]*claim{c}, repeats))
	if slices.ContainsFunc(outcomes, func(again train.Outcome) bool { return !isSame(again, first) }) {
		l.audit.unrepeatable = true
		l.note("warning: the game scores the same weights and seed differently, " +
			"so the run will not repeat, and workers cannot be checked")
	}
	return err
}

// describeFailure quotes a worker's error, indented.
func describeFailure(failure string) string {
	fault := "failed at a game that can be played here:"
	for line := range strings.SplitSeq(shortened(failure), "\n") {
		fault += "\n  " + words.Plain(line)
	}
	return fault
}

func shortened(failure string) string { return fmt.Sprintf("%.*s", mostFailureText, failure) }
