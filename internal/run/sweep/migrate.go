package sweep

import (
	"cmp"
	"slices"

	"stackwright/features"
	"stackwright/ga"
	"stackwright/internal/config"
	"stackwright/internal/run"
)

// This file has all that is done for the plans that earlier releases stored.

// limitsFor returns the limits of a setting, one of whose runs is given.
// An old plan has none. Its runs all began with the right ones, so a run that still has its first limits tells them.
func (p *Plan) limitsFor(s Setting, r *run.Run) (limits run.Limits, known bool) {
	if limits, stored := p.Limits[p.Label(s)]; stored {
		return limits, true
	}
	return r.Limits, !r.Changed
}

// todaysDefaults is the Defaults of a new plan. Under those of an old one, the optimiser
// was always the genetic algorithm, and the features were the set "standard" for every objective.
const todaysDefaults = 1

// KeepDefaults lets an old sweep in that folder go on as it began: it fills in
// what the Config of each setting leaves to a default that has changed since.
func (p *Plan) KeepDefaults(dir string, configs []config.Config) {
	stored, err := Read(dir)
	if err != nil || stored.Defaults == todaysDefaults { // Take reports a plan that cannot be read
		return
	}
	p.Defaults = stored.Defaults

	begun := map[int]config.Search{} // by setting
	p.Survey(dir, func(planned Run, r *run.Run, _ bool) { begun[planned.Setting] = r.Trainer.About().Config.Search })
	for i := range configs {
		search := &configs[i].Search
		search.Algorithm = cmp.Or(search.Algorithm, new(ga.Genetic))
		search.Population = cmp.Or(search.Population, begun[i].Population)
		if configs[i].HasProgram || slices.ContainsFunc(search.Features, isInclusion) {
			continue
		}
		usual := begun[i].Features
		if usual == nil {
			usual = []string{"standard"}
		}
		search.Features = slices.Concat(usual, search.Features)
	}
}

func isInclusion(word string) bool {
	_, isExclusion := features.Exclusion(word)
	return !isExclusion
}
