package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"stackwright/board"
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
	// Levels are those of Splitting.
	Levels Levels
	// Thorough gives Splitting several times as many walkers, placed to find rare ways to die.
	Thorough bool
	// Brief halves the least warm-up of Splitting. That flatters every player a little.
	Brief bool
	// MostPieces, if not 0, stops each part of Splitting before it passes that many pieces.
	MostPieces int64
}

// measurer is a method that scores a player.
type measurer interface {
	// job returns the job of one of the plan's parts.
	job(plan Plan, part int64) Job
	// score returns the score of one player's parts, which may come from several plans like this one.
	score(plan Plan, parts []Result) Score
}

// biasedIfStopped is a measurer whose results so far are no fair sample by themselves.
type biasedIfStopped interface {
	allowForUnfinished(s *Score, rules board.Rules, parts []Result)
}

// mostGameParts is the most parts that whole games are divided into.
const mostGameParts = 256

// GamesPlan returns a plan for about that many whole games: exactly that many,
// except that the judge's game with a bag is played in whole sets of orders.
func GamesPlan(rules board.Rules, seed board.Seed, games int64) Plan {
	if rules.Provable() {
		return Plan{Method: Orders, Seed: seed, Parts: int(ceilDiv(games, BagOrders)), Size: 1}
	}
	return singleGamesPlan(seed, games)
}

// singleGamesPlan returns a plan for exactly that many games, each with pieces of its own.
func singleGamesPlan(seed board.Seed, games int64) Plan {
	return Plan{Method: Games, Seed: seed, Parts: int(min(games, mostGameParts)), Size: games}
}

// Measure plays the plan with each player, and returns their scores. If the context ends first, it returns the cause,
// with Partial scores if the simulator gives its results so far.
func Measure(
	ctx context.Context, s Simulator, rules board.Rules, plan Plan, players ...*weights.Player,
) ([]Score, error) {
	if plan.Parts < 1 || plan.Parts > MaxJobs/max(1, len(players)) {
		return nil, fmt.Errorf("a plan of %d parts is out of range", plan.Parts)
	}
	if measurers[plan.Method] == nil {
		return nil, fmt.Errorf("there is no method %.40q that scores a player", string(plan.Method))
	}
	var scores []Score
	var stopped error
	for len(players) > 0 {
		alike := leadingAlike(players)
		more, err := measureAlike(ctx, s, rules, plan, players[:alike])
		stopped = cmp.Or(stopped, err)
		if more == nil {
			return nil, stopped
		}
		scores = append(scores, more...)
		players = players[alike:]
	}
	return scores, stopped
}

// leadingAlike returns how many players at the start of the list can share a batch.
func leadingAlike(players []*weights.Player) int {
	for i, p := range players {
		if i == MaxPlayers || !playAlike(p, players[0]) {
			return i
		}
	}
	return len(players)
}

// measureAlike is Measure for players that share a batch.
func measureAlike(
	ctx context.Context, s Simulator, rules board.Rules, plan Plan, players []*weights.Player,
) ([]Score, error) {
	b, err := NewBatch(plan.Method, rules, players...)
	if err != nil {
		return nil, err
	}
	m := measurers[plan.Method]
	for player := range players {
		for part := range int64(plan.Parts) {
			task := Task{Player: player, Seed: plan.Seed.Derive(uint64(part)), Job: m.job(plan, part)}
			b.Tasks = append(b.Tasks, task)
		}
	}

	results, err := s.Run(ctx, b)
	var scores []Score
	for parts := range slices.Chunk(results, plan.Parts) {
		var score Score
		if err == nil {
			score = newScore(plan, parts)
		} else {
			score = partialScore(plan, rules, parts)
		}
		if rules.Endless() && score.Capped > 0 { // by the default cap, which is no rule of the game
			score.Floor = true
		}
		scores = append(scores, score)
	}
	return scores, err
}

// measureOne is Measure for one player. After an error, a score of which nothing is known is a Floor of 0.
func measureOne(ctx context.Context, s Simulator, rules board.Rules, plan Plan, player *weights.Player) (Score, error) {
	scores, err := Measure(ctx, s, rules, plan, player)
	if scores == nil {
		return Score{Floor: true, Partial: true, plan: plan}, err
	}
	return scores[0], err
}
