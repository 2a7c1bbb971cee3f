package tune

import (
	"context"

	"stackwright/internal/train"
	"stackwright/sim"
)

// climbing is the noisy schedule for endless games with a preview or hold, where
// death on the real board may be too rare for any estimate. It begins on the
// shortest board, and moves to a taller one only if candidates can be ranked there.
type climbing struct{ *noisy }

// A row makes such a bot's games up to 20 times as long, so the board grows a
// row at a time, and after this many generations.
const generationsPerRow = 6

// Plan first tries a taller board, when that is due. A warm start goes as high as it can at once.
func (p climbing) Plan(ctx context.Context, g *generation) (race, error) {
	isWarmStart := g.Number == 1 && g.Champion.Holder != nil
	tryAnotherRow := isWarmStart || g.Number-p.stage.Began > generationsPerRow
	for tryAnotherRow && p.stage.Height < p.settings.Rules.Height {
		climbed, err := p.climb(ctx, g)
		if err != nil {
			return race{}, err
		}
		tryAnotherRow = climbed && isWarmStart
	}
	return p.noisy.Plan(ctx, g)
}

// climb moves up a row if the champion's score there is sound, from the effort that a few candidates would get.
func (p climbing) climb(ctx context.Context, g *generation) (climbed bool, err error) {
	p.stage.Began = g.Number - 1 // after a failure too, the next try waits its turn

	rules := p.settings.Rules
	rules.Height = p.stage.Height + 1
	seed := train.Searching.Seed(p.settings.Seed, uint64(g.Number), uint64(rules.Height))
	plan := sim.ByHeight.Plan(rules, seed, climbingParts, int64(climbingParts*g.Effort))
	samples, err := p.play(ctx, rules, plan, g.Champion.Holder)
	if err != nil {
		return false, err
	}
	const mostError = 0.3
	score := samples[0].score
	if score.Floor || score.Stderr > mostError*score.Mean {
		return false, nil
	}

	p.stage.Height = rules.Height
	p.stage.Length = gameLength(score)
	g.Champion.Cost = p.stage.Length
	p.widening = widenForRow
	return true, nil
}

// Validate stays on the training board.
func (p climbing) Validate(ctx context.Context, g *generation) (match, error) {
	m, err := p.validateOn(ctx, g, p.stage.Height)
	if m.Challenger != nil {
		p.stage.ValidatedOn = p.stage.Height
	}
	return m, err
}

// Prepare leaves the board as it is, since Plan sees to that.
func (p climbing) Prepare(g *generation) error {
	p.learnFromRace(g)
	p.widenIfNarrow(g)
	return nil
}
