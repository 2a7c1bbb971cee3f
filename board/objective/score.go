package objective

import "stackwright/internal/words"

var _ = register(&Objective{
	Name:  "score",
	About: "points",
	Unit:  "points a game",

	// There is no Worth: the rules say what rows earn.
	DefaultCap:  1000,
	FixedLength: true,

	Losses: func(Totals) int64 { return 0 }, // a lost game has already paid in points
	Remark: func(t Totals, _ int64) string { return words.Int(t.Games-t.Capped) + " ended early" },

	Fitness:       meanFigure,
	Features:      "contest",
	DefaultBudget: 200e6,
})
