package own

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"stackwright/internal/train"
)

// fingerprintGames is how many games are kept from the first generation, and as many from the latest.
const fingerprintGames = 4

// fingerprint is a few games that a run has played. A run never stores
// its game's command, so it knows the game by their scores.
type fingerprint struct {
	// Repeats says that the first ones gave the same scores when they were played again.
	// If not, the game draws on more than its seed, and its scores cannot identify it.
	Repeats bool         `json:"repeats"`
	First   []playedGame `json:"first"`
	Latest  []playedGame `json:"latest"`
}

type playedGame struct {
	train.Trial
	Fitness float64 `json:"score"`
}

// pickGames returns a round's best game, its worst, and some evenly between. It picks none that failed.
func pickGames(candidates [][]float64, seeds []uint32, scores [][]float64) []playedGame {
	var all []playedGame
	for i, values := range candidates {
		for k, seed := range seeds {
			all = append(all, playedGame{Trial: train.Trial{Weights: values, Seed: seed}, Fitness: scores[i][k]})
		}
	}
	all = slices.DeleteFunc(all, func(game playedGame) bool { return math.IsNaN(game.Fitness) })
	if len(all) == 0 {
		return nil
	}
	slices.SortStableFunc(all, func(a, b playedGame) int { return cmp.Compare(b.Fitness, a.Fitness) })
	picked := make([]playedGame, fingerprintGames)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/(fingerprintGames-1)]
	}
	return picked
}

// updateFingerprint takes a generation's games. The first ones are played again, to see whether the game repeats.
func (s *State) updateFingerprint(ctx context.Context, m train.Machines, games []playedGame) error {
	if len(games) == 0 { // all have failed
		return nil
	}
	if s.Fingerprint != nil {
		updated := *s.Fingerprint // the state before this generation shares the old one
		updated.Latest = games
		s.Fingerprint = &updated
		return nil
	}
	mismatch, err := s.replay(ctx, m, games)
	if err != nil {
		return err
	}
	s.Fingerprint = &fingerprint{Repeats: mismatch == nil, First: games}
	return nil
}

// CheckGame implements train.GameChecker.
func (s *State) CheckGame(ctx context.Context, m train.Machines) error {
	if s.Fingerprint == nil || !s.Fingerprint.Repeats {
		return nil
	}
	counter := countFailures(&m)
	mismatch, err := s.replay(ctx, m, slices.Concat(s.Fingerprint.First, s.Fingerprint.Latest))
	if err == nil {
		err = counter.checkSomeScored("of them")
	}
	if err != nil {
		return fmt.Errorf("playing the run's stored games again: %w", err)
	}
	if mismatch != nil {
		return mismatch
	}
	return nil
}

// replay plays games again, and describes the first whose score differs. One that now fails tells nothing.
func (s *State) replay(ctx context.Context, m train.Machines, games []playedGame) (*train.OtherGameError, error) {
	trials := make([]train.Trial, len(games))
	for i, played := range games {
		trials[i] = played.Trial
	}
	scores, err := s.Settings.playTrials(ctx, m, trials)
	if err != nil {
		return nil, err
	}
	for i, played := range games {
		if scores[i] == played.Fitness || math.IsNaN(scores[i]) {
			continue
		}
		return &train.OtherGameError{
			Request: played.Request(s.Settings.Params),
			Stored:  s.Settings.turn(played.Fitness),
			Now:     s.Settings.turn(scores[i]),
		}, nil
	}
	return nil, nil
}
