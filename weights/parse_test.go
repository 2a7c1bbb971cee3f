package weights_test

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"stackwright/features"
	"stackwright/internal/dev/testenv"
	"stackwright/weights"
)

func TestSharedWeightFiles(t *testing.T) {
	var expected map[string]struct {
		Features, Error, Note string
		Weights               weights.Vector
	}
	data := testenv.Must(os.ReadFile(testenv.Shared(t, "weight-files/expected.json")))(t)
	if err := json.Unmarshal(data, &expected); err != nil || len(expected) < 14 {
		t.Fatal(len(expected), err)
	}
	for name, want := range expected {
		unnamed, _ := features.Parse(want.Features)
		found, err := weights.Find(testenv.Shared(t, "weight-files/"+name), unnamed)
		if want.Error != "" {
			if err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), found.Path), want.Error) {
				t.Errorf("%s: %v, want an error with %q", name, err, want.Error)
			}
		} else if err != nil || !maps.Equal(found.Weights, want.Weights) || (want.Note != "") != (len(found.Notes) > 0) {
			t.Errorf("%s: %+v, %v", name, found, err)
		}
	}
}

// forms all say the same.
var forms = []string{
	`{"holes": -1.5, "lines": 2}`,
	"// tuned\n{ holes: -1.5, /* was 3 */ 'Lines Cleared': +2, }",
	`{"name": "x", "fitness": 3, "best": {"weights": {"HOLES": "-1.5", "clears": 2e0}}}`,
	`{"features": ["holes", "lines"], "weights": [-1.5, 2]}`,
	`[{"feature": "holes", "weight": -1.5}, {"feature": "lines", "weight": 2}]`,
	`[["holes", -1.5], ["lines", 2]]`,
	`[{"fitness": 1, "weights": {"holes": 1}}, {"fitness": 9, "weights": {"holes": -1.5, "lines": 2}}]`,
	`{'holes': np.float64(-1.5), 'lines': np.float64(2.0)}`,
	"{“holes”: −1.5, “lines”: 2}",
	"[weights]\nholes = -1.5 # less\nlines = 2\n",
	"name: mine\nweights:\n  holes: -1.5\n  lines: 2\n",
	"const double kHoles = -1.5f;\nstatic final float LINES_WEIGHT = 2.0f;\n",
	"#define W_HOLES -1.5\n#define W_LINES 2\n",
	"self.holes: float = -1.5\nself.lines: float = 2\n",
	"holes=-1.5, lines=2",
	"holes = -1,5\nlines = 2\n",
	"export const weights = {\n  holes: -1.5,\n  lines: 2,\n};\n",
	"WEIGHTS = dict(holes=-1.5, lines=2)",
	"holes -1.5\nlines cleared   2\n",
	"holes -1,5\nlines 2\n",
	"feature,weight\nholes,-1.5\nlines,2\n",
	"holes,\"-1,5\"\nlines,2\n",
	"sep=;\nExported: 2026-01-02;\n;\n\"Feature\";\"Weight\";Note\nHoles;-1,5;bad\nLines;2;\n;\n",
	"weight,feature\n-1.5,holes\n2,lines\n",
	",holes,,-1.5\n,lines,,2\n",
	"Feature\tWeight\nholes\t-1.5\nlines\t2\n",
	"| feature | weight |\n|---|---|\n| holes | -1.5 |\n| lines | 2 |\n",
	"holes,lines\n-1.5,2\n",
	"Run 7\n\ngen;fitness;holes;lines\n1;5;0;0\n2;9,5;-1,5;2\n",
	"0\n-1\n2\n5 -1.5\n13 2\n",
	"[-1.5, 2]", "-1.5 2", "-1.5,2", "-1.5;2", "-1,5\n2,0\n", "-1,5 2,0\n", "[[-1.5 2.]]", "w = np.array([-1.5, 2])", "weights:\n- -1.5\n- 2\n",
}

func TestFormsOfTheSameWeights(t *testing.T) {
	unnamed, _ := features.Parse("holes,lines")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, form := range forms {
		for _, text := range []string{form, "\ufeff" + strings.ReplaceAll(form, "\n", "\r\n"), testenv.Must(utf16.String(form))(t)} {
			p, _, err := weights.Parse([]byte(text), unnamed)
			if err != nil || !maps.Equal(p.Weights, weights.Vector{"holes": -1.5, "lines": 2}) {
				t.Errorf("%q gives %+v, %v", form, p, err)
				break
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "no weights",
		"\x00\x00\x01\x02":                      "not a text file",
		`{"holes": 0, "lines": 0}`:              "zero",
		`{"holes": 1e999}`:                      "holes is +Inf",
		`{"holes": null}`:                       "holes",
		`{"holes": -1, "bumpyness": "-1x"}`:     "bumpiness",
		`{"holes": -1, "holes": -1}`:            "twice",
		`{"height": -1}`:                        "aggregate_height or max_height",
		`{"holes": -1`:                          "closed",
		`{"holes": -1} {"holes": -2}`:           "more after the end",
		`{"format": 4, "weights": {}}`:          "format 4",
		`[[1, 2], [3, 4]]`:                      "several",
		`{"names": ["holes"], "w": [1, 2]}`:     "2 weights, but 1 names",
		"holes = -1,500\n":                      "ambiguous",
		"holes;-1,5\nlines;1.000\n":             "ambiguous",
		"holes,-1,5\nlines,2,5\n":               "more than one number",
		"holes,-1\nlines,\n":                    "lines",
		"holes,-1\nlines,#N/A\n":                "lines",
		"hoels,-1\nlines,2\n":                   `"holes"`,
		"holes,lines\n-1,2\n-2,3\n":             "no fitness",
		"holes = -1\nlines = 2 * x\n":           "lines",
		"0\n-1\n2\n5 -1\n":                      "promises 2",
		"0\n-1\n1\n99 -1\n":                     "99",
		"1\n-1\n1\n5 -1\n":                      "reward",
		weights.HistoryHeader + ",holes\n1,2,3": "best.json",
		`{"weights": {"holes": -1}, "high_weights": {"holes": -1}}`:                        "switch_height",
		`{"heightWeight": -1, "linesWeight": 1, "holesWeight": -1, "bumpinessWeight": -1}`: "ambiguous",
		strings.Repeat("a=1\n", 1e6):                                                       "statements",
		strings.Repeat("holes,", 1e6):                                                      "columns",
		strings.Repeat("[", 100_000):                                                       "nested",
		strings.Repeat(" ", 16<<20+1):                                                      "16 MB",
	} {
		if p, _, err := weights.Parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %+v, %v; want an error with %q", text, p, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, form := range forms {
		f.Add([]byte(form))
	}
	unnamed, _ := features.Parse("holes,lines")
	f.Fuzz(func(t *testing.T, data []byte) {
		p, _, err := weights.Parse(data, unnamed)
		if err != nil {
			return
		}
		again, _, err := weights.Parse(testenv.Must(p.Export(weights.JSON))(t), nil)
		if err != nil || !maps.Equal(again.Weights, p.Weights) {
			t.Errorf("%+v reads back as %+v, %v", p, again, err)
		}
	})
}
