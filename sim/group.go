package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"stackwright/weights"
)

// Group is an Evaluation of several players on this machine, by one method and on the same seeds.
// Each has a simulator of its own and all play at once, so a group that is stopped early knows as much of each.
type Group struct {
	evaluation Evaluation
	members    []*member
	// stopped is why the context ended during the pilot games, if it did. The evaluation is then not settled.
	stopped error
	// plan is that of each player's whole games, unless the scores are estimates.
	plan Plan
	// listed holds the games that have ended, once ListGames has asked for them.
	listed  []GameEnd
	listing bool
}

// member is one player of a group.
type member struct {
	player *weights.Player
	local  *Local
	pilot  Score
	soFar  atomic.Pointer[Score] // of an estimate
	done   atomic.Bool
}

// NewGroup plays the pilot games that settle the evaluation for all the players.
// Each player gets that many workers, or one a core for 0.
// If the context ends first, that is no error here: Evaluate then gives what the pilot games showed.
func NewGroup(ctx context.Context, e Evaluation, workers int, players ...*weights.Player) (*Group, error) {
	if len(players) == 0 {
		return nil, errors.New("a group needs at least one player")
	}
	g := &Group{evaluation: e}
	for _, player := range players {
		local, err := NewLocal(workers, "")
		if err != nil {
			return nil, err
		}
		g.members = append(g.members, &member{player: player, local: local})
	}
	if !e.settled() {
		err := g.settle(ctx, players)
		if err != nil && !errors.Is(err, context.Cause(ctx)) {
			return nil, err
		}
		g.stopped = err
	}
	if g.stopped != nil {
		g.plan = singleGamesPlan(e.Seed, pilotGames)
	} else {
		g.plan = g.evaluation.gamesPlan()
	}
	return g, nil
}

// settle plays every member's pilot games, and chooses the method by them.
func (g *Group) settle(ctx context.Context, players []*weights.Player) error {
	pieces := g.evaluation.piecesFor(players...)
	pilots, err := g.scoreEach(func(m *member) (Score, error) {
		return g.evaluation.playPilot(ctx, m.local, pieces, m.player)
	})
	for i, m := range g.members {
		m.pilot = pilots[i]
	}
	if err == nil {
		g.evaluation = g.evaluation.settle(pilots, players...)
	}
	return err
}

// scoreEach scores all the members at once. It waits for them all, and returns the first error.
func (g *Group) scoreEach(score func(*member) (Score, error)) ([]Score, error) {
	scores := make([]Score, len(g.members))
	var running errgroup.Group
	for i, m := range g.members {
		running.Go(func() (err error) {
			scores[i], err = score(m)
			return err
		})
	}
	err := running.Wait()
	return scores, err
}

// Method returns the method that the group has settled on.
func (g *Group) Method() Method {
	if g.evaluation.Estimate {
		return Splitting
	}
	return g.plan.Method
}

// OrderSets returns how many sets of the first bag's orders each player plays, if the method is Orders.
func (g *Group) OrderSets() int { return g.plan.Parts }

// Kernel returns the name of the kernel that plays for the first player.
func (g *Group) Kernel() string { return g.members[0].local.Kernel() }

// ErrEstimated is why a group cannot list its games.
var ErrEstimated = errors.New("the games are so long that they would be estimated")

// ListGames has Evaluate keep how each game of the first player ends, for Games. Sets of orders are played together,
// as a tree, so in their place the group plays that many games with random first bags.
func (g *Group) ListGames(inPlaceOfOrders int64) error {
	if g.Method() == Splitting {
		return ErrEstimated
	}
	if g.Method() == Orders {
		g.plan = Plan{Method: Games, Seed: g.evaluation.Seed, Parts: 1, Size: inPlaceOfOrders}
	}
	g.listing = true
	g.members[0].local.watch = func(end GameEnd) { g.listed = append(g.listed, end) }
	return nil
}

// Games returns the games that ListGames asked for, in an order that depends on the seed alone.
// Call it once Evaluate has returned.
func (g *Group) Games() []GameEnd {
	slices.SortFunc(g.listed, func(a, b GameEnd) int {
		return cmp.Or(cmp.Compare(a.Job, b.Job), cmp.Compare(a.Number, b.Number))
	})
	return g.listed
}

// Evaluate returns each player's score, whose Pieces include the pilot games.
// If the context ends first, it returns the cause, and Partial scores of what is known by then.
func (g *Group) Evaluate(ctx context.Context) ([]Score, error) {
	return g.scoreEach(func(m *member) (Score, error) {
		defer m.done.Store(true)
		return g.evaluateOne(ctx, m)
	})
}

func (g *Group) evaluateOne(ctx context.Context, m *member) (Score, error) {
	if g.stopped != nil {
		return pilotAsFloor(m.pilot), g.stopped
	}
	e := g.evaluation
	if g.listing {
		score, err := measureOne(ctx, m.local, e.Rules, g.plan, m.player)
		score.Pieces += m.pilot.Pieces
		return score, err
	}
	e.Progress = func(soFar Score) { m.soFar.Store(&soFar) }
	return e.playAfter(ctx, m.local, m.pilot, m.player)
}

// GroupProgress is how far a group has come.
type GroupProgress struct {
	// Games have ended, of PlannedGames. Both are of all the players together, and leave out the pilot games.
	Games, PlannedGames int64
	// Pieces have been simulated, in the pilot games too.
	Pieces int64
	// Share is the least part of the planned games that has been played, from 0 to 1. It is 0 for estimates.
	Share float64
	// Done is how many players have their score.
	Done int
	// SoFar holds each player's estimate so far: nil before its first round, and for whole games.
	SoFar []*Score
}

// Progress may be called while Evaluate runs.
func (g *Group) Progress() GroupProgress {
	planned := g.plan.Size
	if g.plan.Method == Orders {
		planned = int64(g.plan.Parts) * BagOrders
	}
	var p GroupProgress
	for _, m := range g.members {
		games := m.local.Games() - m.pilot.Games
		p.Games += games
		p.PlannedGames += planned
		p.Pieces += m.local.Pieces()
		if planned > 0 {
			played := g.gamesWorth(games, m.local.Pieces()-m.pilot.Pieces)
			p.Share += played / float64(planned) / float64(len(g.members))
		}
		p.SoFar = append(p.SoFar, m.soFar.Load())
		if m.done.Load() {
			p.Done++
		}
	}
	return p
}

// gamesWorth returns how many whole games some play is worth, at the least. Games are played side by side, so those
// that reach the cap all end at about the same time. Until then only their pieces show how far they have come.
func (g *Group) gamesWorth(ended, pieces int64) float64 {
	return max(float64(ended), float64(pieces)/float64(g.evaluation.Rules.Cap()))
}
