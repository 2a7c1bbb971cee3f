package sim

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"stackwright/board"
	"stackwright/weights"
)

// This file decides how many clouds an estimate follows, and for how long. cloud.go follows them.
// Each cloud is one part of a Score.

// Limits of an estimate's precision.
const (
	FinestPrecision   = 0.001
	CoarsestPrecision = 0.5
)

const (
	// An estimate has at least leastClouds, or briefClouds if its limit allows no more.
	leastClouds = 32
	briefClouds = 8
	// mostAtOnce is the most clouds in a round.
	mostAtOnce = 1 << 12
	// A pilot's clouds grow pilotGrowth times as long from round to round, until they pass longestPilot steps.
	pilotGrowth  = 3
	longestPilot = 1 << 17
	// wellAveraged is the relative error of a pilot whose clouds are long enough.
	wellAveraged = 0.15
	// searchAllowance is the work, in moves without a search, that pilots get when moves need one.
	searchAllowance int64 = 100e6
)

// estimator is an estimate of lines a game in progress. It ignores the rules' cap on pieces.
type estimator struct {
	Evaluation
	simulator Simulator
	player    *weights.Player

	// next is the plan of the next round, but for its seed and its number of clouds.
	next        Plan
	pilotClouds int
	round       uint64
	// spent is the pieces so far, and allowed the most in all.
	spent, allowed int64
	// cloudCost is the pieces that a cloud of the last round took, as a multiple of what its plan foretold.
	cloudCost float64
	// everything pools all rounds. The pilots are better than nothing if time runs out.
	everything Score
}

// firstRound returns the plan that an estimate begins with.
// A critic's clouds are thorough, and so fewer and shorter.
func firstRound(rules board.Rules, player *weights.Player) Plan {
	plan := Plan{Method: Splitting, Parts: 16, Size: 6 * leastWarmUp(rules), Levels: BestLevels(player)}
	if player.Critic != nil {
		plan.Thorough = true
		plan.Parts /= 2
		plan.Size /= 2
	}
	return plan
}

// fullEstimateCost returns about what the fewest clouds of the usual length cost.
func fullEstimateCost(rules board.Rules, player *weights.Player) int64 {
	plan := firstRound(rules, player)
	plan.Parts = leastClouds
	return plan.Cost(rules)
}

// briefEstimateCost returns about the least that any estimate costs.
func briefEstimateCost(rules board.Rules, player *weights.Player) int64 {
	plan := firstRound(rules, player)
	plan.Parts = briefClouds
	plan.Size = leastWarmUp(rules)
	if rules.Searches() { // whose moves are too slow for more
		plan.Parts = 2
	}
	return plan.Cost(rules)
}

func newEstimator(s Simulator, e Evaluation, player *weights.Player, allowed int64) *estimator {
	e.Precision = cmp.Or(e.Precision, DefaultPrecision)
	plan := firstRound(e.Rules, player)
	if e.Levels != nil {
		plan.Levels = *e.Levels
	}
	return &estimator{
		Evaluation:  e,
		simulator:   s,
		player:      player,
		next:        plan,
		pilotClouds: plan.Parts,
		allowed:     allowed,
		cloudCost:   1,
		everything:  Score{plan: plan},
	}
}

// CheckPrecision returns an error unless an estimate can aim at that relative error.
func CheckPrecision(precision float64) error {
	inRange := precision >= FinestPrecision && precision <= CoarsestPrecision // which NaN is not
	if !inRange {
		return fmt.Errorf("precision must be %v to %v, not %v", FinestPrecision, CoarsestPrecision, precision)
	}
	return nil
}

// run makes the estimate. If no cloud meets a death, the result is a Floor.
// So it is, within seconds, if moves need a search and the first clouds are far from any figure.
func (e *estimator) run(ctx context.Context) (Score, error) {
	if err := CheckPrecision(e.Precision); err != nil {
		return Score{}, err
	}
	score, err := e.begin(ctx)
	if err == nil && e.Rules.Searches() && score.Rough() {
		return e.floorFromBelow(ctx, score)
	}
	if err == nil {
		score, err = e.refine(ctx, score)
	}
	if err != nil {
		score = e.partialScore()
	}
	score.Pieces = e.spent
	return score, err
}

