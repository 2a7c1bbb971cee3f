// Package config is what a user asks of a run, as a plain struct. A Config is read from a TOML file and
// written to one, and the commands bind their flags to its keys.
//
// A field's zero value means that it was not given, so that something else may decide it: the rules in a weight
// file, the steering of an earlier run, or a default. Where zero is a value that a user may give, the field is a
// pointer. Nothing here changes what a field points to, so a Config may be copied by assignment.
package config

import (
	"errors"
	"reflect"
	"time"
	"unicode/utf8"

	"stackwright/board"
	"stackwright/features"
	"stackwright/ga"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Config is all that a user can say of a new run.
type Config struct {
	// Command and HasProgram come from the command line alone, and have no key.
	Command    Command
	HasProgram bool // the command of a user's own game follows "--"

	Out  string // the run's folder
	File string // a TOML file with more keys; see WithFile

	Name *string // of the policy that the run makes
	Seed *uint64

	// From names the weights to start from. It wins over Start.
	From *string
	// Start is the table [start]. It holds the weights whole, so that a run's settings file alone repeats the run.
	Start *weights.Policy
	// OwnRules says whether the rules in From's weight file hold, where Rules are silent.
	OwnRules *bool
	// FormulasFile names a file of the user's own features. It wins over Formulas.
	FormulasFile *string
	// Formulas is the table [formulas].
	Formulas features.Formulas

	Rules    Rules
	Policy   Policy
	Search   Search
	OwnGame  OwnGame
	Steering search.Steering
	Limits   Limits
	Machine  Machine
}

// Command is the command that begins a run.
type Command int

// The commands.
const (
	Tune Command = iota
	Critic
)

func (c Command) String() string {
	if c == Critic {
		return "evolve critic"
	}
	return "evolve"
}

// Policy is the form of the policy that a run makes. As in a weight file, the usual beam is held as 0,
// and the usual timing as "".
type Policy struct {
	Beam         *weights.Beam
	Timing       *weights.Timing
	SwitchHeight int
}

// Search is what is tuned, and by which optimiser.
type Search struct {
	Algorithm  *ga.Algorithm
	Population int
	// Features has the members of each set that was named. If a word is unknown, or leaves a feature out
	// as -holes does, it has all the words as they were given.
	Features []string
	// Params are the parameters of a user's own game.
	Params []string
}

// Machine is how this machine plays, which never changes a result.
type Machine struct {
	Workers     *int
	GameTimeout time.Duration
}

// The defaults that depend on nothing else.
const (
	DefaultSeed         uint64 = 1
	DefaultAlgorithm           = ga.Genetic // in our simulator
	DefaultOwnAlgorithm        = ga.CMAES   // in a user's own game
	DefaultGameTimeout         = 5 * time.Minute
)

// Or returns the value of a field, or the fallback if it was not given.
func Or[T any](field *T, fallback T) T {
	if field == nil {
		return fallback
	}
	return *field
}

// NameOrDefault returns the name of the policy that the run makes.
func (c Config) NameOrDefault() string {
	if c.Command == Critic {
		return Or(c.Name, "critic")
	}
	return Or(c.Name, "evolved")
}

// DefaultObjective returns the objective of a run whose rules name none.
func (c Config) DefaultObjective() board.Objective {
	if c.Command == Critic {
		return board.Survival
	}
	return board.Judge
}

// GameRules returns the rules of the run. ofStart are those in the weight file that it starts from, or nil.
func (c Config) GameRules(ofStart *board.Rules) (board.Rules, error) {
	if ofStart == nil || !Or(c.OwnRules, true) {
		return c.Rules.OverDefaults(c.DefaultObjective())
	}
	return c.Rules.Over(*ofStart)
}

// CheckName returns an error unless a policy can have that name.
func CheckName(name string) error {
	if len(name) > 200 || !utf8.ValidString(name) {
		return errors.New("name must be text of at most 200 bytes")
	}
	return nil
}

// Over returns c, with the value from base of each field that c was not given.
func (c Config) Over(base Config) Config {
	fillGaps(reflect.ValueOf(&c).Elem(), reflect.ValueOf(base))
	return c
}

// fillGaps walks two structs of one type, so that a new field needs no line here.
func fillGaps(target, base reflect.Value) {
	switch {
	case target.Kind() == reflect.Struct:
		for i := range target.NumField() {
			fillGaps(target.Field(i), base.Field(i))
		}
	case target.IsZero():
		target.Set(base)
	}
}
