package sweep

import (
	"fmt"
	"slices"

	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/tuner/search"
)

// This file lets a sweep compare optimisers whose options differ: each setting gets those that it has a use for.

// clearOption takes each option of an optimiser out of a steering.
var clearOption = map[string]func(*search.Steering){
	"tournament":     func(s *search.Steering) { s.Tournament = 0 },
	"parents":        func(s *search.Steering) { s.Parents = 0 },
	"elite":          func(s *search.Steering) { s.Elite = nil },
	"selection":      func(s *search.Steering) { s.Selection = "" },
	"crossover":      func(s *search.Steering) { s.Crossover = "" },
	"crossover-rate": func(s *search.Steering) { s.CrossoverRate = nil },
	"mutation-rate":  func(s *search.Steering) { s.MutationRate = nil },
}

// refuses reports whether an optimiser has no use for a flag. What is not known is "", and refuses nothing.
func refuses(algorithm ga.Algorithm, selection ga.Selection, flag string) bool {
	lacks := func(option string) bool { return algorithm != "" && algorithm.Refuses(option) }
	if flag == "tournament" && !lacks("selection") && selection.RefusesTournament() {
		return true
	}
	return lacks(flag)
}

// clearUnusedOptions empties the values that the rest of a combination has no use for.
func (p *Plan) clearUnusedOptions(s Setting) {
	algorithm := ga.Algorithm(p.valueOf(s, "algo"))
	selection := ga.Selection(p.valueOf(s, "selection"))
	for i, axis := range p.Axes {
		if refuses(algorithm, selection, axis.Flag) {
			s[i] = ""
		}
	}
}

// checkOptionsAreUsed refuses an axis that would change no run.
func (p *Plan) checkOptionsAreUsed() error {
	settings := p.Settings()
	for i, axis := range p.Axes {
		if !slices.ContainsFunc(settings, func(s Setting) bool { return s[i] != "" }) {
			return fmt.Errorf("--vary names %s, which none of the sweep's optimisers has a use for", axis.Flag)
		}
	}
	return nil
}

// shareOutOptions takes an option that all settings were given from those that have no use for it.
// If none has, it stays, and is refused as in a single run.
func (p *Plan) shareOutOptions(configs []config.Config) {
	for flag, takeOut := range clearOption {
		isVaried := slices.ContainsFunc(p.Axes, func(a Axis) bool { return a.Flag == flag })
		takes := func(c config.Config) bool {
			return !refuses(config.Or(c.Search.Algorithm, ""), c.Steering.Selection, flag)
		}
		if isVaried || !slices.ContainsFunc(configs, takes) {
			continue
		}
		for i, c := range configs {
			if !takes(c) {
				takeOut(&configs[i].Steering)
			}
		}
	}
}
