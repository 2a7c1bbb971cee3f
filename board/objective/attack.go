package objective

var _ = register(&Objective{
	Name:  "attack",
	About: "rows sent to an opponent",
	Unit:  "attack a game",

	EarnsAttack: true,
	DefaultCap:  1000,
	FixedLength: true,

	Losses: noLosses,
	Remark: endedEarly,

	Fitness:       meanFigure,
	Features:      "versus",
	DefaultBudget: 1e9, // its games are long and its features many
})
