package objective

import (
	"fmt"

	"stackwright/internal/words"
)

var survival = register(&Objective{
	Name:  "survival",
	About: "lines",
	Unit:  "lines a game",

	Worth:      [4]int64{1, 2, 3, 4},
	DefaultCap: 10_000_000,

	Endless: true,
	Losses:  func(t Totals) int64 { return t.Games - t.Capped },
	Remark:  survivalRemark,

	Fitness:       meanFigure,
	Features:      "standard",
	DefaultBudget: 200e6,
})

func survivalRemark(t Totals, limit int64) string {
	if t.Capped == 0 {
		return ""
	}
	return fmt.Sprintf("%s hit the cap of %s pieces, so uncapped games would score more",
		words.Int(t.Capped), words.Int(limit))
}
