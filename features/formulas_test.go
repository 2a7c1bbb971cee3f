package features_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

func TestReferenceFormulas(t *testing.T) {
	text := testenv.Must(os.ReadFile(testenv.Shared(t, "reference/formulas.txt")))(t)
	list := testenv.Must(testenv.Must(features.ParseFormulas(string(text)))(t).Features())(t)
	for n, c := range testenv.Cases(t, "formula-values.jsonl", 400) {
		m := referenceMove(t, c)
		for _, f := range list {
			allowed := map[string]float64{"my_power": 1.0 / 16}[f.Name]
			if want, ok := c.Features[f.Name]; !ok || len(list) != 9 || testenv.Beyond(f.Value(m)-want, allowed) {
				t.Errorf("line %d: %s is %v, want %v", n+1, f.Name, f.Value(m), want)
			}
		}
	}
}

func TestMistakesInFormulas(t *testing.T) {
	const slow = "a = sum(pow(y * x, 0.5))\nb = sum(pow(y + heights * 7, 0.7))\nc = sum(pow(y * 9 + x, 0.6))"
	for text, want := range map[string]string{
		"# mine\n\n  a = 1 + hight":             `line 3, column 11: unknown name "hight"`,
		"a = heighs":                            `did you mean "heights"`,
		"a = _well":                             "unknown name",
		"a = filled":                            "line 1, column 5: a is a grid, where a number is needed",
		"a = b + 1\nb = 2 * a":                  "line 2, column 9: there is a cycle",
		"a = 1\na = 2":                          "line 2, column 1: a is defined twice: first on line 1",
		"a = pow(aggregate_height, 6)":          "column 5: this would overflow",
		"a = 1e6 * holes":                       "would overflow",
		"a = holes ** 2":                        "column 11: there is no **: write pow(a, b)",
		"a = sum(hole and filled)":              "column 14: there is no and: write &",
		"a = sum(~hole)":                        "column 9: there is no ~: write !",
		"a = holes // 2":                        "there is no //",
		"a = 1 < holes < 5":                     "do not chain",
		"a = holes / lines":                     "only by a constant",
		"a = sum(hole & heights)":               "0 or 1",
		"a = sum(diff(heights) + heights)":      "9 columns and the other 10",
		"a = heights[10]":                       "-10 to 9",
		"a = pow(holes - 1, 0.5)":               "not defined",
		"a = 0x10":                              "decimal",
		"a = 1 − 2":                             "column 7",
		"a = sum(":                              "line 1, column 9",
		"a":                                     "name = expression",
		"a b = 1":                               "no name",
		"filled = 1":                            "word of the language",
		"sum = 1":                               "word of the language",
		"a = sum(clear_rows(filled, hole))":     "an array by row of 0 and 1 as its second argument, and is given a grid",
		"a = sum(clear_rows(filled, y))":        "of 0 and 1",
		"a = sum(clear_rows(heights, full))":    "is given an array by column",
		"a = clear_rows":                        "is a function",
		"a = held_x":                            `did you mean "held_`,
		"combo = _a\n_a = combo":                "there is a cycle",
		"_a = 1":                                "no feature",
		"a = holes / 100000":                    "finest",
		"a = " + strings.Repeat("1+", 999):      "limit of 1000",
		"a = " + strings.Repeat("!", 200) + "1": "limit of 100",
		slow:                                    "limit of 5000 steps",
	} {
		if _, err := features.ParseFormulas(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v, want %s", text, err, want)
		}
	}
}

func TestFormulasReplaceBuiltInsAndMayBeMoveFeatures(t *testing.T) {
	text := `
holes = 010 * range
range = height_range
kept = sum(piece)
_h = lines
uses = 0 * _h
root = sum(pow(y * filled, 0.5))`
	formulas := testenv.Must(features.ParseFormulas(text))(t)
	m := referenceMove(t, testenv.Case{
		Height: 9, Board: []string{"###...####"}, Piece: "T", Shape: []string{".#.", "###"}, X: 4,
	})
	got := ""
	for _, f := range testenv.Must(formulas.Features())(t) {
		got += fmt.Sprintln(f.Name, f.Value(m), f.OfMove())
	}
	if got != "holes 10 false\nkept 1 true\nrange 1 false\nroot 0 false\nuses 0 true\n" {
		t.Error(got)
	}
	if replaced := formulas.Replaced(); !slices.Equal(replaced, []string{"holes"}) {
		t.Errorf("they replace %v", replaced)
	}
}

func TestLongChainsAndSumsAreNotNested(t *testing.T) {
	chain := []string{"f0 = holes"}
	for i := 1; i < 200; i++ {
		chain = append(chain, fmt.Sprintf("f%d = f%d + 1", i, i-1))
	}
	backwards := slices.Clone(chain)
	slices.Reverse(backwards)
	m := referenceMove(t, testenv.Case{Height: 9, Board: []string{}, Piece: "T", Shape: []string{"###", ".#."}, X: 4})
	for text, want := range map[string]float64{
		strings.Join(chain, "\n"):                      2 + 199,
		strings.Join(backwards, "\n"):                  2 + 199,
		"f199 = holes" + strings.Repeat("+holes", 159): 2 * 160,
	} {
		list := testenv.Must(testenv.Must(features.ParseFormulas(text))(t).Features())(t)
		last := list[slices.Index(features.Names(list), "f199")]
		if got := last.Value(m); got != want {
			t.Errorf("%.30q gives %v, want %v", text, got, want)
		}
	}
}

func FuzzFormulas(f *testing.F) {
	f.Add("_s = diff(heights)[1:4]\na = max(abs(_s)) / 3 + pow(holes, 1.5) - sum(hole * sum_above(filled & (y < 3)))")
	f.Add("a = min(per_row(piece * x) - y) <= 2.5e1 # comment")
	f.Add("combo = min(combo, 4) + attack * held_t\nclear_rows = sum(clear_rows(hole * x - y, per_row(filled) > spin))")
	r := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		f.Add("a = " + oracle.RandomFormula(r))
	}
	f.Fuzz(func(t *testing.T, text string) {
		formulas, err := features.ParseFormulas(text)
		if err != nil {
			return
		}
		r := rand.New(rand.NewPCG(2, 2))
		for _, own := range testenv.Must(formulas.Features())(t) {
			c := own.Formula()
			if strings.ContainsAny(c.Text, "\\\n\r\"`'{") {
				t.Errorf("%q is not safe to write into a source file", c.Text)
			}
			m, _ := oracle.RandomMove(r)
			if raw := own.Raw(&m); raw < c.Low || raw > c.High {
				t.Errorf("%q is %d, in the range %d to %d", c.Text, raw, c.Low, c.High)
			}
		}
	})
}
