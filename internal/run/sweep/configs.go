package sweep

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"stackwright/internal/config"
	"stackwright/internal/suggest"
	"stackwright/internal/words"
)

// This file turns what a user asks of a sweep into a list of Configs.

// NewPlan returns the plan that varies some keys, each given as flag=a,b, over so many seeds.
// given is what the command line says of every run, without its config file.
func NewPlan(given config.Config, varied []string, firstSeed uint64, seeds int) (*Plan, error) {
	p := &Plan{FirstSeed: firstSeed, Seeds: seeds, Defaults: todaysDefaults}
	for _, text := range varied {
		axis, err := ParseAxis(text)
		if err != nil {
			return nil, err
		}
		if err := checkCanVary(axis, given); err != nil {
			return nil, err
		}
		p.Axes = append(p.Axes, axis)
	}
	if err := p.Check(); err != nil {
		return nil, err
	}
	return p, p.checkOptionsAreUsed()
}

func checkCanVary(axis Axis, given config.Config) error {
	name := axis.Flag
	if strings.HasPrefix(name, featurePrefix) {
		return checkFeatureAxis(axis, given)
	}
	keys := given.Keys()
	key, known := keys.Find(name)
	ofMachines := slices.Contains(given.Machine.Keys().Names(), name) || strings.HasPrefix(name, "nats")
	switch {
	case name == "seed":
		return errors.New("--vary cannot take the seed: use --seeds N")
	case name == "out" || ofMachines:
		return fmt.Errorf("--vary cannot take %.40s, which never changes a result", name)
	case !known && isWithOrWithout(axis.Values[0]):
		return fmt.Errorf("to vary a feature, write --vary %s%.40s=with,without",
			featurePrefix, words.Plain(strings.ReplaceAll(name, "-", "_")))
	case !known:
		return fmt.Errorf("--vary names no flag of evolve in %.40q: %s", name, suggest.Hint(name, keys.Names()))
	case key.Given() && !key.Repeats:
		return fmt.Errorf("--%s is both given and varied: leave one out", name)
	}
	return nil
}

// Configs returns the Config of each of the plan's Settings. A run's differs from its setting's only in its seed.
func (p *Plan) Configs(given config.Config, resolve Resolver) ([]config.Config, error) {
	settings := p.Settings()
	configs := make([]config.Config, len(settings))
	var err error
	for i, setting := range settings {
		configs[i], err = p.configOf(setting, given)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", p.Label(setting), err)
		}
	}
	p.shareOutOptions(configs)
	for i, setting := range settings {
		configs[i], err = p.switchFeatures(setting, configs[i], resolve)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", p.Label(setting), err)
		}
	}
	return configs, nil
}

// configOf reads the config file last, since a varied value wins over it as a flag does, and may name another.
func (p *Plan) configOf(s Setting, c config.Config) (config.Config, error) {
	for flag, value := range p.valuesOf(s) {
		if strings.HasPrefix(flag, featurePrefix) {
			continue
		}
		if err := c.Set(flag, value); err != nil {
			return c, err
		}
	}
	c, err := c.WithFile()
	if p.valueOf(s, "formulas") == noFormulas {
		c.FormulasFile = nil
		c.Formulas = nil
	}
	return c, err
}

// valueOf returns a setting's value for a flag, or "" if it has none.
func (p *Plan) valueOf(s Setting, flag string) string { return maps.Collect(p.valuesOf(s))[flag] }
