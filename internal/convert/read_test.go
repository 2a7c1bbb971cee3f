package convert_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"stackwright/features"
	"stackwright/internal/convert"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// parse imports a file. unnamed names its numbers, if they have no names.
func parse(data []byte, unnamed []*features.Feature) (*weights.Policy, []string, error) {
	got, err := convert.Import(data, convert.Options{Features: features.Names(unnamed)})
	return got.Policy, got.Notes, err
}

// read reads a file as every command but evolve import does.
func read(data []byte) (*weights.Policy, error) {
	got, err := convert.Read(data, convert.Options{})
	return got.Policy, err
}

// sharedCase is an entry of an expected.json.
type sharedCase struct {
	Features, Note     string
	Error              any // a word, or several
	Flags, Says, Never []string
	Weights            weights.Vector
	Measure            weights.Timing
	MayRefuse          bool `json:"may_refuse"`
}

// outcome imports a shared file, and returns all that a user would be told.
func (c sharedCase) outcome(t *testing.T, path string) (got convert.Imported, said string, err error) {
	request := convert.ImportRequest{Path: path, Features: c.Features}
	for pair := range slices.Chunk(c.Flags, 2) {
		switch pair[0] {
		case "--pick":
			request.Pick = pair[1]
		case "--features":
			request.Features = pair[1]
		case "--formulas":
			request.Formulas, _, _ = convert.ReadFormulas(pair[1])
		default:
			t.Fatal("unknown flag", pair[0])
		}
	}
	got, err = convert.ImportFile(request)
	if err != nil {
		return got, err.Error(), err
	}
	said = strings.Join(got.Notes, "\n")
	if check := testenv.Must(convert.CheckSigns(t.Context(), got, 1))(t); check.OtherIsFarBetter() {
		request.Negate = check.Negate
		said += request.Command()
	}
	return got, said, nil
}

