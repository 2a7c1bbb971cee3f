// Package shipped finds the best of the shipped policies for any rules.
//
// A policy that was tuned for just those rules is the best. For other rules, the one whose own rules are nearest is
// the favourite. It plays a short race against the next nearest, since a policy that takes risks for points may die at
// once on a lower board. Where games are too long for a short race to tell, the favourite stands.
package shipped

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"sync"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim"
	"stackwright/weights"
)

// Policy is a shipped policy. It must not be changed.
type Policy struct {
	Name   string
	Player *weights.Player
	file   *weights.Policy
}

// All returns the shipped policies.
var All = sync.OnceValues(func() ([]Policy, error) {
	var all []Policy
	for _, name := range weights.ShippedNames() {
		file, err := weights.Shipped(name)
		if err != nil {
			return nil, err
		}
		player, err := file.Player()
		if err != nil {
			return nil, err
		}
		all = append(all, Policy{Name: name, Player: player, file: file})
	}
	return all, nil
})

// Recorded returns the score in the policy's file, or nil unless that is for exactly these rules.
func (p Policy) Recorded(rules board.Rules) *weights.Score {
	if p.file.Rules.String() != rules.String() {
		return nil
	}
	return p.file.Score
}

// distance says how badly the policy is likely to suit the rules. It is counted in rows of height, and each
// amount is only there to rank: it outweighs those below it.
func (p Policy) distance(rules board.Rules) int {
	own := p.file.Rules
	distance := max(own.Height-rules.Height, rules.Height-own.Height)
	add := func(amount int, applies bool) {
		if applies {
			distance += amount
		}
	}
	otherObjective := own.Objective != rules.Objective
	add(400, otherObjective && !own.Endless()) // whereas to survive is of use in any game
	add(200, otherObjective)
	add(60, !otherObjective && p.file.Critic == nil) // a critic survives many times as long as any weights
	add(25, strings.HasPrefix(p.file.Origin, "published"))
	add(10, own.Preview > rules.Preview || own.Hold && !rules.Hold) // it relies on what these rules lack
	add(3, own.Randomizer != rules.Randomizer)
	add(1, own.Searches() != rules.Searches())
	return distance
}

// Shortlist returns the policies that may be the best under the rules, from the favourite to the least likely.
func Shortlist(rules board.Rules) ([]Policy, error) {
	all, err := All()
	if err != nil {
		return nil, err
	}
	playable := slices.DeleteFunc(slices.Clone(all), func(p Policy) bool { return p.Player.Check(rules) != nil })
	slices.SortStableFunc(playable, func(a, b Policy) int { return cmp.Compare(a.distance(rules), b.distance(rules)) })
	if playable[0].Recorded(rules) != nil {
		return playable[:1], nil
	}

	return playable, nil
}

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
	shortlist = shortlist[:min(len(shortlist), r.places())]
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
