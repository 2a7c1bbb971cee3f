package convert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"stackwright/features"
	"stackwright/internal/textfile"
	"stackwright/internal/words"
	"stackwright/weights"
)

// This file is what evolve import does.

// ImportRequest is a file to import, with what the user says of it. Every field but Path may be left out.
type ImportRequest struct {
	Path     string
	Pick     string   // as for Options
	Features string   // names the file's bare numbers, as for FeatureNames
	Renames  []string // each as "old=new"
	Skip     []string
	Negate   []string // the keys or features whose signs change, or just NegateAll
	Formulas features.Formulas
	// Beam and Timing say how the file's program plays. They win over what the file says.
	Beam   *weights.Beam
	Timing weights.Timing
	// Output and FormulasPath are only for the commands that a message advises.
	Output, FormulasPath string
}

// NegateAll stands for every weight in ImportRequest.Negate. It is the value of a bare --negate.
const NegateAll = "true"

// Command returns the command line that makes the request.
func (r ImportRequest) Command() string {
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags = append(flags, flag, value)
			}
		}
	}
	add("-o", cmp.Or(r.Output, "imported.json"))
	add("--pick", r.Pick)
	add("--features", r.Features)
	add("--formulas", r.FormulasPath)
	add("--rename", r.Renames...)
	add("--skip", r.Skip...)
	add("--measure", string(r.Timing))
	if r.Beam != nil {
		add("--beam", fmt.Sprint(r.Beam.Value()))
	}
	if len(r.Negate) > 0 {
		flags = append(flags, strings.TrimSuffix("--negate="+strings.Join(r.Negate, ","), "="+NegateAll))
	}
	return "evolve import " + words.Argument(cmp.Or(r.Path, "FILE")) + " " + words.Command(flags)
}

// advised returns the command for the request with another pick, or more keys to rename or skip.
// It reports whether that command works.
func (r ImportRequest) advised(data []byte, more Options) (command string, works bool) {
	r.Pick = cmp.Or(more.Pick, r.Pick)
	r.Renames = slices.Concat(r.Renames, more.Renames)
	r.Skip = slices.Concat(r.Skip, more.Skip)
	_, err := r.read(data, nil)
	return r.Command(), err == nil
}

// ImportFile reads a file as Import does, makes the changes that are asked for, and gives it a name and an origin.
func ImportFile(request ImportRequest) (Imported, error) {
	data, err := textfile.Read(request.Path)
	if err != nil {
		return Imported{}, err
	}
	return request.read(data, func(more Options) (string, bool) { return request.advised(data, more) })
}

func (r ImportRequest) read(data []byte, works func(more Options) (string, bool)) (Imported, error) {
	names, err := FeatureNames(r.Features, r.Formulas)
	if err != nil {
		return Imported{}, err
	}
	o := Options{Path: r.Path, Pick: r.Pick, Features: names, Renames: r.Renames, Skip: r.Skip, Formulas: r.Formulas}
	o.Works = works
	read, err := importAsFeatures(data, o)
	if err != nil {
		return Imported{}, fmt.Errorf("%s: %w", words.Plain(r.Path), err)
	}
	read.Name = cmp.Or(read.Name, nameFromPath(r.Path))

	searchChanged := r.setSearch(read.Policy)
	// A score and an origin are kept only while they are true of the policy.
	if searchChanged || len(r.Negate) > 0 || read.Origin == "" {
		read.Policy = read.WithOrigin("imported from " + fileName(r.Path))
		read.Score = nil
	}
	if len(r.Negate) > 0 && read.Critic != nil {
		return Imported{}, errors.New("the weights beside a critic cannot be negated")
	}
	read.Negated, err = read.featuresNamed(r.Negate)
	if err != nil {
		return Imported{}, err
	}
	read.Policy = negated(read.Policy, read.Negated)
	return read, read.Check()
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
	o.Pick = ""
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
