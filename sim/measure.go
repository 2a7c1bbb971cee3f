package sim

import (
	"context"
	"fmt"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/weights"
)

// Plan says how much to measure. Every player faces the same seeds.
type Plan struct {
	Method Method
	Seed   board.Seed
	// Parts is the number of independent jobs for each player.
	Parts int
	// Size is the number of games in all parts together for Games, and of steps
	// in each part for Splitting. Orders ignores it.
	Size int64
}

// GamesPlan returns a plan for about that many whole games: exactly that many,
// except that the judge's game with a bag is played in whole sets of orders.
func GamesPlan(rules board.Rules, seed board.Seed, games int64) Plan {
	if rules.Objective == board.Judge && rules.Randomizer == board.Bag {
		return Plan{Orders, seed, int(ceilDiv(games, BagOrders)), 1}
	}
	return Plan{Games, seed, int(min(games, 256)), games}
}

// SplittingPlan returns a plan that spends about that many pieces on a player,
// in that many parts, or the least that gives a sound estimate.
func SplittingPlan(rules board.Rules, seed board.Seed, parts int, pieces int64) Plan {
	steps, least := pieces/int64(parts*expectedWalkers(rules)), leastWarmUp(rules)
	return Plan{Splitting, seed, parts, max(min(steps-least, steps*4/5), least)}
}

// Cost returns about how many pieces a Splitting plan spends on a player.
func (p Plan) Cost(rules board.Rules) int64 {
	return int64(p.Parts*expectedWalkers(rules)) * (p.Size + warmUp(rules, p.Size))
}

// Measure scores the players.
func Measure(ctx context.Context, s Simulator, rules board.Rules, plan Plan, players ...*weights.Player) ([]Score, error) {
	if plan.Parts < 1 || plan.Parts > MaxJobs/max(1, len(players)) {
		return nil, fmt.Errorf("a plan of %d parts is out of range", plan.Parts)
	}
	list := slices.DeleteFunc(features.All(), func(f *features.Feature) bool {
		return !slices.ContainsFunc(players, func(p *weights.Player) bool { return slices.Contains(p.Features, f) })
	})
	b := &Batch{Method: plan.Method, Rules: rules, Features: features.Names(list)}
	for i, p := range players {
		b.Policies = append(b.Policies, Policy{spread(p, p.Low, list), spread(p, p.High, list), p.SwitchHeight})
		for part := range int64(plan.Parts) {
			job := Job{i, plan.Seed.Derive(uint64(part)), max(plan.Size, 1)}
			if plan.Method == Games {
				job.Size = (plan.Size + part) / int64(plan.Parts)
			}
			b.Jobs = append(b.Jobs, job)
		}
	}
	results, err := s.Run(ctx, b)
	if err != nil {
		return nil, err
	}
	var scores []Score
	for parts := range slices.Chunk(results, plan.Parts) {
		scores = append(scores, newScore(plan.Method, parts))
	}
	return scores, nil
}

// spread lays one of a player's vectors out over a longer list of features.
func spread(p *weights.Player, vector []int16, list []*features.Feature) []int16 {
	if len(vector) == 0 {
		return nil
	}
	wide := make([]int16, len(list))
	for i, f := range p.Features {
		wide[slices.Index(list, f)] = vector[i]
	}
	return wide
}

// Limits of Estimate's precision.
const (
	FinestPrecision   = 0.001
	CoarsestPrecision = 0.5
)

// Estimate returns a player's lines a game by splitting, to a relative standard
// error of precision. It ignores the rules' cap on pieces.
//
// A pilot finds how long a part must run for its deaths to be well averaged.
// The pilot's parts are then discarded, and fresh ones are added until the
// error is small enough. If even the longest pilot meets no death, the result is a Floor.
func Estimate(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, precision float64, player *weights.Player) (Score, error) {
	if !(precision >= FinestPrecision && precision <= CoarsestPrecision) {
		return Score{}, fmt.Errorf("precision must be %v to %v, not %v", FinestPrecision, CoarsestPrecision, precision)
	}
	const pilotParts, leastParts, longestPart, mostAtOnce = 16, 48, 1 << 17, 1 << 12
	var spent int64
	round, steps := uint64(0), 6*leastWarmUp(rules)
	measure := func(parts int) (Score, error) {
		round++
		scores, err := Measure(ctx, s, rules, Plan{Splitting, seed.Derive(round), parts, steps}, player)
		if err != nil {
			return Score{}, err
		}
		spent += scores[0].Pieces
		return scores[0], nil
	}
	// partsFor returns how many parts like the score's would reach the precision.
	partsFor := func(s Score) float64 {
		if s.Mean == 0 {
			return 0
		}
		excess := s.Stderr / s.Mean / precision
		return float64(len(s.parts)) * excess * excess
	}

	score, err := measure(pilotParts)
	for ; err == nil && (score.Floor || score.Stderr > 0.15*score.Mean) && steps < longestPart; score, err = measure(pilotParts) {
		steps *= 3
	}
	if err == nil && !score.Floor {
		if parts := partsFor(score); parts > mostAtOnce/4 { // longer parts waste less on warming up
			steps = min(int64(float64(steps)*parts/(mostAtOnce/4)), 8*longestPart)
			score, err = measure(mostAtOnce / 8)
		} else {
			score, err = measure(max(leastParts, int(0.8*parts)))
		}
	}
	for err == nil && !score.Floor && score.Stderr > precision*score.Mean {
		var more Score
		more, err = measure(min(mostAtOnce, pilotParts+int(partsFor(score))-len(score.parts)))
		score = score.Pool(more)
	}
	score.Pieces = spent
	return score, err
}

// PlanFor returns a plan that spends about that many pieces on each player,
// however strong they are. It plays a few short pilot games to find out, and turns
// to splitting if games without a cap on pieces would be too long to play many of.
func PlanFor(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, pieces int64, players ...*weights.Player) (plan Plan, pilots []Score, err error) {
	const pilotGames, fewestGames, enoughGames, mostGames = 8, 8, 200, 10_000
	pilot := rules
	pilot.MaxPieces = min(rules.Cap(), max(pieces/enoughGames, 1000))
	if pilots, err = Measure(ctx, s, pilot, Plan{Games, seed.Derive(math.MaxUint64), 1, pilotGames}, players...); err != nil {
		return Plan{}, nil, err
	}
	length := int64(1)
	for _, score := range pilots {
		// A game that was cut short may be about as long again.
		length = max(length, min(rules.Cap(), score.Pieces/max(1, pilotGames-score.Capped)))
		if score.Capped == pilotGames {
			length = rules.Cap()
		}
	}
	if rules.Objective == board.Survival && rules.MaxPieces == 0 && length > pilot.MaxPieces {
		return SplittingPlan(rules, seed, int(min(max(pieces/200_000, 4), 64)), pieces), pilots, nil
	}
	return GamesPlan(rules, seed, min(max(pieces/length, fewestGames), mostGames)), pilots, nil
}
