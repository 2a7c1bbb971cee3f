// Package shipped finds the best of the shipped policies for any rules.
//
// A policy that was tuned for just those rules is the best. For other rules, the one whose own rules are nearest is
// the favourite. It plays a short race against the next nearest, since a policy that takes risks for points may die at
// once on a lower board. Where games are too long for a short race to tell, the favourite stands.
package shipped

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"stackwright/board"
	"stackwright/weights"
)

// Policy is a shipped policy.
type Policy struct {
	Name string
	// Player is nil until the policy is loaded. It must not be changed.
	Player    *weights.Player
	file      *weights.Policy // without its critic
	hasCritic bool
	player    func() (*weights.Player, error)
}

// all returns the shipped policies, of which none is loaded yet.
var all = sync.OnceValues(func() ([]Policy, error) {
	var policies []Policy
	for _, name := range weights.ShippedNames() {
		file, hasCritic, err := weights.ShippedWithoutCritic(name)
		if err != nil {
			return nil, err
		}
		player := sync.OnceValues(func() (*weights.Player, error) {
			whole, err := weights.Shipped(name)
			if err != nil {
				return nil, err
			}
			return whole.Player()
		})
		policies = append(policies, Policy{Name: name, file: file, hasCritic: hasCritic, player: player})
	}
	return policies, nil
})

// load returns those of the policies that can play under the rules, each with its Player.
func load(policies []Policy, rules board.Rules) ([]Policy, error) {
	var playable []Policy
	for _, p := range policies {
		if p.hasCritic && p.file.Rules.Height != rules.Height { // which is known without decoding it
			continue
		}
		player, err := p.player()
		if err != nil {
			return nil, err
		}
		if player.Check(rules) == nil {
			p.Player = player
			playable = append(playable, p)
		}
	}
	return playable, nil
}

// RecordedScore returns the score under exactly these rules of a shipped policy that passes a test, or nil.
func RecordedScore(rules board.Rules, matches func(*weights.Player) bool) *weights.Score {
	policies, _ := all() // if they cannot be read, none has a score
	for _, p := range policies {
		if p.Recorded(rules) == nil {
			continue
		}
		player, err := p.player()
		if err == nil && matches(player) {
			return p.Recorded(rules)
		}
	}
	return nil
}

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
	add(60, !otherObjective && !p.hasCritic) // a critic survives many times as long as any weights
	// Weights for drops suit any other moves fairly well, though for points they stack too high for the NES.
	add(40, own.Movement != rules.Movement && own.Movement != board.StraightDrop)
	add(30, rules.Movement == board.NESMoves && own.Movement != board.NESMoves)
	add(25, strings.HasPrefix(p.file.Origin, "published"))
	add(20, own.Randomizer == board.Bag && rules.Randomizer != board.Bag) // it counts on an I in every bag
	add(10, own.Preview > rules.Preview || own.Hold && !rules.Hold)       // it relies on what these rules lack
	add(5, own.Movement != rules.Movement)
	add(5, (own.Garbage > 0) != (rules.Garbage > 0))
	add(4, rules.TopOut == board.Spawn && own.TopOut != board.Spawn)
	add(3, own.Randomizer != rules.Randomizer)
	add(1, own.Searches() != rules.Searches())
	return distance
}

// Shortlist returns the policies that may be the best under the rules, from the favourite to the least likely.
func Shortlist(rules board.Rules) ([]Policy, error) {
	policies, err := all()
	if err != nil {
		return nil, err
	}
	byDistance := func(a, b Policy) int { return cmp.Compare(a.distance(rules), b.distance(rules)) }
	policies = slices.SortedStableFunc(slices.Values(policies), byDistance)
	if policies[0].Recorded(rules) != nil {
		policies = policies[:1]
	}
	return load(policies, rules)
}
