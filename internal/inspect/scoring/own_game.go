package scoring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"stackwright/internal/progress"
	"stackwright/internal/train"
	"stackwright/internal/train/own"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// The games that each set of parameters plays in a user's own game: unless asked otherwise, and at most.
const UsualOwnGames, mostOwnGames = 100, 5_000_000

// OwnRequest says how to score parameters in a user's own game. Only Game is required.
type OwnRequest struct {
	Game *own.Local
	own.Scoring
	Seed  uint64 // the user's
	Games int64
	// Time, if not 0, stops the scoring after that long, with what is known by then.
	Time time.Duration
	// Meter shows progress. It may be nil.
	Meter *progress.Meter
}

// OwnResult is how some sets of parameters did on the same seeds.
type OwnResult struct {
	own.Scoring
	Seeds []uint32
	// Fitnesses has each set's on each seed. That of a failed game is NaN.
	Fitnesses [][]float64
	// Stopped, if not nil, is why there are fewer seeds than were asked for.
	Stopped error
}

// EvaluateOwn scores the sets. The end of the context is no error: the result then says that it was Stopped.
// It is an error if every game fails.
func EvaluateOwn(ctx context.Context, r OwnRequest, sets ...own.Parameters) (*OwnResult, error) {
	if r.Games > mostOwnGames {
		return nil, fmt.Errorf("--games is at most %s in your own game", words.Int(mostOwnGames))
	}
	if r.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Time, ErrTimeUp)
		defer cancel()
	}
	seeds := own.EvaluationSeeds(r.Seed, int(cmp.Or(r.Games, UsualOwnGames)))
	if r.Meter != nil {
		stopShowing := r.Meter.Show(r.describeWork(int64(len(seeds) * len(sets))))
		defer stopShowing()
	}

	result := &OwnResult{Scoring: r.Scoring, Fitnesses: make([][]float64, len(sets))}
	failures, err := r.playRounds(ctx, sets, seeds, result)
	if err != nil && !errors.Is(err, context.Cause(ctx)) {
		return nil, err
	}
	result.Stopped = err
	if played := int64(len(result.Seeds) * len(sets)); played > 0 && failures.Games == played {
		return nil, fmt.Errorf("every game failed. In the first, %s", words.Plain(failures.First))
	}
	return result, nil
}

// playRounds adds the seeds to the result a round at a time, since a round that is stopped gives no score at all.
// A round doubles while it is quick, and may always have a quarter of the seeds so far, so that workers seldom wait.
func (r OwnRequest) playRounds(
	ctx context.Context, sets []own.Parameters, seeds []uint32, result *OwnResult,
) (failures train.Failures, err error) {
	const quick = time.Second / 4
	size := r.Game.Workers
	for done := 0; done < len(seeds); done = len(result.Seeds) {
		round := seeds[done:min(done+max(size, done/4), len(seeds))]
		began := time.Now()
		fitnesses, more, err := r.playRound(ctx, sets, round)
		if err != nil {
			return failures, err
		}
		if time.Since(began) < quick {
			size *= 2
		}
		failures = failures.Plus(more)
		result.Seeds = append(result.Seeds, round...)
		for i := range sets {
			result.Fitnesses[i] = append(result.Fitnesses[i], fitnesses[i]...)
		}
	}
	return failures, nil
}

// playRound returns each set's fitness on each seed.
func (r OwnRequest) playRound(
	ctx context.Context, sets []own.Parameters, seeds []uint32,
) (fitnesses [][]float64, failures train.Failures, err error) {
	for _, set := range sets {
		list, more, err := r.Evaluate(ctx, r.Game, set, seeds)
		if err != nil {
			return nil, failures, err
		}
		fitnesses = append(fitnesses, list)
		failures = failures.Plus(more)
	}
	return fitnesses, failures, nil
}

func (r OwnRequest) describeWork(games int64) progress.Work {
	began := time.Now()
	status := func() (text string, done float64) {
		played := r.Game.Played()
		done = float64(played) / float64(games)
		if r.Time > 0 {
			done = max(done, float64(time.Since(began))/float64(r.Time))
		}
		return fmt.Sprintf("%s of %s games", words.Int(played), words.Int(games)), done
	}
	return progress.Work{Status: status, Pieces: r.Game.Played, Unit: "games"}
}

// OwnEntry is a score in a user's own game, as the commands print it in JSON. Its keys mean what an Entry's do.
type OwnEntry struct {
	Name     string        `json:"name"`
	Mean     *float64      `json:"mean"` // null if no game gave a score
	Stderr   float64       `json:"stderr"`
	Interval *sim.Interval `json:"interval"`
	Estimate bool          `json:"estimate"` // never true
	Partial  bool          `json:"partial,omitempty"`
	Games    int64         `json:"games"`  // that gave a score
	Failed   int64         `json:"failed"` // more games, which the mean leaves out
	Minimize bool          `json:"minimize"`
}

func (r *OwnResult) score(i int) *weights.Score { return r.Summary(r.Fitnesses[i]) }

// Entry returns score i, under that name.
func (r *OwnResult) Entry(i int, name string) OwnEntry {
	s := r.score(i)
	entry := OwnEntry{
		Name:     name,
		Stderr:   s.Stderr,
		Partial:  r.Stopped != nil,
		Games:    s.Games,
		Failed:   s.Failed,
		Minimize: r.Minimize,
	}
	if s.Games > 0 {
		entry.Mean = &s.Mean
	}
	if s.Games > 1 {
		margin := sim.HalfWidth(s.Stderr, s.Games)
		entry.Interval = &sim.Interval{s.Mean - margin, s.Mean + margin}
	}
	return entry
}

// Describe states score i in words.
func (r *OwnResult) Describe(i int) string { return r.Game().Describe(r.score(i)) }

// GamesCSV returns a row for each game of the first set.
func (r *OwnResult) GamesCSV() []byte {
	game := r.Game()
	text := []byte("game,score,seed,ending\n")
	for i, fitness := range r.Fitnesses[0] {
		if math.IsNaN(fitness) {
			text = fmt.Appendf(text, "%d,,%d,failed\n", i+1, r.Seeds[i])
		} else {
			text = fmt.Appendf(text, "%d,%s,%d,scored\n", i+1, weights.ParamText(game.Figure(fitness)), r.Seeds[i])
		}
	}
	return text
}
