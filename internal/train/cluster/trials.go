package cluster

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"stackwright/internal/base/words"
	"stackwright/internal/train"
	"stackwright/weights"
)

// trials are games of the user's own, as a message carries them. It names no program: each machine has its own command.
type trials struct {
	Params []string      `json:"params"`
	Trials []train.Trial `json:"trials"`
}

func (t *trials) check() error {
	if len(t.Trials) == 0 || len(t.Trials) > maxMessageJobs {
		return fmt.Errorf("it has %d games, where the limit is 1 to %d", len(t.Trials), maxMessageJobs)
	}
	if slices.ContainsFunc(t.Trials, func(trial train.Trial) bool { return len(trial.Weights) != len(t.Params) }) {
		return errors.New("a game does not fit its parameters")
	}
	return weights.CheckParams(t.Params)
}

// playTrials plays as far as the first game that fails. The error is that of the context.
func (w *worker) playTrials(ctx context.Context, t *trials) (o outcome, err error) {
	for _, trial := range t.Trials {
		score, err := w.own(ctx, t.Params, trial)
		if ctx.Err() != nil {
			return o, ctx.Err()
		} else if err != nil {
			if o.Failure = fmt.Sprintf("%.4000s", err); w.onlyRun == "" {
				w.note("%v", err)
			}
			break
		}
		o.Scores = append(o.Scores, score)
		w.games.Add(1)
	}
	return o, nil
}

// trialLoad is a load of the user's own games.
type trialLoad struct {
	*Coordinator
	parts []trials
}

// Play implements train.OwnGame, as Run does sim.Simulator.
func (c *Coordinator) Play(ctx context.Context, params []string, list []train.Trial) (scores []float64, err error) {
	// Games differ in length, so each thread gets several messages. A number takes at most numberBytes as JSON.
	const messagesEach, envelope, trialBytes, numberBytes = 4, 450, 40, 26
	room := min(int(c.MaxPayload()), maxMessageBytes) - envelope - len(encode(params))
	size := max(1, min(len(list)/(messagesEach*max(c.threads(), 1)), room/(trialBytes+numberBytes*len(params)), maxMessageJobs))
	l := trialLoad{Coordinator: c}
	for part := range slices.Chunk(list, size) {
		l.parts = append(l.parts, trials{params, part})
	}
	outcomes, err := c.send(ctx, l, len(l.parts))
	for _, o := range outcomes {
		scores = append(scores, o.Scores...)
	}
	return scores, err
}

func (l trialLoad) task(part int) task { return task{Own: &l.parts[part]} }

func (l trialLoad) share(context.Context) {}

func (l trialLoad) check(part int, o outcome) (cost int64, err error) {
	if missing := len(l.parts[part].Trials) - len(o.Scores); missing < 0 || (missing > 0) != (o.Failure != "") {
		return 0, errMisfit
	}
	for _, score := range o.Scores {
		err = errors.Join(err, train.CheckScore(score))
	}
	return int64(len(o.Scores)), err
}

// replay plays the game that failed, if one did. If that fails here too, the run ends; if not, the fault is the worker's.
func (l trialLoad) replay(ctx context.Context, part int, o outcome) (fault string, cost int64, err error) {
	t, i := l.parts[part], len(o.Scores)
	if o.Failure == "" {
		i = rand.IntN(len(o.Scores))
	}
	score, err := l.own(ctx, t.Params, t.Trials[i])
	if err != nil || o.Failure == "" && score == o.Scores[i] {
		return "", 1, err
	}
	if o.Failure != "" {
		for line := range strings.SplitSeq(fmt.Sprintf("%.4000s", o.Failure), "\n") {
			fault += "\n  " + words.Plain(line)
		}
		return "failed at a game that can be played here:" + fault, 1, nil
	}
	again, err := l.own(ctx, t.Params, t.Trials[i])
	if err == nil && again != score {
		l.unrepeatable.Do(func() {
			l.note("warning: the game scores the same weights and seed differently, so the run will not repeat, and workers cannot be checked")
		})
		return "", 2, nil
	}
	return fmt.Sprintf("plays another game: it scored %v where the command here scores %v", o.Scores[i], score), 2, err
}