func TestSharedFiles(t *testing.T) {
	for folder, files := range map[string]int{"weight-files": 14, "imports": 21, "imports-2": 21} {
		t.Run(folder, func(t *testing.T) {
			t.Chdir(filepath.Dir(testenv.Shared(t, folder+"/expected.json")))
			var expected map[string]sharedCase
			err := json.Unmarshal(testenv.Must(os.ReadFile("expected.json"))(t), &expected)
			if err != nil || len(expected) < files {
				t.Fatal(len(expected), err)
			}
			for name, want := range expected {
				got, said, err := want.outcome(t, name)
				if want.Error != nil {
					want.Says = strings.Fields(strings.Trim(fmt.Sprint(want.Error), "[]"))
				}
				holds := func(word string) bool { return strings.Contains(strings.ToLower(said), word) }
				lacks := func(word string) bool { return !holds(word) }
				switch {
				case slices.ContainsFunc(want.Never, holds) || slices.ContainsFunc(want.Says, lacks),
					want.Note != "" && got.Notes == nil,
					err != nil && want.Error == nil && !want.MayRefuse,
					err == nil && !maps.Equal(got.Weights, want.Weights),
					err == nil && folder == "imports" && got.Timing != want.Measure:
					t.Errorf("%s: %+v, %s", name, got.Policy, said)
				}
			}
		})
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
	"sep=,\n-1.5,2\n", "sep=;\n-1,5\n2,0\n", "\"sep=;\"\nholes;lines\n-1,5;2\n", "sep=|\nholes|-1,5\nlines|2\n",
	"weight,feature\n-1.5,holes\n2,lines\n",
	",holes,,-1.5\n,lines,,2\n",
	"Feature\tWeight\nholes\t-1.5\nlines\t2\n",
	"| feature | weight |\n|---|---|\n| holes | -1.5 |\n| lines | 2 |\n",
	"holes,lines\n-1.5,2\n",
	"Run 7\n\ngen;fitness;holes;lines\n1;5;0;0\n2;9,5;-1,5;2\n",
	"0\n-1\n2\n5 -1.5\n13 2\n",
	"[-1.5, 2]", "-1.5 2", "-1.5,2", "-1.5;2", "-1,5\n2,0\n", "-1,5 2,0\n", "[[-1.5 2.]]", "w = np.array([-1.5, 2])", "weights:\n- -1.5\n- 2\n",
	`{"format": 1, "weights": {"Holes": -1.5, "lines": "2"}, "comment": "mine"}`,
	`{"lines": 300, "weights": {"holes": -1.5, "lines": 2}, "sigma": {"holes": 1, "lines": 1}}`,
	"{\"score\": 1, \"w\": [0, 1]}\n{\"score\": 4, \"w\": [-1.5, 2]}\n",
	"class Bot:\n    holes = -1.5\n    lines = 2\n\n    def move(self):\n        return best(self)\n",
	"public class W {\n  static final double HOLES = -1.5d;\n  static final double LINES = (double) 2;\n}\n",
	"const (\n\tholes = -1.5\n\tlines float64 = 2\n)\n",
	"let w = Weights { holes: -1.5_f32, lines: 2 as f32 };",
	"std::map<std::string, double> w = {{\"holes\", -1.5}, {\"lines\", 2}};",
	"w['holes'] = -1.5\nw[\"lines\"] = 2\n",
	"m.put(\"holes\", -1.5);\nm.put(\"lines\", 2.0);\n",
	"module.exports = {holes: -1.5, lines: 2}",
	"[weights]\nholes: -1,5\nlines: 2\n",
	"- name: holes\n  weight: -1.5\n- name: lines\n  weight: 2\n",
	"---\nweights: {holes: -1.5, lines: 2}\n",
	"1,holes,-1.5\n2,lines,2\n", "feature,mean,std\nholes,-1.5,3\nlines,2,4\n",
	"double[] w = new double[]{-1.5, 2};", "let w: [f64; 2] = [-1.5, 2.0];", "float w[2] = {-1.5f, 2};", "w = vec![-1.5, 2.0]",
	"array([-1.5,  2. ], dtype=float32)", "w1,w2\n-1.5,2\n", "#define HOLES (-1.5)\n#define LINES (2)\n", "holes = (-1.5)\nlines = (2.0f)\n", "{holes: -1_5e-1, lines: int(2.0)}",
}

func TestFormsOfTheSameWeights(t *testing.T) {
	unnamed, _ := features.Parse("holes,lines")
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, form := range forms {
		for _, text := range []string{form, "\ufeff" + strings.ReplaceAll(form, "\n", "\r\n"), testenv.Must(utf16.String(form))(t)} {
			p, _, err := parse([]byte(text), unnamed)
			if err != nil || !maps.Equal(p.Weights, weights.Vector{"holes": -1.5, "lines": 2}) {
				t.Errorf("%q gives %+v, %v", form, p, err)
				break
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no weights",
		"\x00\x00\x01\x02":                  "not a text file",
		`{"holes": 0, "lines": 0}`:          "zero",
		`{"holes": 1e999}`:                  "holes is +Inf",
		`{"holes": null}`:                   "holes",
		`{"holes": -1, "bumpyness": "-1x"}`: "bumpiness",
		`{"holes": -1, "holes": -1}`:        "twice",
		`{"height": -1}`:                    "aggregate_height or max_height",
		`{"holes": -1`:                      "closed",
		`{"holes": -1} {"holes": -2}`:       "several sets",
		`{"format": 5, "weights": {}}`:      "format 5",
		`[[1, 2], [3, 4]]`:                  "several",
		`{"names": ["holes"], "w": [1, 2]}`: "2 weights, but 1 names",
		"holes = -1,500\n":                  "ambiguous",
		"holes;-1,5\nlines;1.000\n":         "ambiguous",
		"holes,-1,5\nlines,2,5\n":           "more than one number",
		"holes,(1.5)\nlines,2\n":            "not a plain number",
		"holes contact floor\n-1 2\n":       "no space in a heading",
		"w = {'holes': -abs(4)}":            `holes is "-abs(4)"`,
		"holes,lines\n":                     "no weights",
		"holes,-1\nlines,\n":                "lines",
		"holes,-1\nlines,#N/A\n":            "lines",
		"hoels,-1\nlines,2\n":               `"holes"`,
		"holes,lines\n-1,2\n-2,3\n":         "no fitness",
		"holes = -1\nlines = 2 * x\n":       "lines",
		"0\n-1\n2\n5 -1\n":                  "promises 2",
		"0\n-1\n1\n99 -1\n":                 "99",
		"1\n-1\n1\n5 -1\n":                  "reward",
		"generation,pieces,height,best_fitness" + ",holes\n1,2,3":                         "best.json",
		`{"weights": {"holes": -1}, "high_weights": {"holes": -1}}`:                       "switch_height",
		`{"heightWeight": -1, "linesWeight": 1, "holesWeight": 1, "bumpinessWeight": -1}`: "ambiguous",
		strings.Repeat("a=1\n", 1e6):                                                      "1 MB",
		strings.Repeat("holes,", 1e6):                                                     "columns",
		strings.Repeat("1,", 900) + strings.Repeat("1\n", 3000):                           "values",
		strings.Repeat("[", 100_000):                                                      "nested",
		strings.Repeat(" ", 16<<20+1):                                                     "16 MB",
	} {
		if p, _, err := parse([]byte(text), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %+v, %v; want an error with %q", text, p, err, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	for _, form := range forms {
		f.Add([]byte(form), "", "")
	}
	for _, source := range sources {
		f.Add([]byte(source.text), source.name, "")
		f.Add([]byte(source.text), source.name, "1-2")
	}
	f.Add(numPyFile("<f4", "False", "(2,)", []float32{-1, 2}), "a.npy", "1")
	f.Fuzz(func(t *testing.T, data []byte, path, pick string) {
		p, err := convert.Import(data, convert.Options{Path: path, Pick: pick, Features: []string{"holes", "lines"}})
		if err != nil {
			return
		}
		again, err := weights.Decode(testenv.Must(p.Encode())(t))
		if err != nil || !maps.Equal(again.Weights, p.Weights) {
			t.Errorf("%+v reads back as %+v, %v", p, again, err)
		}
	})
}

func TestExpressionsAreRefused(t *testing.T) {
	unnamed, _ := features.Parse("holes,lines")
	for _, value := range []string{
		"-(4)", "-np.float64(4)", "abs(-4)", "4 * -1", "1/4", "8 // 2", "4 - 1", "4-1", "-x", "- -4", "4 if x else 5", "4\n  * 2", "4 *\n 2", "4%", "w[1]",
		"random.uniform(-4, 4)", "float(4) / 2", "[4]", "1 000", "int(4.7)", "(int) 4.7",
	} {
		for _, form := range []string{"holes = %s\nlines = 2\n", "{holes: %s, lines: 2}", "W = dict(lines=2, holes=%s)", "w = [%s, 2]", "holes;%s\nlines;2\n"} {
			if p, _, err := parse(fmt.Appendf(nil, form, value), unnamed); err == nil && (!strings.Contains(form, ";") || !strings.Contains(value, "\n")) {
				t.Errorf("%q gives %v", fmt.Sprintf(form, value), p.Weights)
			}
		}
	}
	for _, text := range []string{
		"w = -np.array([1, 2])", "w = np.array([1, 2]) * -1", "w = np.exp([1, 2])", "w = [1, 2][::-1]", "w = [1, 2].map(x => -x)", "w = uniform(1, 2)",
		"int holes = -010;", "holes: -010\nlines: 2", "holes = 4\nholes *= -1\nlines = 2", "holes -= 4\nlines = 2", "holes, lines = 4, 2", "w = negate({holes: 1, lines: 2})", "w = [1, 2]\n  .map(x => -x)",
	} {
		if p, _, err := parse([]byte(text), unnamed); err == nil {
			t.Errorf("%q gives %v", text, p.Weights)
		}
	}
}

func TestOnlyNearSpellingsAreSuggested(t *testing.T) {
	path := saved(t, "w.json", `{"holes": -1, "luck": 2, "bumpyness": 3, "tspin": 1, "population_size": 30}`)
	_, err := convert.Find(path, convert.Options{})
	const skips = "--skip luck --skip bumpyness --skip tspin\n"
	if err == nil || strings.Count(err.Error(), "did you mean") != 1 || !strings.Contains(err.Error(), skips) {
		t.Error(err)
	}
}
