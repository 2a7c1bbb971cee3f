package convert

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"go/format"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"stackwright/internal/convert/foreign"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Format is a kind of file that a policy can be written as. Each but JSON has a template of its name.
type Format string

// The formats. JSON is the weight file itself.
const (
	JSON       Format = "json"
	CSV        Format = "csv"
	TOML       Format = "toml"
	Mdptetris  Format = "mdptetris"
	Go         Format = "go"
	C          Format = "c"
	Python     Format = "python"
	JavaScript Format = "js"
)

// FormatNames lists the formats.
func FormatNames() []string {
	return []string{"json", "csv", "toml", "mdptetris", "go", "c", "python", "js"}
}

var formatsByEnding = map[string]Format{
	".csv": CSV, ".toml": TOML, ".dat": Mdptetris, ".go": Go, ".c": C, ".h": C, ".py": Python, ".js": JavaScript,
}

// ChooseFormat returns the format of that name. With no name, it goes by the ending of the path, or else is JSON.
func ChooseFormat(name, path string) Format {
	return cmp.Or(Format(name), formatsByEnding[strings.ToLower(filepath.Ext(path))], JSON)
}

// holdsOnlyWeights reports whether the format has no place for a name, rules, a beam or a timing.
func (f Format) holdsOnlyWeights() bool { return f == CSV || f == Mdptetris }

// HoldsRules reports whether a file of that format keeps the rules of its weights.
func (f Format) HoldsRules() bool { return !f.holdsOnlyWeights() }

//go:embed templates
var templateFiles embed.FS

// Export writes the policy with every weight at full precision. Weights that evolve tuned are
// written as they are rounded, so that another program which reads them plays as the tuner did.
func Export(p *weights.Policy, f Format) ([]byte, error) {
	if err := words.OneOf("format", string(f), FormatNames()); err != nil {
		return nil, err
	}
	if err := p.Check(); err != nil {
		return nil, err
	}
	if p.TunedAsRounded() {
		p = p.Rounded()
	}
	if f == JSON {
		return p.Encode()
	}
	if err := checkExpressible(p, f); err != nil {
		return nil, err
	}
	data, err := newExported(p, f)
	if err != nil {
		return nil, err
	}
	name := string(f) + ".tmpl"
	layout, err := template.New(name).Funcs(literals).ParseFS(templateFiles, "templates/"+name)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if err := layout.Execute(&out, data); err != nil {
		return nil, err
	}
	if f == Go {
		return format.Source(out.Bytes())
	}
	return out.Bytes(), nil
}

// checkExpressible returns an error if a format other than JSON would lose something that decides the policy's play.
func checkExpressible(p *weights.Policy, f Format) error {
	switch {
	case p.Critic != nil:
		return fmt.Errorf("%s cannot express the policy's critic: use json, or play bake --library", f)
	case f.holdsOnlyWeights() && !p.HasDefaultSearch():
		return fmt.Errorf("%s cannot express how the policy plays (beam %v, measure %s): use another format",
			f, p.Beam.Value(), cmp.Or(p.Timing, weights.After))
	case (f.holdsOnlyWeights() || f == C) && len(p.Formulas) > 0:
		return fmt.Errorf("%s cannot express the policy's formulas: use another format, or play bake --library", f)
	case f == C:
		return checkNamesForC(p.Weights.Names())
	case f == Mdptetris:
		return checkForMdptetris(p)
	}
	return nil
}

func checkForMdptetris(p *weights.Policy) error {
	if p.High != nil {
		return errors.New("mdptetris cannot express a second vector (high_weights)")
	}
	var lacking []string
	for _, name := range p.Weights.Names() {
		if _, has := foreign.MdptetrisIDs[name]; !has && p.Weights[name] != 0 {
			lacking = append(lacking, name)
		}
	}
	if lacking != nil {
		return fmt.Errorf("mdptetris cannot express these features: %v", lacking)
	}
	return nil
}

// exported is a policy as the templates see it. They range over its lists, which keep the order of the features.
type exported struct {
	*weights.Policy
	Format      int
	Banner      string // the comment at the top of a source file
	SwitchNote  string // the comment on the switch height
	WeightList  []exportedWeight
	HighList    []exportedWeight
	RuleList    []exportedRule
	BeamLiteral string // a number, or "all" in quotes
	BeamIsText  bool
	Timing      weights.Timing
}

type exportedWeight struct {
	Name      string
	Value     string // as a literal
	IsInteger bool   // of a type that holds whole numbers alone
}

func newExported(p *weights.Policy, f Format) (*exported, error) {
	e := &exported{
		Policy:      p,
		Format:      weights.NewestFormat,
		Banner:      "Weights from Stackwright. Play the move whose weighted features sum highest.",
		SwitchNote:  "The high weights take over while the stack is this tall or taller.",
		WeightList:  listWeights(p.Weights),
		HighList:    listWeights(p.High),
		BeamLiteral: fmt.Sprint(p.Beam.Width()),
		Timing:      cmp.Or(p.Timing, weights.After),
	}
	if p.OwnGame {
		e.Banner = "Parameters from Stackwright, tuned in your own game."
		e.writeIntegers(f)
	}
	if p.Beam == weights.BeamAll {
		e.BeamLiteral = `"all"`
		e.BeamIsText = true
	}
	if p.Rules == nil {
		return e, nil
	}
	var err error
	e.RuleList, err = exportRules(p.Rules)
	return e, err
}

// writeIntegers gives the integer parameters literals without a point.
func (e *exported) writeIntegers(f Format) {
	const beyond64Bits = 1 << 63
	for i, weight := range e.WeightList {
		value := e.Weights[weight.Name]
		fits := math.Abs(value) < beyond64Bits || f != C && f != TOML // whose integers have 64 bits
		if slices.Contains(e.Integers, weight.Name) && fits {
			e.WeightList[i] = exportedWeight{Name: weight.Name, Value: weights.ParamText(value), IsInteger: true}
		}
	}
}

func listWeights(v weights.Vector) []exportedWeight {
	var list []exportedWeight
	for _, name := range v.Names() {
		list = append(list, exportedWeight{Name: name, Value: floatLiteral(v[name])})
	}
	return list
}

// MdptetrisList returns the weights that mdptetris has, each with its feature's number there as the name.
func (e *exported) MdptetrisList() []exportedWeight {
	var list []exportedWeight
	for _, weight := range e.WeightList {
		if id, has := foreign.MdptetrisIDs[weight.Name]; has {
			list = append(list, exportedWeight{Name: fmt.Sprint(id), Value: weight.Value})
		}
	}
	return list
}
