package tune

import (
	"context"
	"math"

	"stackwright/board"
	"stackwright/internal/judge"
	"stackwright/sim"
	"stackwright/weights"
)

const (
	// validationShare of the training pieces is spent on validation.
	validationShare = 0.1
	// The first generations are always validated, so that a short run has a champion worth the name.
	alwaysValidated = 8
	// earlyPieces bounds what a policy can cost in those.
	earlyPieces = 30_000_000
)

// validate sets the challenger against the champion on validation seeds and the
// real board, once enough pieces are saved up for that. Both are scored afresh,
// so a lucky champion does not rule for ever. Under noise the challenger, which
// knows more, wins unless it is clearly worse.
func (g *generation) validate(ctx context.Context, challenger *weights.Policy, trained int64) error {
	set, c := &g.Settings, &g.Champion
	c.Credit += int64(validationShare * float64(trained))
	plan := func(length float64) (board.Rules, sim.Plan) {
		rules, p := set.planFor(set.Rules.Height, float64(c.Credit)/2, length, 4)
		p.Seed = validation.Seed(set.Seed, uint64(g.Generation))
		if p.Method == sim.Games && !set.endless() && g.Generation <= alwaysValidated {
			// An early challenger may play to the cap, however soon the champion dies.
			p.Size = min(p.Size, max(2*leastGames, earlyPieces/rules.Cap()))
			p.Parts = min(p.Parts, int(p.Size))
		}
		return rules, p
	}
	rules, p := plan(c.Length)
	cost := int64(c.Length) * p.Size
	if p.Method == sim.Splitting {
		cost = p.Cost(rules)
	}
	if g.Generation > alwaysValidated && 2*cost > c.Credit {
		return nil
	}

	rivals := []*weights.Policy{challenger}
	if c.Policy != nil {
		rivals = append(rivals, c.Policy)
	}
	list, err := players(rivals...)
	if err != nil {
		return err
	}
	scores, err := g.measure(ctx, rules, p, list)
	if err == nil && set.endless() && scores[0].Capped+scores[len(scores)-1].Capped > 0 {
		rules, p = plan(math.Inf(1))
		scores, err = g.measure(ctx, rules, p, list)
	}
	if err != nil {
		return err
	}

	winner := 0
	value, noise := merit(rules, scores[0])
	if len(scores) > 1 {
		held, heldNoise := merit(rules, scores[1])
		if value < held-2*math.Hypot(noise, heldNoise) {
			winner, value, noise = 1, held, heldNoise
		}
	}
	if c.Generation == 0 || value-noise > c.Mark {
		c.Mark, c.Improved = value, g.Generation
	}
	s := scores[winner]
	c.Policy, c.Fitness, c.Stderr, c.Estimate = rivals[winner], Fitness(rules, s), s.Stderr, s.Estimate
	c.Length, c.Generation, c.Credit = gameLength(s), g.Generation, 0
	return nil
}

// validateByProof is validate for the judge's game, where every continuation can
// be played: seeded ones would miss a rare long game or a rare loss. Training
// fitness is optimistic, so only a challenger that it favours is worth a proof.
func (g *generation) validateByProof(ctx context.Context, challenger *weights.Policy, trained float64) error {
	c := &g.Champion
	if c.Generation == 0 && c.Policy != nil { // a warm start
		if err := g.crownIfBetter(ctx, c.Policy, -judgeCap); err != nil {
			return err
		}
	}
	if c.Generation == 0 || trained > c.Fitness {
		if err := g.crownIfBetter(ctx, challenger, trained); err != nil {
			return err
		}
	}
	c.Generation = g.Generation
	return nil
}

// crownIfBetter proves a policy. One without a proof has its training fitness, less the charge for a loss.
func (g *generation) crownIfBetter(ctx context.Context, p *weights.Policy, trained float64) error {
	const limit = 30_000 // positions; a good bot needs a tenth of that
	rules, c := g.Settings.Rules, &g.Champion
	player, err := p.Player()
	if err != nil {
		return err
	}
	proof, err := judge.Prove(ctx, g.Local, player, rules.Height, limit)
	if err != nil {
		return err
	}
	g.Pieces += int64(proof.Positions)
	fitness := trained - lossCharge
	if proof.AlwaysWins && int64(proof.Worst()) <= rules.Cap() {
		mean, _ := proof.Mean().Float64()
		fitness = Fitness(rules, sim.Score{Mean: mean, Longest: int64(proof.Worst())})
	}
	if c.Generation == 0 || fitness > c.Fitness {
		*c = Champion{Policy: p, Fitness: fitness, Length: board.Pieces, Generation: g.Generation, Mark: fitness, Improved: g.Generation}
	}
	return nil
}

// Test scores the champion on the test seeds, which nothing else uses. It
// spends up to a quarter as many pieces as the tuning did, within bounds.
func Test(ctx context.Context, simulator sim.Simulator, s *State) (sim.Score, error) {
	const fewestGames, mostGames, parts = 2000, 100_000, 64
	set := &s.Settings
	player, err := s.Champion.Policy.Player()
	if err != nil {
		return sim.Score{}, err
	}
	seed, pieces := finalTest.Seed(set.Seed), min(max(s.Pieces/4, 2e6), 2e8)
	games := int64(float64(pieces) / max(s.Champion.Length, 1))
	plan := sim.GamesPlan(set.Rules, seed, min(max(games, 16), mostGames)).WithTightError()
	if set.endless() && games < fewestGames {
		plan = sim.SplittingPlan(set.Rules, seed, parts, pieces)
	}
	scores, err := sim.Measure(ctx, simulator, set.Rules, plan, player)
	if err != nil {
		return sim.Score{}, err
	}
	return scores[0], nil
}
