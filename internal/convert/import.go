package convert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/textfile"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// This file is what evolve import does.

// ImportRequest is a file to import, with what the user says of it. Every field but Path may be left out.
type ImportRequest struct {
	Path     string
	Features string   // names the file's bare numbers, as for FeatureNames
	Renames  []string // each as "old=new"
	Skip     []string
	Formulas features.Formulas
	Negate   bool // change every sign
	// Beam and Timing say how the file's program plays. They win over what the file says.
	Beam   *weights.Beam
	Timing weights.Timing
}

// ImportFile reads a file as Import does, makes the changes that are asked for, and gives it a name and an origin.
func ImportFile(request ImportRequest) (Imported, error) {
	o, err := request.options()
	if err != nil {
		return Imported{}, err
	}
	data, err := textfile.Read(request.Path)
	if err != nil {
		return Imported{}, err
	}
	read, err := importAsFeatures(data, o)
	if err != nil {
		return Imported{}, fmt.Errorf("%s: %w", words.Plain(request.Path), err)
	}
	if read.Name == "" {
		read.Name = nameFromPath(request.Path)
	}

	searchChanged := request.setSearch(read.Policy)
	// A score and an origin are kept only while they are true of the policy.
	if searchChanged || request.Negate || read.Origin == "" {
		read.Policy = read.WithOrigin("imported from " + fileName(request.Path))
		read.Score = nil
	}
	if request.Negate {
		if read.Critic != nil {
			return Imported{}, errors.New("the weights beside a critic cannot be negated")
		}
		read.Policy = negated(read.Policy)
	}
	return read, read.Check()
}

func (r ImportRequest) options() (Options, error) {
	o := Options{Path: r.Path, Rename: map[string]string{}, Skip: r.Skip, Formulas: r.Formulas}
	for _, rename := range r.Renames {
		old, name, _ := strings.Cut(rename, "=")
		if old == "" || name == "" || o.Rename[old] != "" {
			return Options{}, fmt.Errorf("--rename takes old=new, once for a key, not %.60q", rename)
		}
		o.Rename[old] = strings.TrimSpace(name)
	}
	var err error
	o.Features, err = FeatureNames(r.Features, r.Formulas)
	return o, err
}

// importAsFeatures is Import, but it matches the parameters of a user's own game to features,
// as it would the names of any other program. Those that have a base are first applied to it.
func importAsFeatures(data []byte, o Options) (Imported, error) {
	if own, err := weights.Decode(data); err == nil && own.Base != nil {
		applied, _ := json.Marshal(own.Applied()) // its numbers are finite
		return Import(applied, o)
	}
	read, err := Import(data, o)
	if err != nil || !read.OwnGame {
		return read, err
	}
	parameters, _ := json.Marshal(read.Weights) // they are finite
	return Import(parameters, o)
}

// setSearch gives the policy the beam and the timing that are asked for, and reports whether that changed its play.
func (r ImportRequest) setSearch(p *weights.Policy) (changed bool) {
	if r.Beam != nil && r.Beam.Width() != p.Beam.Width() {
		p.Beam = *r.Beam
		changed = true
	}
	if r.Timing != "" && r.Timing != cmp.Or(p.Timing, weights.After) {
		p.Timing = r.Timing
		changed = true
	}
	return changed
}

// negated returns a copy of the policy with every sign changed.
func negated(p *weights.Policy) *weights.Policy {
	opposite := *p
	opposite.Weights = maps.Clone(p.Weights)
	opposite.High = maps.Clone(p.High)
	for _, vector := range opposite.Vectors() {
		for name, weight := range vector {
			vector[name] = 0 - weight // where -weight would make 0 into -0
		}
	}
	return &opposite
}

// SignCheck is how a policy plays with its signs as they are, and with every sign changed.
type SignCheck struct {
	Rules           board.Rules
	AsRead, Negated *weights.Score
}

// NegatedIsFarBetter reports whether the weights are probably those of a program that plays its lowest sum.
func (c SignCheck) NegatedIsFarBetter() bool {
	return c.Negated.Mean > 3*c.AsRead.Mean+1 // the 1 is for two policies that both clear next to nothing
}

// CheckSigns plays a few games on a small board, with the policy's signs as they are and changed.
func CheckSigns(ctx context.Context, p *weights.Policy, seed board.Seed) (SignCheck, error) {
	const games = 200
	rules := board.Rules{Objective: board.Survival, Height: 8, Randomizer: board.Uniform, MaxPieces: 10_000}
	p = p.Bare()
	p.Critic = nil // which is for one height
	player, err := p.Player()
	if err != nil {
		return SignCheck{}, err
	}
	opposite, err := negated(p).Player()
	if err != nil {
		return SignCheck{}, err
	}
	local, err := sim.NewLocal(0, "")
	if err != nil {
		return SignCheck{}, err
	}
	scores, err := sim.Measure(ctx, local, rules, sim.GamesPlan(rules, seed, games), player, opposite)
	if err != nil {
		return SignCheck{}, err
	}
	return SignCheck{Rules: rules, AsRead: scores[0].Summary(rules), Negated: scores[1].Summary(rules)}, nil
}
