package config

import (
	"fmt"
	"slices"
	"strings"

	"stackwright/board"
	"stackwright/ga"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Key is the name under which a user gives one field: as a flag, or in a TOML file with _ for -.
type Key struct {
	Name string
	Help string
	// Default is for the help, as a user would write it. It is never stored in the field.
	Default string
	// OmitDefault says that the key is not written while it has its default.
	OmitDefault bool
	Value
}

// Given reports whether the key's field has a value.
func (k Key) Given() bool { return k.Get() != nil }

// Text returns the key's value as its flag takes it, or "" if it was not given.
func (k Key) Text() string {
	if !k.Given() {
		return ""
	}
	return flagText(k.Get())
}

func (k Key) isWritten() bool {
	return k.Given() && (!k.OmitDefault || k.Text() != k.Default)
}

// Keys are some keys, in the order that they are shown in.
type Keys []Key

// Find returns the key of that name.
func (keys Keys) Find(name string) (Key, bool) {
	i := slices.IndexFunc(keys, func(k Key) bool { return k.Name == name })
	if i < 0 {
		return Key{}, false
	}
	return keys[i], true
}

// Names lists the keys.
func (keys Keys) Names() []string {
	var names []string
	for _, k := range keys {
		names = append(names, k.Name)
	}
	return names
}

// Given returns those of the keys whose fields have a value.
func (keys Keys) Given() Keys {
	return slices.DeleteFunc(slices.Clone(keys), func(k Key) bool { return !k.Given() })
}

// Flags returns the flags that give the keys' values.
func (keys Keys) Flags() string {
	var flags []string
	for _, k := range keys {
		switch {
		case !k.isWritten():
		case k.IsSwitch() && k.Get() == true:
			flags = append(flags, "--"+k.Name)
		case k.IsSwitch():
			flags = append(flags, "--"+k.Name+"=false")
		default:
			flags = append(flags, "--"+k.Name, k.Text())
		}
	}
	return strings.Join(flags, " ")
}

// Keys returns every key of the Config's command, tied to its field.
func (c *Config) Keys() Keys {
	return slices.Concat(c.InputKeys(), c.TrainingKeys(), c.Limits.Keys(), c.Machine.Keys())
}

// InputKeys returns the keys that name files, or say how to read them. A run keeps what it read, and not these.
func (c *Config) InputKeys() Keys {
	fromHelp := "start from these weights"
	if c.Command == Critic {
		fromHelp = "the weights that supply the moves"
	}
	text := Text[string]()
	keys := Keys{
		{
			Name: "out", Value: text.In(&c.Out),
			Help: "the run's folder, new or empty (default: a new one under results/)",
		},
		{Name: "config", Value: text.In(&c.File), Help: "a TOML file whose keys are these flags; flags win"},
		{Name: "from", Value: text.Optional(&c.From), Help: fromHelp + ": a file, a run folder or a name"},
		OwnRulesKey(&c.OwnRules),
	}
	if c.Command == Critic {
		return keys
	}
	formulas := Key{
		Name: "formulas", Value: text.Optional(&c.FormulasFile),
		Help: "a file of your own features, to tune beside the others",
	}
	return slices.Insert(keys, 0, formulas)
}

// TrainingKeys returns the keys that a run's path depends on, beside the tables Start and Formulas.
func (c *Config) TrainingKeys() Keys {
	name := Key{
		Name: "name", Value: Text[string]().Optional(&c.Name), Default: Config{Command: c.Command}.NameOrDefault(),
		Help: "the name in the weight file",
	}
	rules := c.Rules.Keys(c.DefaultObjective())
	timing := Key{
		Name: "measure", Value: option(weights.After, weights.Before).Optional(&c.Policy.Timing),
		Default: string(weights.After), OmitDefault: true,
		Help: "features see the board after or before full rows clear",
	}
	seed := SeedKey(Seed().Optional(&c.Seed))
	if c.Command == Critic {
		return slices.Concat(Keys{name}, rules, Keys{timing, seed})
	}

	search := Keys{
		BeamKey(&c.Policy.Beam),
		timing,
		{
			Name: "params", Value: names().In(&c.Search.Params),
			Help: "tune these parameters in your own game, whose command follows --",
		},
		{
			Name: "algo", Value: Text[ga.Algorithm](ga.Algorithms()...).Optional(&c.Search.Algorithm),
			Help: fmt.Sprintf("the optimiser: %s (default: %s; %s in your own game)",
				words.Or(ga.Algorithms()), DefaultAlgorithm, DefaultOwnAlgorithm),
		},
		{
			Name: "features", Value: featureList().In(&c.Search.Features),
			Help: `sets or features, separated by commas; -name leaves one out; see "evolve features" ` +
				"(default: the set that suits the objective)",
		},
		{
			Name: "switch-height", Value: Count(1, board.MaxHeight).In(&c.Policy.SwitchHeight),
			Help: "tune a second vector, for stacks at least this tall",
		},
		seed,
		{
			Name: "population", Value: Count(ga.MinPopulation, ga.MaxPopulation).In(&c.Search.Population),
			Help: "candidates in a generation " +
				"(default: 32 + 2 a weight, or 32 for attack; in your own game, it adapts itself)",
		},
	}
	return slices.Concat(Keys{name}, rules, search, c.OwnGame.Keys(), steeringKeys(&c.Steering))
}

// SimulatorKeys names the keys that were given and that mean something in our simulator alone.
func (c Config) SimulatorKeys() []string {
	ours := Config{Rules: c.Rules, Policy: c.Policy, Search: Search{Features: c.Search.Features}}
	given := ours.TrainingKeys().Given().Names()
	if c.FormulasFile != nil || c.Formulas != nil {
		given = append(given, "formulas")
	}
	return given
}

// BeamKey returns the key of a search's width.
func BeamKey(field **weights.Beam) Key {
	return Key{
		Name: "beam", Value: beam().Optional(field), Default: fmt.Sprint(weights.DefaultBeam), OmitDefault: true,
		Help: "sequences that a search keeps after each piece of the preview",
	}
}

// SeedKey returns the key of a seed.
func SeedKey(value Value) Key {
	return Key{Name: "seed", Value: value, Default: fmt.Sprint(DefaultSeed), Help: "seed of all random choices"}
}

// mostWorkers is sim.MaxWorkers. A test holds them equal.
const mostWorkers = 1024

// Keys returns the machine's keys.
func (m *Machine) Keys() Keys {
	return Keys{
		{
			Name: "workers", Value: Count(0, mostWorkers).Optional(&m.Workers),
			Help: "threads that simulate (default: one a core)",
		},
		{
			Name: "game-timeout", Value: Duration().In(&m.GameTimeout), Default: DefaultGameTimeout.String(),
			Help: "the longest that one game of your own may take",
		},
	}
}

// Set gives the named key the value that its flag would give it.
func (c *Config) Set(name, text string) error {
	key, found := c.Keys().Find(name)
	if !found {
		return fmt.Errorf("%s has no flag --%s", c.Command, name)
	}
	if err := key.Parse(text); err != nil {
		return fmt.Errorf("invalid argument %q for %q flag: %w", text, "--"+name, err)
	}
	return nil
}

// Conflicts names the keys of c that ask for another training than that of a stored run, whose Config is given.
func (c Config) Conflicts(stored Config) []string {
	var conflicts []string
	for _, key := range c.TrainingKeys().Given() {
		if !stored.agreesWith(key) {
			conflicts = append(conflicts, key.Name)
		}
	}
	return append(conflicts, c.InputKeys().Given().Names()...)
}

// agreesWith reports whether giving the key would change nothing. So --fix may repeat any part of what is fixed.
func (c Config) agreesWith(given Key) bool {
	own, found := c.TrainingKeys().Find(given.Name)
	if !found || !own.Given() {
		return false
	}
	before := own.Text()
	err := own.Parse(given.Text())
	return err == nil && own.Text() == before
}
