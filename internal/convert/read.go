// Package convert takes policies in and out of Stackwright. It finds the weights that a user names,
// imports those of other programs, and exports ours. Our own file format belongs to package weights.
package convert

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"stackwright/internal/convert/foreign"
	"stackwright/internal/textfile"
	"stackwright/weights"
)

// Options are what a user can say about a file of weights.
type Options = foreign.Options

// Imported is a policy, and how it was read.
type Imported struct {
	*weights.Policy
	// Keys gives the file's key for each feature that it names.
	Keys map[string]string
	// Negated lists the features whose signs were changed on request.
	Negated []string
	// Notes say what the reader decided and what it left out. They should be shown to the user.
	Notes []string
}

// Read is Import, but it refuses a damaged weight file of ours, and says what is wrong with it.
// JSON with a format number is ours.
func Read(data []byte, o Options) (Imported, error) {
	text, err := decode(data)
	if err != nil {
		return Imported{}, err
	}
	o.Works = func(more Options) (string, bool) {
		request := ImportRequest{Path: o.Path, Features: strings.Join(o.Features, ",")}
		return request.advised(data, more)
	}
	own, damage := weights.Decode(data)
	if damage == nil || !foreign.HasFormatNumber(text) {
		return importText(text, own, damage, o)
	}
	if errors.Is(damage, weights.ErrRules) {
		damage = fmt.Errorf("%w. %s", damage, rulesAdvice)
	}
	if command, ok := o.Works(Options{}); ok {
		return Imported{}, fmt.Errorf("%w. Mend the file, or see what can be read from it:\n  %s", damage, command)
	}
	return Imported{}, textfile.Advise(damage)
}

// Import reads a weight file of ours, even one that was edited by hand, or weights as other programs save them:
// JSON, TOML, YAML, source code, a table, a list of numbers, a NumPy array, or an mdptetris file.
// Every number in it becomes a weight, or is named as left out, or the file is refused.
func Import(data []byte, o Options) (Imported, error) {
	text, err := decode(data)
	if err != nil {
		return Imported{}, err
	}
	own, errOwn := weights.Decode(data)
	return importText(text, own, errOwn, o)
}

func decode(data []byte) (string, error) {
	if foreign.IsNumPy(data) {
		return foreign.NumPyText(data)
	}
	return textfile.Decode(data)
}

var hasCritic = regexp.MustCompile(`"critic"\s*:\s*\{\s*"(height|sha256|network)"`)

// importText is Import, given what the strict decoder made of the text: own, or else errOwn.
func importText(text string, own *weights.Policy, errOwn error, o Options) (Imported, error) {
	changes := len(o.Renames) > 0 || len(o.Skip) > 0 || len(o.Formulas) > 0 || o.Pick != ""
	if own != nil && !changes {
		return withNotes(Imported{Policy: own}), nil
	}
	// The importer would drop a critic, or whatever a newer format has added, and the rest would play otherwise.
	if errors.Is(errOwn, weights.ErrUnknownFormat) || hasCritic.MatchString(text) {
		if errOwn != nil {
			return Imported{}, errOwn
		}
		return Imported{}, errors.New("the weights beside a critic cannot be changed")
	}

	read, err := importForeign(text, o)
	if err != nil {
		return Imported{}, textfile.Advise(err)
	}
	described := descriptionOf(text)
	if !changes {
		read.Score = described.Score
		read.Origin = described.Origin
	} else if described.TunedAsRounded() {
		// The changed weights lose the origin, which was what let them play as they are rounded.
		read.Policy = read.Rounded()
	}
	return withNotes(read), nil
}

// descriptionOf returns the score and the origin of a file of ours, which the importer does not read.
// For any other file the policy is empty.
func descriptionOf(text string) *weights.Policy {
	var file struct {
		Format  json.Number    `json:"format"`
		Score   *weights.Score `json:"score"`
		Origin  string         `json:"origin"`
		OwnGame bool           `json:"own_game"`
	}
	err := json.Unmarshal([]byte(text), &file)
	if file.Format == "" {
		return &weights.Policy{}
	}
	if err != nil { // it may have been read only in part
		file.Score = nil
	}
	return &weights.Policy{Score: file.Score, Origin: file.Origin, OwnGame: file.OwnGame}
}

// withNotes adds the notes that depend on the policy alone.
func withNotes(read Imported) Imported {
	if distortions := read.Distortions(); distortions != nil && read.TunedAsRounded() {
		note := "evolve tuned these weights as they are rounded: " + strings.Join(distortions, ", ")
		read.Notes = append(read.Notes, note)
	}
	if replaced := read.Formulas.Replaced(); len(replaced) > 0 {
		read.Notes = append(read.Notes, "its formulas replace the built-in "+strings.Join(replaced, ", "))
	}
	return read
}

// importForeign makes a policy of what package foreign finds in the text.
func importForeign(text string, o Options) (Imported, error) {
	file, errRead := foreign.Read(text, o)
	// A newer format comes first, as it may be the cause of any other error.
	if err := weights.CheckFormat(file.Settings["format"]); err != nil {
		return Imported{}, err
	}
	if errRead != nil {
		return Imported{}, errRead
	}

	keys := map[string]string{}
	p := &weights.Policy{
		Name:    file.Settings["name"],
		OwnGame: len(o.Params) > 0 || o.AnyParams,
	}
	p.High = toVector(file.High, keys)
	p.Weights = toVector(file.Weights, keys) // second, so that its keys are the ones kept
	if len(file.Formulas) > 0 {
		p.Formulas = file.Formulas
	}
	if file.Rules != nil {
		rules, err := importRules(file.Rules)
		if err != nil {
			return Imported{}, fmt.Errorf("%w. %s", err, rulesAdvice)
		}
		p.Rules = rules
	}
	if err := applySettings(p, file.Settings); err != nil {
		return Imported{}, err
	}
	return Imported{Policy: p, Keys: keys, Notes: file.Notes}, p.Check()
}

// toVector returns the weights by feature, or nil if there are none. It adds each feature's key to keys.
func toVector(list []foreign.Weight, keys map[string]string) weights.Vector {
	if len(list) == 0 {
		return nil
	}
	vector := weights.Vector{}
	for _, weight := range list {
		vector[weight.Feature] = weight.Value
		keys[weight.Feature] = weight.Key
	}
	return vector
}

// applySettings gives the policy the file's timing of features, its beam and its switch height.
func applySettings(p *weights.Policy, settings map[string]string) error {
	p.Timing = weights.Timing(settings["measure"])
	if text, given := settings["beam"]; given {
		beam, err := weights.ParseBeam(text)
		if err != nil {
			return err
		}
		p.Beam = beam
	}
	if text, given := settings["switchheight"]; given {
		height, err := strconv.Atoi(text)
		if err != nil {
			return fmt.Errorf("switch_height is %.40q, not a whole number", text)
		}
		p.SwitchHeight = height
	}
	return nil
}