// partialScore returns what is known of an estimate that was stopped.
func (e *estimator) partialScore() Score {
	score := e.everything
	score.Partial = true
	if len(score.parts) == 0 {
		score.Floor = true
	}
	if len(score.parts) < 2 {
		score.Stderr = score.Mean // one cloud cannot tell its own error
	}
	return score
}

// begin returns the first clouds that count.
func (e *estimator) begin(ctx context.Context) (Score, error) {
	// A pilot is of use only if the limit would let the clouds grow after it.
	if e.allowed < e.cost(e.pilotClouds+e.cloudsToGrow()) {
		return e.withoutPilot(ctx)
	}
	pilot, err := e.playPilots(ctx)
	if err != nil {
		return pilot, err
	}
	outOfReach := pilot.Floor || e.Rules.Searches() && pilot.Rough()
	if outOfReach || e.affordableClouds() < e.pilotClouds {
		return pilot, nil
	}

	// The pilot was ended for having a small error, which favours luck. So it is thrown away.
	needed := e.cloudsFor(pilot)
	clouds := max(leastClouds, int(0.8*needed)) // too few is the cheaper mistake, since refine adds more

	const many = mostAtOnce / 4
	if needed > many { // fewer and longer clouds waste less on warming up
		if e.Limit == 0 {
			longer := int64(float64(e.next.Size) * needed / many)
			e.next.Size = min(longer, 8*longestPilot)
		}
		clouds = many / 2
	}
	return e.play(ctx, min(clouds, e.affordableClouds()))
}

// cloudsToGrow returns what a longer pilot and an estimate of its length would cost, in clouds of the present length.
func (e *estimator) cloudsToGrow() int { return pilotGrowth * (e.pilotClouds + leastClouds) }

// playPilots plays rounds of ever longer clouds, until they are long enough or cost too much. It returns the last.
func (e *estimator) playPilots(ctx context.Context) (Score, error) {
	allowance := int64(math.MaxInt64)
	// Clouds are long enough once they are well averaged, or the fewest of them would reach the precision.
	enough := max(wellAveraged, e.Precision*math.Sqrt(leastClouds/float64(e.pilotClouds)))
	if e.Rules.Searches() { // moves are slow, and deaths may be beyond reach
		allowance = searchAllowance / MoveCost(e.Rules, e.player)
		e.shrinkPilot(allowance)
		enough = wellAveraged // a rough pilot ends in a floor
	}
	for {
		pilot, err := e.play(ctx, e.pilotClouds)
		if err != nil {
			return pilot, err
		}
		tooShort := pilot.Floor || pilot.Stderr > enough*pilot.Mean
		affordable := pilotGrowth*e.spent < allowance && e.affordableClouds() >= e.cloudsToGrow()
		if !tooShort || !affordable || e.next.Size >= longestPilot {
			return pilot, nil
		}
		e.next.Size *= pilotGrowth
	}
}

// shrinkPilot makes the first pilot fit in so many pieces: with shorter clouds, and if need be with fewer.
func (e *estimator) shrinkPilot(pieces int64) {
	affordable := e.next.Levels.Plan(e.Rules, e.Seed, e.pilotClouds, pieces/2)
	clouds := int64(e.pilotClouds) * pieces / affordable.Cost(e.Rules)
	e.pilotClouds = min(max(int(clouds), 2), e.pilotClouds)
	e.next.Size = min(e.next.Size, affordable.Size)
}

// withoutPilot plays a first round that fits a tight limit: fewer clouds, and only then shorter ones.
func (e *estimator) withoutPilot(ctx context.Context) (Score, error) {
	pieces := e.allowed
	if e.Rules.Searches() { // leave some for a floor
		pieces = max(pieces/2, min(pieces, briefEstimateCost(e.Rules, e.player)))
	}
	for e.cost(briefClouds) > pieces && e.next.Size > leastWarmUp(e.Rules) {
		e.next.Size = max(e.next.Size*9/10, leastWarmUp(e.Rules))
	}
	clouds := max(pieces/e.cost(1), 2) // one cloud cannot tell its own error
	return e.play(ctx, int(min(clouds, leastClouds)))
}

