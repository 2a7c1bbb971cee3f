package sim

import (
	"cmp"
	"context"
	"math"

	"stackwright/board"
	"stackwright/weights"
)

// Evaluation asks for a score that is fit to report. Only Rules is required.
type Evaluation struct {
	Rules board.Rules
	Seed  board.Seed

	// Games asks for that many whole games, and Estimate for splitting.
	// With neither, a few pilot games decide.
	Games    int64
	Estimate bool

	// Pieces is about how many to spend on whole games, if Games is 0. The default is DefaultPieces.
	Pieces int64
	// Precision is the relative standard error at which an estimate stops. The default is DefaultPrecision.
	Precision float64
	// Levels are those of an estimate. The default is the player's BestLevels.
	Levels *Levels
	// Limit is the most pieces that may be simulated, pilots included. The default is no limit.
	// A tight one costs precision, and at worst the score is only a Floor.
	Limit int64

	// Progress, if not nil, is told an estimate's score so far after each round.
	Progress func(Score)

	// length is the pieces in an average game, as the pilot games found it.
	length int64
}

// The defaults of an Evaluation. A search, a critic or moves by keys divide the pieces by its MoveCost.
const (
	DefaultPieces    = 30_000_000
	DefaultPrecision = 0.05
)

const (
	pilotGames = 8
	// A pilot game may always last leastPilotCap pieces.
	leastPilotCap = 1000

	// An evaluation that chooses its games plays fewestGames to mostGames.
	// It would rather estimate than play under enoughGames.
	fewestGames = 8
	enoughGames = 200
	mostGames   = 10_000
	// Games within a limit are played a few at a time, which fills the kernel's lanes only if there are many.
	enoughWithinLimit = 2000
	mostWithinLimit   = 100_000
)

// Evaluate scores a player. Every score that we report comes from here, or from a Group, which does the same
// for several players at once. So no two can disagree by their method.
// If the context ends first, it returns the cause, and a Partial score of what is known by then.
func Evaluate(ctx context.Context, s Simulator, e Evaluation, player *weights.Player) (Score, error) {
	var pilot Score
	if !e.settled() {
		var err error
		pilot, err = e.playPilot(ctx, s, e.piecesFor(player), player)
		if err != nil {
			return pilotAsFloor(pilot), err
		}
		e = e.settle([]Score{pilot}, player)
	}
	return e.playAfter(ctx, s, pilot, player)
}

// playAfter scores a player by a settled evaluation, and counts the pieces of its pilot games.
func (e Evaluation) playAfter(ctx context.Context, s Simulator, pilot Score, player *weights.Player) (Score, error) {
	left := cmp.Or(e.Limit, math.MaxInt64) - pilot.Pieces
	var score Score
	var err error
	switch {
	case e.Estimate:
		score, err = newEstimator(s, e, player, left).run(ctx)
	case e.Limit > 0:
		score, err = e.playWithin(ctx, s, player, left)
	default:
		score, err = measureOne(ctx, s, e.Rules, e.gamesPlan(), player)
	}
	if err != nil && score.Mean == 0 && pilot.Mean > 0 { // the pilot games are all that is known
		pilot.Pieces += score.Pieces
		return pilotAsFloor(pilot), err
	}
	score.Pieces += pilot.Pieces
	return score, err
}

// gamesPlan returns the plan of an evaluation that has its Games.
func (e Evaluation) gamesPlan() Plan {
	plan := GamesPlan(e.Rules, e.Seed, e.Games)
	if plan.Method == Orders {
		plan.Parts = max(plan.Parts, LeastOrderSets)
	}
	return plan
}

// settled reports whether the evaluation has its method. If not, it needs pilot games.
func (e Evaluation) settled() bool { return e.Games > 0 || e.Estimate }

// piecesFor returns about how many pieces each of the players is to spend on whole games.
func (e Evaluation) piecesFor(players ...*weights.Player) int64 {
	pieces := cmp.Or(e.Pieces, DefaultPieces/MoveCost(e.Rules, players...))
	if e.Limit > 0 {
		return min(pieces, e.Limit*3/4)
	}
	return pieces
}

// playPilot plays the few games that show whether so many pieces would give enough whole games.
func (e Evaluation) playPilot(ctx context.Context, s Simulator, pieces int64, player *weights.Player) (Score, error) {
	capped := e.Rules
	capped.MaxPieces = e.pilotCap(pieces)
	seed := e.Seed.Derive(math.MaxUint64) // a path that no part's or round's number reaches
	return measureOne(ctx, s, capped, Plan{Method: Games, Seed: seed, Parts: 1, Size: pilotGames}, player)
}

// pilotAsFloor returns what pilot games show of the score that was asked for.
// Their cap is no rule of the game, so those that reached it count as unfinished.
func pilotAsFloor(pilot Score) Score {
	return Score{
		Mean:    pilot.Mean,
		Stderr:  pilot.Mean,
		Floor:   true,
		Partial: true,
		Pieces:  pilot.Pieces,
		Games:   pilot.Games - pilot.Capped,
		Longest: pilot.Longest,
		plan:    Plan{Method: Games},
	}
}

// settle returns the evaluation with Games or Estimate set, in a way that suits all the players, who have played
// those pilots. It turns to splitting if whole games are too long to play many of.
func (e Evaluation) settle(pilots []Score, players ...*weights.Player) Evaluation {
	e.length = 1
	for _, pilot := range pilots {
		e.length = max(e.length, gameLength(e.Rules, pilot))
	}
	pieces := e.piecesFor(players...)
	tooLong := e.length > e.pilotCap(pieces)
	estimateFits := e.Limit == 0 || e.Limit-pilots[0].Pieces >= briefEstimateCost(e.Rules, players[0])
	if e.Rules.Endless() && tooLong && estimateFits {
		e.Estimate = true
		return e
	}
	most := int64(mostGames)
	if e.Limit > 0 {
		most = mostWithinLimit
	}
	e.Games = min(max(pieces/e.length, fewestGames), most)
	return e
}

// pilotCap returns the most pieces in a pilot game: the length at which so many pieces would give just enough games.
func (e Evaluation) pilotCap(pieces int64) int64 {
	if e.Limit == 0 {
		return min(e.Rules.Cap(), max(pieces/enoughGames, leastPilotCap))
	}
	length := min(e.Rules.Cap(), max(pieces/enoughWithinLimit, leastPilotCap))
	halfTheLimit := e.Limit / 2 / pilotGames
	return max(min(length, halfTheLimit), 1)
}

// gameLength returns the pieces in an average game under the rules, as the pilot games suggest it.
func gameLength(rules board.Rules, pilot Score) int64 {
	ended := pilot.Games - pilot.Capped
	if ended == 0 {
		return rules.Cap()
	}
	return min(rules.Cap(), pilot.Pieces/ended) // a game that was cut short may be about as long again
}
