package weights

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"stackwright/features"
	"stackwright/internal/base/files"
	"stackwright/internal/base/suggest"
)

// Keys that other programs use, in lower case and without separators.
const (
	weightKeys = "weights weight weightvector bestweights best champion genes genome chromosome coefficients coefficient " +
		"params parameters theta vector values value w"
	nameKeys = "weightnames names featurenames features feature keys labels"
	// Beside weights, these are not misspelt features.
	otherKeys = "format version name title id index rank seed generation generations gen epoch iteration iter step time date " +
		"timestamp elapsed seconds games pieces population sigma score bestscore maxscore meanscore avgscore stderr std " +
		"best mean avg average median worst total switchheight beam measure formulas"
)

func oneOf(key, list string) bool {
	key = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
	return key != "" && strings.Contains(" "+list+" ", " "+key+" ")
}

func isFeature(name string) bool {
	if len(name) > 60 || !strings.ContainsFunc(name, unicode.IsLetter) {
		return false
	}
	_, err := features.Lookup(name)
	return err == nil
}

// only returns the object's one item with a key from the list, or nil.
func (n *node) only(keys string) (found *node, err error) {
	for _, item := range n.items {
		if !oneOf(item.key, keys) {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("%q on line %d and %q on line %d are ambiguous together: keep one", found.key, found.line, item.key, item.line)
		}
		found = item
	}
	return found, nil
}

// reading is the state of one call to Parse.
type reading struct {
	names    []string // for weights that have none
	notes    []string
	formulas features.Formulas
}

func (r *reading) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// A line such as "holes = -4", "holes: -4" or "weights = [".
var statementLine = regexp.MustCompile(`(?m)^[^,;\t|\n:=]*[\pL"'\]][ \t]*(:=|=|:([ \t]*[\w\[\], ]+=)?)[ \t]*` +
	`(\n\s*- |[\[{("']|[\w.\[\]]+[({]|[-+]?[\d.,]+([eE][-+]?\d+)?f?[ \t]*($|[,;]|[ \t]\w+ *=)|[-+]?(?i:nan|inf))`)

// Parse reads weights as people save them: our own formats, JSON, TOML, YAML,
// constants in source code, CSV, a list of numbers, or an mdptetris file.
// unnamed gives the features of a list of numbers, and may be nil. The notes say
// what the reader decided, and should be shown to the user.
func Parse(data []byte, unnamed []*features.Feature) (p *Policy, notes []string, err error) {
	text, err := files.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	r := &reading{names: features.Names(unnamed)}
	// Typographic marks in a well-formed name are part of it.
	if !json.Valid([]byte(text)) && !strings.HasPrefix(text, "format = ") {
		text = plainText.Replace(text)
	}
	if hasCritic.MatchString(text) {
		p, err = parseWithCritic(text)
		return p, nil, err
	}
	root, err := r.tree(withoutComments(text))
	if err == nil {
		p, err = r.policy(root)
	}
	if err == nil {
		err = p.Check()
	}
	if err != nil {
		return nil, nil, err
	}
	return p, r.notes, nil
}

var hasCritic = regexp.MustCompile(`(?i)"critic"\s*:\s*[{\[]`)

// parseWithCritic reads a file that only Stackwright can have written, and so allows nothing but JSON.
func parseWithCritic(text string) (*Policy, error) {
	type fields Policy
	var file struct {
		Format float64 `json:"format"`
		fields
	}
	err := json.Unmarshal([]byte(text), &file)
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch p := (*Policy)(&file.fields); {
	case malformed:
		return nil, fmt.Errorf("the file is cut short or altered: %w", err)
	case file.Format > formatSearch:
		return nil, fmt.Errorf("the file has format %v, and this release reads formats 1 to 3: a newer release may read it", file.Format)
	case err != nil:
		return nil, err
	case p.Rules != nil && p.Rules.Check() != nil:
		p.Rules = nil // they only describe the weights, which still play
		fallthrough
	default:
		return p, p.Check()
	}
}

func (r *reading) tree(text string) (*node, error) {
	start := strings.TrimSpace(text)
	start = start[:min(len(start), 1<<16)]
	if strings.IndexAny(start, "{[(") == 0 || !separatorHint.MatchString(start) && statementLine.MatchString(start) && !hasTableRow(start) {
		return parseTree(text)
	}
	rows, err := splitRows(text)
	if err != nil {
		return nil, err
	}
	return r.tableTree(rows)
}

