package run

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"stackwright/board"
	"stackwright/ga"
	"stackwright/internal/tune"
	"stackwright/weights"
)

// StartTable is the [start] table of a settings file: the weights of a warm
// start, kept whole so that the file alone repeats the run.
type StartTable struct {
	SwitchHeight int            `toml:"switch_height,omitempty"`
	Weights      weights.Vector `toml:"weights"`
	High         weights.Vector `toml:"high_weights,omitempty"`
}

// settingsTOML writes the file that evolve --config reads. Its keys are evolve's flags.
func settingsTOML(s tune.Settings, l Limits) ([]byte, error) {
	file := struct {
		Name         string           `toml:"name"`
		Objective    board.Objective  `toml:"objective"`
		Height       int              `toml:"height"`
		Randomizer   board.Randomizer `toml:"randomizer"`
		MaxPieces    int64            `toml:"max_pieces,omitempty"`
		Points       []int64          `toml:"points,omitempty"`
		Algorithm    ga.Algorithm     `toml:"algo"`
		Features     []string         `toml:"features"`
		SwitchHeight int              `toml:"switch_height,omitempty"`
		Seed         any              `toml:"seed"`
		Population   int              `toml:"population"`
		Generations  int              `toml:"generations,omitempty"`
		Time         string           `toml:"time,omitempty"`
		Budget       int64            `toml:"budget,omitempty"`
		Target       any              `toml:"target,omitempty"`
		Patience     int              `toml:"patience,omitempty"`
		Start        *StartTable      `toml:"start,omitempty"`
	}{
		Name: s.Name, Objective: s.Rules.Objective, Height: s.Rules.Height, Randomizer: s.Rules.Randomizer, MaxPieces: s.Rules.MaxPieces,
		Algorithm: s.Algorithm, Features: s.Features, SwitchHeight: s.SwitchHeight, Seed: s.Seed, Population: s.Population,
		Generations: l.Generations, Budget: l.Budget, Patience: l.Patience,
	}
	if s.Seed > math.MaxInt64 { // beyond TOML's integers
		file.Seed = strconv.FormatUint(s.Seed, 10)
	}
	if s.Rules.Objective == board.Score {
		file.Points = s.Rules.Points[:]
	}
	if l.Time > 0 {
		file.Time = l.Time.String()
	}
	if l.Target != nil {
		file.Target = *l.Target
	}
	if p := s.Start; p != nil {
		file.Start = &StartTable{p.SwitchHeight, p.Weights, p.High}
	}
	data, err := toml.Marshal(file)
	return fmt.Appendf(nil, "# Repeat this run with: evolve --config %s\n%s", SettingsFile, data), err
}
