package objective

import (
	"fmt"

	"stackwright/internal/words"
)

// LossCharge is what any chance of losing a race costs, in pieces.
const LossCharge = 2

var _ = register(&Objective{
	Name:  "judge",
	About: "fewest pieces to a row",
	Unit:  "pieces to the first row",

	Worth:      [4]int64{1, 2, 3, 4},
	Target:     1,
	DefaultCap: 10_000_000,

	Provable: true,
	Losses:   judgeLosses,
	Remark:   judgeRemark,

	Fitness:       judgeFitness,
	Features:      "first-row",
	DefaultBudget: 50e6,
})

// judgeLosses leaves out the games that only the cap on pieces kept from a win.
func judgeLosses(t Totals) int64 { return t.Lost - t.Capped }

func judgeRemark(t Totals, limit int64) string {
	lost := words.Int(judgeLosses(t))
	if t.Capped > 0 {
		return fmt.Sprintf("%s lost; %s had no row yet at the cap of %s pieces",
			lost, words.Int(t.Capped), words.Int(limit))
	}
	return fmt.Sprintf("%s lost; the longest took %d pieces", lost, t.Longest)
}

// judgeFitness is minus the mean pieces, less a charge for a worst case over 6 and a far greater one for any loss.
func judgeFitness(t Totals, bag bool) float64 {
	cost := t.Mean
	if bag { // without a bag, the longest game says more of luck than of the policy
		overSix := float64(max(0, t.Longest-6))
		overSeven := float64(max(0, t.Longest-7))
		cost += 0.01*overSix + 0.04*overSeven
	}
	if t.Lost > 0 {
		cost += LossCharge + 100*float64(t.Lost)/float64(t.Games)
	}
	return -cost
}
