package objective

var _ = register(&Objective{
	Name:  "score",
	About: "points",
	Unit:  "points a game",

	// There is no Worth: the rules say what rows earn.
	DefaultCap:  1000,
	FixedLength: true,

	Losses: noLosses,
	Remark: endedEarly,

	Fitness:       meanFigure,
	Features:      "contest",
	DefaultBudget: 200e6,
})
