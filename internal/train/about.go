package train

import (
	"stackwright/board"
	"stackwright/internal/config"
	"stackwright/weights"
)

// About is what stays the same throughout a training. It has all that a run, its messages and its report
// need to know, so that none of them asks what kind of training it is.
type About struct {
	Kind string // names the trainer in a checkpoint
	Name string // of the policy that it makes
	Game Game
	Seed uint64

	Method  string // in a word
	Detail  string // more of the method, in a few words
	Subject string // what is being tuned, such as "14 weights"

	// Features are those of the policy, and Weights the names of a Record's Weights.
	Features, Weights []string
	Tracks            Tracks
	// DiversityNote says, for a chart, what the column Diversity is a distance in.
	DiversityNote string
	// MoveCost is about how many times as long a move takes as one without a search.
	MoveCost int64

	// NextStep suggests what to do with a finished run: a sentence, and a command on a line of its own.
	NextStep func(Finished) string

	// Config gives all that the training depends on, and no more. It must not be changed.
	Config config.Config
}

// Tracks says what the Weights of a Record are, in the words of a chart.
type Tracks struct{ Title, Axis, Note string }

// Game describes what a training plays, and how its scores are read.
type Game struct {
	// Name describes the game in a few words. Scores can be compared if their games have the same name.
	Name string
	// Rules are nil unless our simulator can play the game.
	Rules *board.Rules
	// Height is that of the real board, or 0 if we know of no board.
	Height int

	// Work is what a run's cost is counted in, such as "pieces", and WorkAxis the same for a chart's axis.
	Work, WorkAxis string
	// DefaultBudget is the work in a run that is given no limit.
	DefaultBudget int64

	// Unit is that of a score.
	Unit string
	// FitnessUnit is that of a fitness, once Figure has turned it.
	FitnessUnit string
	// LowerIsBetter says so of scores. A fitness is then minus a score, less any penalties.
	LowerIsBetter bool
	// Minimize says that a user's own game is LowerIsBetter. The user is then never shown a fitness: see Shown.
	Minimize bool
	// Endless says that games go on until they are lost, so that scores span many powers of ten.
	Endless bool
	// Describe states a score with its unit, its error, and how it was got.
	Describe func(*weights.Score) string
	// Fitness returns what a score is ranked by. Higher is always better.
	Fitness func(*weights.Score) float64

	// CommandEnding is what a command line must end with to take the training on: " -- COMMAND", or nothing.
	CommandEnding string
	// CheckCommand returns an error unless the training can go on with, or without, a program after "--".
	CheckCommand func(given bool) error
}

// Figure turns a fitness into the unit of a score.
func (g Game) Figure(fitness float64) float64 {
	if g.LowerIsBetter {
		return 0 - fitness // where -fitness would make 0 into -0
	}
	return fitness
}

// Shown returns a fitness as history.csv, status and --target have it: as it is, or under Minimize as the game's score.
// It is its own inverse.
func (g Game) Shown(fitness float64) float64 {
	if g.Minimize {
		return g.Figure(fitness)
	}
	return fitness
}

// Finished is a run that has had its final test.
type Finished struct {
	Result Result
	// Dir is its folder, and Evolve and Play are how the user calls our two commands.
	Dir, Evolve, Play string
}
