package train

import (
	"cmp"
	"context"

	"stackwright/board"
	"stackwright/internal/train/shipped"
	"stackwright/weights"
)

// This file divides a final test in our simulator between the champion, its start and the best shipped policy.

// PolicyTest is the final test of a policy.
type PolicyTest struct {
	Machines Machines
	Seed     uint64 // the run's
	// Champion has the rules. Start is what the run began with, or nil if that is not known.
	Champion, Start *weights.Policy
	StartRole       Role
	// Pieces is the most that may be simulated in all. The champion has at least Least, if there are so many.
	Pieces, Least int64
}

func (t PolicyTest) rules() board.Rules { return *t.Champion.Rules }

// Run scores the champion, and then the others with the pieces that it has left them. So if the context ends first,
// it is they who go without a figure.
func (t PolicyTest) Run(ctx context.Context) (Result, error) {
	champion, err := t.Champion.Player()
	if err != nil {
		return Result{}, err
	}
	shortlist, err := shipped.Shortlist(t.rules())
	if err != nil {
		return Result{}, err
	}
	s := &testInProgress{PolicyTest: t, champion: champion}
	start, err := s.startPlayer()
	if err != nil {
		return Result{}, err
	}

	forStart, forShipped := s.shares(start, shortlist)
	s.result, err = t.testPlayer(ctx, champion, t.championShare(forStart+forShipped))
	s.spent = s.result.Work
	if s.result.Score == nil || err != nil && ctx.Err() == nil {
		return s.result.Result, err
	}

	result := s.result.Result
	if start != nil {
		// If the champion has left less than both shares, each is cut alike.
		cut := min(float64(s.left())/float64(max(forStart+forShipped, 1)), 1)
		pieces := int64(cut * float64(forStart))
		result.Beside.Start = s.compareWith(ctx, t.StartRole, start, s.recordedStart(start), pieces)
	}
	result.Beside.Shipped = s.compareWithShipped(ctx, shortlist, min(forShipped, s.left()))
	result.Work = s.spent
	return result, cmp.Or(err, s.err)
}

// championShare returns the most pieces for the champion, if the others want so many.
func (t PolicyTest) championShare(others int64) int64 {
	if t.Pieces < t.Least { // its figure will be rough anyway, so a few pieces are of more use to the others
		return t.Pieces - others/4
	}
	return max(t.Pieces-others, t.Least)
}

// testInProgress is a PolicyTest under way.
type testInProgress struct {
	PolicyTest
	champion *weights.Player
	result   tested // the champion's
	spent    int64
	err      error // the first since the champion was scored
}

func (s *testInProgress) left() int64 { return s.Pieces - s.spent }

func (s *testInProgress) startPlayer() (*weights.Player, error) {
	if s.Start == nil {
		return nil, nil
	}
	return s.Start.Rounded().Player()
}

// shares returns the most pieces for the start, and for finding and scoring the best shipped policy.
func (s *testInProgress) shares(start *weights.Player, shortlist []shipped.Policy) (forStart, forShipped int64) {
	rules := s.rules()
	if shortlist[0].Recorded(rules) == nil {
		forShipped = s.Pieces / 4
	}
	switch {
	case start == nil || playAlike(start, s.champion) || s.recordedStart(start) != nil: // it needs no games
	case s.StartRole == FirstChampion: // which is far behind, as a rule
		forStart = s.Pieces / 8
	case rules.Endless():
		forStart = s.Pieces / 4
	default: // with as many pieces as the champion it plays the same games, whose luck then cancels
		forStart = (s.Pieces - forShipped) / 2
	}
	return forStart, forShipped
}

// recordedStart returns the start's score, if it is a shipped policy whose file has one for these rules. That is of
// use only in endless games: two policies share little luck in those, so nothing is gained by pairing them.
func (s *testInProgress) recordedStart(start *weights.Player) *weights.Score {
	if s.StartRole == FirstChampion || !s.rules().Endless() {
		return nil
	}
	return shipped.RecordedScore(s.rules(), func(p *weights.Player) bool { return playAlike(p, start) })
}

// compareWithShipped finds the best of a shortlist and scores it, within so many pieces.
func (s *testInProgress) compareWithShipped(ctx context.Context, shortlist []shipped.Policy, pieces int64) *Comparison {
	// The race has other seeds than the test, so that its winner's luck does not carry over.
	// They are those of generation 0, which has no validation.
	race := shipped.Race{Rules: s.rules(), Seed: Validation.Seed(s.Seed, 0), Pieces: pieces / 3}
	if s.result.Score.Estimate { // games that long would leave the race undecided
		race.Pieces = 0
	}
	best, raced, err := race.Winner(ctx, s.Machines.Games, shortlist)
	s.spent += raced
	s.err = cmp.Or(s.err, err)
	c := s.compareWith(ctx, BestShipped, best.Player, best.Recorded(s.rules()), pieces-raced)
	c.Name = best.Name
	return c
}

// compareWith sets the champion beside a player, which is scored within so many pieces unless it has a recorded score.
func (s *testInProgress) compareWith(
	ctx context.Context, role Role, player *weights.Player, recorded *weights.Score, pieces int64,
) *Comparison {
	const fewestPieces = 100 // for the pilot games and two more
	var other tested
	switch {
	case playAlike(player, s.champion):
		return SameAs(role, s.result.Score)
	case recorded != nil:
		other = tested{Result: Result{Score: recorded}, recorded: true}
	case pieces >= fewestPieces && s.err == nil:
		other, s.err = s.testPlayer(ctx, player, pieces)
		s.spent += other.Work
	}
	if other.Score == nil {
		other.Score = &weights.Score{Floor: true}
	}
	return compare(s.rules(), role, s.result, other)
}
