package convert_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/convert"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

func TestExportsReadBackExactly(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	random := func(set string) weights.Vector {
		v := weights.Vector{}
		for _, f := range testenv.Must(features.Parse(set))(t) {
			v[f.Name] = []float64{r.NormFloat64(), math.Ldexp(r.NormFloat64(), r.IntN(2000)-1000), 1.234, 5}[r.IntN(4)]
		}
		return v
	}
	const name = "=a\"b'\n*/ # // \\ “é” 😀 holes = 3"
	for _, format := range []convert.Format{convert.JSON, convert.CSV, convert.TOML, convert.Mdptetris, convert.Go, convert.C, convert.Python, convert.JavaScript} {
		for i := range 10 {
			p := &weights.Policy{Name: name, Weights: random([]string{"dt", "holes"}[i%2])}
			if i > 5 && format != convert.Mdptetris {
				p.Weights, p.High, p.SwitchHeight = random("rich,contest,first-row"), random("classic"), 9
			}
			if i%3 == 1 && format != convert.Mdptetris && format != convert.CSV {
				p.Beam, p.Timing = []weights.Beam{weights.BeamAll, 3}[i%2], weights.Before
			}
			if i == 7 && format != convert.Mdptetris && format != convert.CSV && format != convert.C {
				p.Formulas, p.Weights["score"] = features.Formulas{"score": "sum(_h) / 3", "_h": "heights[1:3]", "holes": "lines"}, 2
			}
			data := testenv.Must(convert.Export(p, format))(t)
			got, err := read(data)
			if err != nil || !maps.Equal(got.Weights, p.Weights) || !maps.Equal(got.High, p.High) || got.SwitchHeight != p.SwitchHeight ||
				!maps.Equal(got.Formulas, p.Formulas) || got.Beam != p.Beam || got.Timing != p.Timing {
				t.Fatalf("%s reads back as %+v, %v, from:\n%s", format, got, err, data)
			}
			if format != convert.CSV && format != convert.Mdptetris && got.Name != name {
				t.Fatalf("%s gives the name %q", format, got.Name)
			}
		}
	}
}

func TestRulesWithGarbageReadBack(t *testing.T) {
	formats := []convert.Format{convert.JSON, convert.TOML, convert.Go, convert.C, convert.Python, convert.JavaScript}
	for _, format := range formats {
		for _, garbage := range []float64{0.3, 1, 1.125, 1e-7, 1.0 / 3} {
			rules := board.Rules{Objective: board.Attack, Height: 20, Randomizer: board.Bag, Garbage: garbage}
			p := &weights.Policy{Name: "a", Weights: weights.Vector{"holes": -1}, Rules: &rules}
			data := testenv.Must(convert.Export(p, format))(t)
			got, err := read(data)
			if err != nil || *got.Rules != rules {
				t.Fatalf("%s reads back as %+v, %v, from:\n%s", format, got, err, data)
			}
			if format == convert.C && garbage != 1 && !strings.Contains(string(data), "double garbage;") {
				t.Errorf("C would cut off the fraction:\n%s", data)
			}
		}
	}
	for _, garbage := range []string{"-0.5", "2.6", "nan", "inf", "'lots'"} {
		_, err := read([]byte("holes = -1\n[rules]\nobjective = 'attack'\ngarbage = " + garbage))
		if err == nil || !strings.Contains(err.Error(), "garbage") {
			t.Errorf("garbage = %s: %v", garbage, err)
		}
	}
}

func TestExportNamesWhatItCannotExpress(t *testing.T) {
	_, err := convert.Export(testenv.Must(weights.Shipped("lee"))(t), convert.Mdptetris)
	if err == nil || !strings.Contains(err.Error(), "aggregate_height") {
		t.Error(err)
	}
}
