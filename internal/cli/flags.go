package cli

import (
	"github.com/spf13/pflag"

	"stackwright/features"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// DefaultWeights names the shipped policy that commands take unless told otherwise.
const DefaultWeights = "judge"

// Weights is the --weights flag.
type Weights struct{ spec *string }

// Add adds the flag.
func (w *Weights) Add(flags *pflag.FlagSet) {
	flags.Var(&value{kind: "W", parse: func(text string) error {
		w.spec = &text
		return nil
	}}, "weights", "a weight file, a run folder, a name in ./weights/, or a shipped name (default: the shipped judge)")
}

// Find loads the weights, and says nothing.
func (w *Weights) Find(unnamed []*features.Feature) (weights.Found, error) {
	if w.spec == nil {
		p, err := weights.Shipped(DefaultWeights)
		return weights.Found{Policy: p}, err
	}
	return weights.Find(*w.spec, unnamed)
}

// Load loads the weights, and says which they are.
func (w *Weights) Load() (weights.Found, *weights.Player, error) { return Announce(w.Find(nil)) }

// Announce says on stderr which weights were found, and returns them ready to play.
func Announce(found weights.Found, err error) (weights.Found, *weights.Player, error) {
	if err != nil {
		return found, nil, err
	}
	source := "shipped"
	if found.Path != "" {
		source = "from " + words.Plain(found.Path)
	}
	Note("weights: %s (%s)", words.Plain(found.Name), source)
	for _, note := range found.Notes {
		Note("note: %s", words.Plain(note))
	}
	player, err := found.Player()
	return found, player, err
}

// Workers adds the --workers flag; 0 stays if it is not given.
func Workers(flags *pflag.FlagSet, target *int, least int) {
	Count(flags, target, "workers", least, sim.MaxWorkers, "threads that simulate (default: one a core)")
}
