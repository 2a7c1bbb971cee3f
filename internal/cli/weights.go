package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/words"
	"stackwright/weights"
)

// DefaultWeights names the shipped policy that commands take unless told otherwise.
const DefaultWeights = "judge"

// Weights is the --weights flag.
type Weights struct{ spec *string }

// Add adds the flag.
func (w *Weights) Add(flags *pflag.FlagSet) {
	value := config.Text[string]().Optional(&w.spec)
	value.Kind = "W"
	Bind(flags, config.Key{
		Name: "weights", Value: value,
		Help: "a weight file, a run folder, a name in ./weights/, or a shipped name (default: the shipped judge)",
	})
}

// Given returns what the user named, if anything.
func (w *Weights) Given() (spec string, given bool) {
	return strings.TrimSpace(config.Or(w.spec, "")), w.spec != nil
}

// Read loads the weights, and says nothing. unnamed names the numbers of a file that has no names.
func (w *Weights) Read(unnamed []string) (convert.Found, error) {
	spec, given := w.Given()
	if !given {
		p, err := weights.Shipped(DefaultWeights)
		return convert.Found{Policy: p}, err
	}
	return convert.Find(spec, convert.Options{Features: unnamed})
}

// Player loads the weights, says which they are, and returns them ready to play.
func (w *Weights) Player() (convert.Found, *weights.Player, error) {
	found, err := w.Read(nil)
	if err != nil {
		return found, nil, err
	}
	NoteWeights(found)
	player, err := found.Player()
	return found, player, err
}

// NoteWeights says on stderr which weights were found, and how they were read.
func NoteWeights(found convert.Found) {
	source := "shipped"
	if found.Path != "" {
		source = "from " + words.Plain(found.Path)
	}
	Note("weights: %s (%s)", words.Plain(found.Name), source)
	for _, note := range found.Notes {
		Note("note: %s", words.Plain(note))
	}
}
