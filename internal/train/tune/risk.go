package tune

import (
	"math"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim"
)

// A good attacker loses one game in five, and a loss costs it far more than a better move gains. In the two or three
// games that a candidate plays, losses are therefore mostly luck, and a ranking by attack alone would reward
// daring. But every game shows how near the stack came to the top, which sim.Score sums up as Danger.
// So candidates are charged for their danger, at the rate at which it has lately led to losses.
// Champions are still validated and tested by their attack alone.

// Risk is the danger and the losses of a run's training games. Earlier rounds fade.
type Risk struct {
	Danger float64 `json:"danger"`
	Losses float64 `json:"losses"`
}

// with returns the risk after one more round.
func (r Risk) with(round []sample) Risk {
	const kept = 0.95 // of the earlier rounds
	r.Danger *= kept
	r.Losses *= kept
	for _, s := range round {
		r.Danger += s.score.Danger
		r.Losses += lostGames(s.score)
	}
	return r
}

func lostGames(s sim.Score) float64 { return float64(s.Games - s.Capped) }

// expectedMean returns what a game would earn on average, if it went on earning for each piece what these games did,
// and were lost as often as their danger suggests.
func (r Risk) expectedMean(rules board.Rules, s sim.Score) float64 {
	if r.Losses == 0 || r.Danger == 0 {
		return s.Mean
	}
	// Real losses keep a share, since danger does not show how well a bot gets out of it.
	const realShare = 0.2
	suggested := s.Danger * r.Losses / r.Danger
	losses := float64(realShare*lostGames(s)) + float64((1-realShare)*suggested)

	// If losses come at a steady rate, so many in a whole game, then games last this share of their pieces.
	wholeGames := float64(s.Pieces) / float64(rules.Cap())
	rate := losses / wholeGames
	lasting := 1.0
	if rate > 0 {
		lasting = -math.Expm1(-rate) / rate
	}
	inWholeGame := s.Mean * float64(s.Games) / wholeGames
	return inWholeGame * lasting
}

// chargesForDanger reports whether the run's games tally danger.
func (p *problem) chargesForDanger() bool {
	return objective.Of(p.settings.Rules.Objective).EarnsAttack
}

// chargeForDanger sets the merits of a round's samples by their expected means, where the games tally danger.
func (p *problem) chargeForDanger(round []sample) {
	if !p.chargesForDanger() {
		return
	}
	p.stage.Risk = p.stage.Risk.with(round)
	for i := range round {
		round[i] = p.charged(round[i])
	}
}

// charged returns a sample with the merit of its expected mean.
func (p *problem) charged(s sample) sample {
	expected := s.score
	expected.Mean = p.stage.Risk.expectedMean(s.rules, s.score)
	s.merit = meritOf(s.rules, expected)
	return s
}