// hasTableRow reports whether some line starts with a feature and a cell
// separator, so that a line with a colon above it is only a title.
func hasTableRow(text string) bool {
	for line := range strings.Lines(text) {
		if i := strings.IndexAny(line, ",;|\t"); i > 0 && !strings.ContainsAny(line, "=:") && isFeature(line[:i]) {
			return !strings.ContainsAny(text, "[{")
		}
	}
	return false
}

func (r *reading) policy(root *node) (p *Policy, err error) {
	if !root.keyed && len(root.items) > 0 && root.items[0].keyed && namedWeight(root.items[0]) == nil {
		if root, err = r.fittest(root); err != nil {
			return nil, err
		}
	}
	p = &Policy{}
	if err = describe(p, root); err != nil {
		return nil, err
	}
	if _, err = p.Formulas.Features(); err != nil {
		return nil, err
	}
	if r.formulas = p.Formulas; len(p.Formulas.Replaced()) > 0 {
		r.note("its formulas replace the built-in %s", strings.Join(p.Formulas.Replaced(), ", "))
	}
	if p.Weights, err = r.vector(root); err != nil {
		return nil, err
	}
	high, err := root.only("highweights")
	if err == nil && high != nil {
		p.High, err = r.vector(high)
	}
	return p, err
}

// describe reads the keys that our own files have beside their weights.
func describe(p *Policy, root *node) error {
	ours := slices.ContainsFunc(root.items, func(n *node) bool { return oneOf(n.key, "format") && isNumber(n.text) })
	for _, n := range root.items {
		var err error
		switch {
		case oneOf(n.key, "format") && isNumber(n.text):
			if v, _ := parseNumber(n.text); v != formatOneVector && v != formatTwoVectors && v != formatSearch {
				return fmt.Errorf("the file has format %s, and this release reads formats 1 to 3: a newer release may read it", n.text)
			}
		case oneOf(n.key, "switchheight"):
			p.SwitchHeight, err = strconv.Atoi(n.text)
		case oneOf(n.key, "beam"):
			if p.Beam, err = ParseBeam(n.text); err != nil {
				return fmt.Errorf("line %d: %w", n.line, err)
			}
		case oneOf(n.key, "formulas"):
			p.Formulas = features.Formulas{}
			for _, item := range n.items {
				if p.Formulas[item.key] != "" {
					return fmt.Errorf("line %d: the formula %.40q is defined twice", item.line, item.key)
				}
				p.Formulas[item.key] = item.text
			}
		case oneOf(n.key, "measure"):
			p.Measure = Measure(n.text)
		case oneOf(n.key, "name"):
			p.Name = n.text
		case ours && n.key == "origin":
			p.Origin = n.text
		case ours && n.key == "rules" && n.keyed:
			if json.Unmarshal(n.json(), &p.Rules) != nil || p.Rules.Check() != nil {
				p.Rules = nil // they only describe the weights, which still play
			}
		case ours && n.key == "score" && n.keyed:
			if json.Unmarshal(n.json(), &p.Score) != nil {
				p.Score = nil
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %s is %.40q, not a whole number", n.line, n.key, n.text)
		}
	}
	return nil
}

// json returns the tree as JSON, in which whatever can be a number or a boolean is one.
func (n *node) json() []byte {
	var convert func(n *node) any
	convert = func(n *node) any {
		object, list := map[string]any{}, []any{}
		for _, item := range n.items {
			value := convert(item)
			object[item.key], list = value, append(list, value)
		}
		switch {
		case n.keyed:
			return object
		case n.nested:
			return list
		case json.Valid([]byte(n.text)):
			return json.RawMessage(n.text)
		}
		return n.text
	}
	data, _ := json.Marshal(convert(n)) // every value above can be marshalled
	return data
}

func jsonString(quoted string) (text string, ok bool) {
	err := json.Unmarshal([]byte(quoted), &text)
	return text, err == nil
}

// vector finds the weights in an object, a list, or whichever of those an object holds.
func (r *reading) vector(n *node) (Vector, error) {
	if !n.keyed {
		return r.listVector(n, nil)
	}
	holders := &node{items: slices.DeleteFunc(slices.Clone(n.items), func(item *node) bool { return !item.nested })}
	inner, err := holders.only(weightKeys)
	if err != nil {
		return nil, err
	}
	if inner == nil && !slices.ContainsFunc(n.items[:min(len(n.items), 300)], func(item *node) bool { return isFeature(item.key) }) &&
		len(holders.items) == 1 {
		inner = holders.items[0]
	}
	switch {
	case inner == nil:
		return r.named(n.items)
	case inner.keyed:
		return r.vector(inner)
	}
	names, err := holders.only(nameKeys)
	if err != nil {
		return nil, err
	}
	if names == inner {
		names = nil
	}
	return r.listVector(inner, names)
}

// namedWeight returns the weight in ["holes", -4] or {"feature": "holes", "weight": -4}, under its name.
func namedWeight(n *node) *node {
	name, _ := n.only(nameKeys + " name")
	weight, _ := n.only(weightKeys)
	if !n.keyed && len(n.items) == 2 && !isNumber(n.items[0].text) {
		name, weight = n.items[0], n.items[1]
	}
	if name == nil || weight == nil || name.nested || weight.nested {
		return nil
	}
	return &node{line: weight.line, key: name.text, text: weight.text}
}

// listVector reads a list, whose names are in its items, in another list, or from the user.
func (r *reading) listVector(list, names *node) (Vector, error) {
	for len(list.items) == 1 && list.items[0].nested && namedWeight(list.items[0]) == nil {
		list = list.items[0]
	}
	if len(list.items) == 0 {
		return nil, errNoWeights
	}
	keys := r.names
	if names != nil {
		keys = nil
		for _, name := range names.items {
			keys = append(keys, name.text)
		}
	}
	var items []*node
	for i, item := range list.items {
		named := namedWeight(item)
		switch {
		case named != nil:
		case item.nested:
			return nil, fmt.Errorf("line %d: there are several lists of weights: keep one", item.line)
		case len(keys) == 0:
			return nil, fmt.Errorf("the file has %d numbers and no names: name them in order, with evolve export --features a,b,c", len(list.items))
		case len(keys) != len(list.items):
			return nil, fmt.Errorf("line %d: there are %d weights, but %d names (in the file or in --features)", list.line, len(list.items), len(keys))
		default:
			named = &node{line: item.line, key: keys[i], text: item.text}
		}
		items = append(items, named)
	}
	return r.named(items)
}

// leeKeys are the four keys of Yiyuan Lee's tuner, which subtracts three of its weights.
const leeKeys = "heightweight linesweight holesweight bumpinessweight"

// named reads weights that each have a key.
func (r *reading) named(items []*node) (Vector, error) {
	if len(items) > 1000 {
		return nil, fmt.Errorf("the file has %d keys, far more than there are features", len(items))
	}
	items = slices.DeleteFunc(slices.Clone(items), func(n *node) bool {
		other := oneOf(n.key, otherKeys) || strings.Contains(strings.ToLower(n.key), "fitness")
		_, edits := suggest.Nearest(n.key, features.Names(features.All()))
		return !r.formulas.Has(n.key) && (other || !isFeature(n.key) && !isNumber(n.text) && edits > len(n.key)/4)
	})
	lee := len(r.formulas) == 0 && len(items) == 4 && !slices.ContainsFunc(items, func(n *node) bool { return !oneOf(n.key, leeKeys) })
	v, lines := Vector{}, map[string]int{}
	for _, n := range items {
		key := n.key
		if lee && oneOf(key, "heightweight") {
			key = "aggregate_height"
		}
		f, err := &features.Feature{Name: key}, error(nil)
		if !r.formulas.Has(key) {
			f, err = features.Lookup(key)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n.line, err)
		}
		if first, twice := lines[f.Name]; twice {
			return nil, fmt.Errorf("%s is given twice, on lines %d and %d", f.Name, first, n.line)
		}
		if v[f.Name], err = parseNumber(n.text); err != nil {
			return nil, fmt.Errorf("line %d: the weight of %s is %.40q, which is not a number", n.line, f.Name, n.text)
		}
		lines[f.Name] = n.line
	}
	if len(v) == 0 {
		return nil, errNoWeights
	}
	if err := checkDecimalMarks(items); err != nil {
		return nil, err
	}
	if lee {
		return v, r.negatePenalties(v)
	}
	if v["holes"] > 0 && slices.Min(slices.Collect(maps.Values(v))) >= 0 {
		r.note("no weight is negative, and the highest score plays: if these are penalties, negate them")
	}
	return v, nil
}

func (r *reading) negatePenalties(v Vector) error {
	for _, name := range []string{"aggregate_height", "holes", "bumpiness"} {
		if v[name] < 0 {
			return errors.New("the signs are ambiguous: these are the keys of Lee's tuner, which stores penalties as positive, " +
				"but one is negative; rename them aggregate_height, lines, holes and bumpiness, with penalties negative")
		}
		v[name] = 0 - v[name]
	}
	r.note("these are the keys of Lee's tuner, which stores penalties as positive: aggregate_height, holes and bumpiness were negated")
	return nil
}
