// Package foreign reads the weights in other programs' files. Its one rule is that every
// number in a file becomes a weight, or is named as left out, or the file is refused.
//
// A file of any kind becomes a tree (parse.go, code.go, table.go), and each group of numbers in it is a set (sets.go).
// The set that is plainly the weights, or that the user picks (pick.go), is read as weights (weights.go).
package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"stackwright/features"
)

// Options are what a user can say about a file of weights.
type Options struct {
	// Path is the file's, whose ending tells its language.
	Path string
	// Pick is the name of a set, its place in the list of sets, or a range of lines such as "12-14".
	Pick string
	// Features names, in order, numbers that have no names; "_" leaves one out.
	Features []string
	// Renames give the feature for a key of the file, each as "old=new". Skip lists keys to leave out.
	Renames, Skip []string
	// Formulas join the policy, and win over the file's own.
	Formulas features.Formulas
	// Params, if any, are those of the user's own game. The file's keys then stand for these, and not for features.
	Params []string
	// AnyParams says that the keys are the parameters of the user's own game, whatever their names.
	AnyParams bool
	// Minimize says that the fittest set has the lowest score.
	Minimize bool
	// Works, if set, reports whether the file would be imported with some more options.
	// It returns the command that does so, which a refusal then advises.
	Works func(more Options) (command string, ok bool)
}

func (o Options) forOwnGame() bool { return o.AnyParams || len(o.Params) > 0 }

// Weight is a number of the file, and the feature that it weighs.
type Weight struct {
	Key, Feature string
	Value        float64
}

// File is what a file holds.
type File struct {
	Weights, High []Weight
	// Settings holds the text of each that is given, under its key as settingKey has it.
	Settings map[string]string
	Formulas features.Formulas
	Rules    []Rule
	Notes    []string
}

var errNoWeights = errors.New(`no weights found: expected names with numbers, such as {"holes": -4} or holes = -4`)

// reader is the state of reading one file.
type reader struct {
	options      Options
	file         File
	namesAreOurs bool            // its features mean just what ours do
	knownKeys    map[string]bool // what known has answered so far
	applied      map[string]bool // those of Renames and Skip that met a key of the file
	taken        map[*node]bool  // as a weight, or as something else that a policy has
}

func newReader(o Options) *reader {
	return &reader{
		options:   o,
		file:      File{Settings: map[string]string{}, Formulas: o.Formulas},
		knownKeys: map[string]bool{},
		applied:   map[string]bool{},
		taken:     map[*node]bool{},
	}
}

// saysScaled matches a file's remark that its features are not the plain counts.
var saysScaled = regexp.MustCompile(`features?[ _-]?(are )?(scal|norm)|(scaled|normali[sz]ed?)[ _-]?features?|` +
	`(scaled|normali[sz])\w*"? *[:=] *true`)

// Read reads a file's text. Even after an error, the File has what was found of its Settings.
func Read(text string, o Options) (File, error) {
	r := newReader(o)
	err := r.read(text)
	if remark := saysScaled.FindString(strings.ToLower(prefix(text, maxSource))); remark != "" && !o.forOwnGame() {
		r.note("the file has %q. If its features are scaled, the weights play otherwise here, "+
			"where features are plain counts: give the scaled ones as --formulas", remark)
	}
	return r.file, err
}

func (r *reader) read(text string) error {
	if lineRange.MatchString(r.options.Pick) {
		return r.readLines(text)
	}
	sets, err := r.survey(text, r.options.Path, false)
	var chosen *node
	if err == nil {
		chosen, err = r.choose(sets)
	}
	if err == nil {
		err = r.readWeights(chosen)
	}
	if err != nil && !errors.Is(err, errHistory) {
		return r.offerSets(err, sets)
	}
	return err
}

func (r *reader) note(format string, args ...any) {
	r.file.Notes = append(r.file.Notes, fmt.Sprintf(format, args...))
}

// advise adds to an error the command with some more options, but only if that command works.
func (r *reader) advise(err error, purpose string, more Options) error {
	if r.options.Works == nil || r.options.forOwnGame() {
		return err
	}
	command, ok := r.options.Works(more)
	if !ok {
		return err
	}
	return fmt.Errorf("%w. %s:\n  %s", err, purpose, command)
}

// survey returns the sets in a text, which it parses as parse does. It takes the rules and the formulas.
func (r *reader) survey(text, path string, isExcerpt bool) ([]*node, error) {
	root, err := r.parse(text, path, isExcerpt)
	if err != nil {
		return nil, err
	}
	r.namesAreOurs = r.namesAreOurs || strings.Contains(prefix(text, maxItems), "from Stackwright.")
	r.joinPairs(root)
	for len(root.items) == 1 && root.items[0].group && !root.items[0].hasKey() { // as the braces of JSON are
		root = root.items[0]
	}
	r.takeSettings(root)
	if err := errors.Join(r.takeRules(root), r.takeFormulas(root)); err != nil {
		return nil, err
	}
	sets := r.findSets(root)
	if len(r.knownKeys) > maxKeys {
		return nil, fmt.Errorf("the file has more than the limit of %d keys", maxKeys)
	}
	return sets, nil
}

// readWeights reads a set, with the settings and the high weights around it, and notes what is left out.
func (r *reader) readWeights(set *node) (err error) {
	high := r.takeSettings(set)
	r.file.Weights, err = r.readSet(set)
	if err == nil && high != nil {
		r.file.High, err = r.readSet(high)
	}
	if err != nil {
		return err
	}
	for _, word := range slices.Concat(r.options.Renames, r.options.Skip) {
		if !r.applied[word] { // so it is probably misspelt
			return fmt.Errorf("the weights have no key %.60q to rename or skip: "+
				"give each key once, and a rename as old=new", word)
		}
	}
	for _, weight := range r.file.Weights {
		r.noteOtherMeaning(weight)
	}
	if set.isComputed() {
		r.note("the numbers were taken as they are written, each with only the sign right before it: " +
			"check what the program does with them")
	}
	around := set.around()
	if names, _ := r.leftOut(around[len(around)-1]); names != nil {
		slices.Sort(names)
		r.note("left out, as no weights: %s", strings.Join(shortened(slices.Compact(names), 40), ", "))
	}
	return nil
}

// leftOut names the parts of a node that hold a number which was not taken, and reports whether any part was.
func (r *reader) leftOut(n *node) (names []string, anyTaken bool) {
	anyTaken = r.taken[n]
	if !anyTaken && n.hasNumber() {
		names = []string{fmt.Sprintf("%.40q", n.text)}
	}
	for _, item := range n.items {
		inner, taken := r.leftOut(item)
		anyTaken = anyTaken || taken
		// An item of which nothing was taken is named as a whole, and not number by number.
		if len(inner) > 0 && !taken && item.holdsMore() {
			inner = []string{fmt.Sprintf("%.40s", cmp.Or(item.key, "other numbers"))}
		}
		names = append(names, inner...)
	}
	return names, anyTaken
}
