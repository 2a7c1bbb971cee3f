package shipped

import (
	"context"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim"
)

// Race is a way to choose from a shortlist.
type Race struct {
	Rules board.Rules
	Seed  board.Seed
	// Pieces is the most that may be simulated.
	Pieces int64
}

// Winner returns the best policy of those that clearly beat the favourite, or else the favourite.
// It also returns the pieces that it took.
func (r Race) Winner(ctx context.Context, s sim.Simulator, shortlist []Policy) (Policy, int64, error) {
	winner := shortlist[0]
	shortlist = r.entrants(shortlist)
	evaluation, affordable := r.evaluation(len(shortlist))
	if len(shortlist) == 1 || !affordable {
		return winner, 0, nil
	}
	var favourite, best sim.Score
	var pieces int64
	for i, p := range shortlist {
		score, err := sim.Evaluate(ctx, s, evaluation, p.Player)
		pieces += score.Pieces
		switch {
		case err != nil:
			return winner, pieces, err
		case i == 0 && (score.Estimate || score.Rough()): // its games are too long for so short a race
			return winner, pieces, nil
		case i == 0:
			favourite = score
			best = score
		case r.clearlyBeats(score, favourite) && score.Fitness(r.Rules) > best.Fitness(r.Rules):
			winner = p
			best = score
		}
	}
	return winner, pieces, nil
}

// entrants returns the head of a shortlist, for as many as can race. Policies that play for points may all die
// at once under other rules, so the last place goes to one that plays to survive, unless such a one is in already.
func (r Race) entrants(shortlist []Policy) []Policy {
	places := min(len(shortlist), r.places())
	entrants := slices.Clone(shortlist[:places])
	survivor := slices.IndexFunc(shortlist, func(p Policy) bool { return p.file.Rules.Endless() })
	if survivor >= places {
		entrants[places-1] = shortlist[survivor]
	}
	return entrants
}

// places returns how many policies can race.
func (r Race) places() int {
	const fewest = 3
	if r.Rules.Endless() { // whose games vary so much that each policy needs many
		return fewest
	}
	const piecesEach = 8000 // for eight games of the usual length
	return int(max(r.Pieces/piecesEach, fewest))
}

// evaluation returns that of each of so many policies, and whether it can give a figure with an error.
func (r Race) evaluation(policies int) (e sim.Evaluation, affordable bool) {
	const fewestPieces, fewestGames = 1000, 2
	each := r.Pieces / int64(policies)
	e = sim.Evaluation{Rules: r.Rules, Seed: r.Seed, Pieces: each, Limit: each}
	if objective.Of(r.Rules.Objective).FixedLength { // which needs no pilot games
		e.Games = each / r.Rules.Cap()
		return e, e.Games >= fewestGames
	}
	return e, each >= fewestPieces
}

// clearlyBeats asks for a lead of three standard errors, since many may race.
func (r Race) clearlyBeats(score, other sim.Score) bool {
	lead := score.Fitness(r.Rules) - other.Fitness(r.Rules)
	isUnsound := score.Rough() && !score.Floor // a floor is at least as good as it says
	return !isUnsound && lead > 3*math.Hypot(score.Stderr, other.Stderr)
}
