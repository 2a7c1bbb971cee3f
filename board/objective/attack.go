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
	// Even a fair candidate plays its long games to their end, with no short board to learn on first.
	// So a run gains more from three times the generations than from the usual population.
	DefaultPopulation: 32,
	Unwhitened:        true, // survival has no spin or garbage
})
