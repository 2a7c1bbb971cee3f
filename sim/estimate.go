package sim

import (
	"context"
	"fmt"
	"math"

	"stackwright/board"
	"stackwright/weights"
)

// Limits of Estimate's precision.
const (
	FinestPrecision   = 0.001
	CoarsestPrecision = 0.5
)

// searchPatience is the work, in moves without a search, that pilots get when moves need one.
const searchPatience int64 = 100e6

// Estimate returns a player's lines a game by splitting, to a relative standard
// error of precision, by its BestLevels. It ignores the rules' cap on pieces. If the
// context ends first, it returns the cause, and a Partial score of what is known by then.
//
// A pilot finds how long a part must run for its deaths to be well averaged.
// The pilot's parts are then discarded, and fresh ones are added until the
// error is small enough. They are Thorough for a critic, and once any round was
// Lopsided. If even the longest pilot meets no death, the result is a Floor. So it
// is, within seconds, if moves need a search and the pilot is far from any figure.
func Estimate(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, precision float64, player *weights.Player) (Score, error) {
	return EstimateWithProgress(ctx, s, rules, seed, precision, player, func(Score) {})
}

// EstimateWithProgress is Estimate, and calls progress with the score so far after each round.
func EstimateWithProgress(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, precision float64, player *weights.Player,
	progress func(Score),
) (Score, error) {
	return BestLevels(player).Estimate(ctx, s, rules, seed, precision, player, progress)
}

// Estimate is EstimateWithProgress, by these levels.
func (l Levels) Estimate(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, precision float64, player *weights.Player,
	progress func(Score),
) (Score, error) {
	if !(precision >= FinestPrecision && precision <= CoarsestPrecision) {
		return Score{}, fmt.Errorf("precision must be %v to %v, not %v", FinestPrecision, CoarsestPrecision, precision)
	}
	const leastParts, longestPart, mostAtOnce = 32, 1 << 17, 1 << 12
	var spent int64
	round, pilotParts, steps, patience := uint64(0), 16, 6*leastWarmUp(rules), int64(math.MaxInt64)
	thorough := player.Critic != nil
	if thorough {
		pilotParts, steps = pilotParts/2, steps/2
	}
	if rules.Searches() { // pieces are dear, and deaths may be beyond reach
		patience = searchPatience / MoveCost(rules, player)
		pilot := l.Plan(rules, seed, pilotParts, patience/2)
		pilotParts, steps = int(min(max(int64(pilotParts)*patience/pilot.Cost(rules), 2), int64(pilotParts))), min(steps, pilot.Size)
	}
	everything := Score{method: Splitting, levels: l} // with the pilots, which are better than nothing if time runs out
	measure := func(parts int) (Score, error) {
		round++
		scores, err := Measure(ctx, s, rules, Plan{Splitting, seed.Derive(round), parts, steps, l, thorough}, player)
		if scores == nil {
			return Score{}, err
		}
		spent, everything = spent+scores[0].Pieces, everything.Pool(scores[0])
		thorough = thorough || scores[0].Lopsided && !rules.Searches()
		progress(everything)
		return scores[0], err
	}
	// partsFor returns how many parts like the score's would reach the precision.
	partsFor := func(s Score) float64 {
		if s.Mean == 0 {
			return 0
		}
		excess := s.Stderr / s.Mean / precision
		return float64(len(s.parts)) * excess * excess
	}

	// Parts are long enough once they are well averaged, or the fewest of them would do.
	enough := max(0.15, precision*math.Sqrt(leastParts/float64(pilotParts)))
	if rules.Searches() {
		enough = 0.15 // a rough pilot ends in a floor
	}
	score, err := measure(pilotParts)
	for ; err == nil && (score.Floor || score.Stderr > enough*score.Mean) && steps < longestPart && 3*spent < patience; score, err = measure(pilotParts) {
		steps *= 3
	}
	if err == nil && rules.Searches() && score.Rough() {
		score.Pieces = spent
		return FloorFromBelow(ctx, s, rules, seed, score, player)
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
		parts := min(mostAtOnce, pilotParts+int(partsFor(score))-len(score.parts))
		if score.Lopsided { // a widened error falls faster than partsFor expects
			parts = min(parts, max(len(score.parts)/2, pilotParts))
		}
		var more Score
		more, err = measure(parts)
		score = score.Pool(more)
	}
	if err != nil {
		score = everything
		if score.Partial = true; len(score.parts) < 2 {
			score.Stderr = score.Mean // one part cannot tell its own error
		}
	}
	score.Pieces = spent
	return score, err
}

// FloorFromBelow replaces a rough estimate with a Floor. A taller board only
// lengthens games, so it takes the low end of the interval on the tallest shorter
// board where a brief estimate is sound. Failing that, it takes what was played with next to no deaths.
func FloorFromBelow(ctx context.Context, s Simulator, rules board.Rules, seed board.Seed, rough Score, player *weights.Player) (Score, error) {
	const parts, rungs, ruleOfThree = 8, 6, 3 // no event in n tries puts its rate under 3/n, at 95%
	total := sumOf(rough.parts)
	floor, short := rough, rules
	floor.Floor, floor.Mean = true, total.Lines/(total.Deaths+ruleOfThree)
	for short.Height = board.MinHeight; short.Height < rules.Height; short.Height += max(1, short.Height/3) {
		plan := rough.levels.Plan(short, seed.Derive(math.MaxUint32, uint64(short.Height)), parts, searchPatience/rungs/MoveCost(rules, player))
		scores, err := Measure(ctx, s, short, plan, player)
		if err != nil {
			floor.Partial, floor.Stderr = true, floor.Mean
			return floor, err
		}
		rung := scores[0]
		if floor.Pieces += rung.Pieces; rung.Rough() {
			break
		}
		if low := rung.Mean - rung.Margin(); low > floor.Mean {
			floor.Mean, floor.Height = low, short.Height
		}
	}
	floor.Stderr = floor.Mean
	return floor, nil
}