// refine adds clouds until the error is small enough, or the limit is reached.
func (e *estimator) refine(ctx context.Context, score Score) (Score, error) {
	for !score.Floor && score.Stderr > e.Precision*score.Mean {
		missing := int(e.cloudsFor(score)) - len(score.parts)
		clouds := min(missing+e.pilotClouds, mostAtOnce) // a few to spare, so that this round is likely the last
		if score.Lopsided {                              // a widened error falls faster than cloudsFor expects
			clouds = min(clouds, max(len(score.parts)/2, e.pilotClouds))
		}
		clouds = min(clouds, e.affordableClouds())
		if clouds < 1 {
			break
		}
		more, err := e.play(ctx, clouds)
		if err != nil {
			return score, err
		}
		score = score.Pool(more)
	}
	return score, nil
}

// play follows a round of that many fresh clouds. Once a round is lopsided, the later ones are thorough.
func (e *estimator) play(ctx context.Context, clouds int) (Score, error) {
	e.round++
	plan := e.next
	plan.Seed = e.Seed.Derive(e.round)
	plan.Parts = clouds
	score, err := e.playPlan(ctx, e.Rules, plan)
	e.cloudCost = float64(score.Pieces) / float64(plan.Cost(e.Rules))
	e.everything = e.everything.Pool(score)
	if score.Lopsided && !e.Rules.Searches() && !e.next.Thorough {
		e.next.Thorough = true
		e.cloudCost = max(e.cloudCost, 1)
	}
	if e.Progress != nil {
		e.Progress(e.everything)
	}
	return score, err
}

// playPlan measures, and counts the pieces. Under a limit, each cloud stops at its share of what is left.
func (e *estimator) playPlan(ctx context.Context, rules board.Rules, plan Plan) (Score, error) {
	if e.Limit > 0 {
		plan.MostPieces = max(e.left()/int64(plan.Parts), 1)
	}
	score, err := measureOne(ctx, e.simulator, rules, plan, e.player)
	e.spent += score.Pieces
	return score, err
}

// cost returns about the pieces that so many clouds of the next round would take.
func (e *estimator) cost(clouds int) int64 {
	plan := e.next
	plan.Parts = clouds
	return max(int64(e.cloudCost*float64(plan.Cost(e.Rules))), 1)
}

// affordableClouds returns how many fit in what is left, with a tenth to spare so that few are stopped early.
func (e *estimator) affordableClouds() int {
	pieces := e.left() / 10 * 9 // in this order, since with no limit the product would overflow
	return int(min(pieces/e.cost(1), MaxJobs))
}

// left returns the pieces that may still be simulated.
func (e *estimator) left() int64 { return e.allowed - e.spent }

// cloudsFor returns how many clouds like the score's would reach the precision.
func (e *estimator) cloudsFor(s Score) float64 {
	if s.Mean == 0 {
		return 0
	}
	excess := s.Stderr / s.Mean / e.Precision
	return float64(len(s.parts)) * excess * excess // the error falls with the square root of their number
}

// floorFromBelow replaces a rough estimate with a Floor. A taller board only lengthens games, so it takes the low
// end of the interval on the tallest shorter board where a brief estimate is sound.
// Failing that, it takes what was played with next to no deaths.
func (e *estimator) floorFromBelow(ctx context.Context, rough Score) (Score, error) {
	const boards = 6      // about how many shorter ones there are to try
	const ruleOfThree = 3 // no event in n tries puts its rate under 3/n, at 95%
	total := sumOfClouds(rough.parts)
	floor := rough
	floor.Floor = true
	floor.Mean = total.Lines / (total.Deaths + ruleOfThree)
	pieces := min(searchAllowance/MoveCost(e.Rules, e.player), e.left()) / boards

	var err error
	for height := e.Rules.ShortestBoard(); height < e.Rules.Height; height += max(1, height/3) {
		short := e.Rules
		short.Height = height
		seed := e.Seed.Derive(math.MaxUint32, uint64(height)) // a path that no round's number reaches
		plan := e.next.Levels.Plan(short, seed, briefClouds, pieces)
		if plan.Cost(short) > e.left() {
			break
		}
		var score Score
		score, err = e.playPlan(ctx, short, plan)
		if err != nil || score.Rough() {
			break
		}
		if low := score.Mean - score.Margin(); low > floor.Mean {
			floor.Mean = low
			floor.Height = height
		}
	}
	floor.Partial = err != nil
	floor.Stderr = floor.Mean
	floor.Pieces = e.spent
	return floor, err
}
