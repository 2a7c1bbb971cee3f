package convert_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stackwright/features"
	"stackwright/internal/convert"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// saved writes a file in a new folder, and returns its path.
func saved(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestImportFileMakesTheChangesThatAreAskedFor(t *testing.T) {
	got := testenv.Must(convert.ImportFile(convert.ImportRequest{
		Path:     saved(t, "bot.py", "W = {'gaps': 4, 'tall': 0.5, 'combo': 9}"),
		Renames:  []string{"gaps=holes", "tall=tallest"},
		Skip:     []string{"combo"},
		Formulas: features.Formulas{"tallest": "max(heights)"},
		Negate:   []string{convert.NegateAll},
		Beam:     new(weights.BeamAll),
		Timing:   weights.Before,
	}))(t)
	if !maps.Equal(got.Weights, weights.Vector{"holes": -4, "tallest": -0.5}) || got.Keys["holes"] != "gaps" {
		t.Errorf("the weights are %v, from the keys %v", got.Weights, got.Keys)
	}
	if got.Name != "bot" || got.Origin != "imported from bot.py" {
		t.Errorf("the name is %q, and the origin %q", got.Name, got.Origin)
	}
	if got.Beam != weights.BeamAll || got.Timing != weights.Before {
		t.Errorf("the beam is %v, and the timing %q", got.Beam, got.Timing)
	}
}

func TestImportFileKeepsAScoreOnlyWhileItIsTrue(t *testing.T) {
	const members = `"format": 1, "weights": {"holes": -4, "lines": 1}, "score": {"mean": 7}, "origin": "me"`
	for name, c := range map[string]struct {
		text    string
		request convert.ImportRequest
		kept    bool
	}{
		"as it is":         {text: members, kept: true},
		"edited by hand":   {text: members + `, "comment": "mine"`, kept: true},
		"the same timing":  {text: members, request: convert.ImportRequest{Timing: weights.After}, kept: true},
		"another timing":   {text: members, request: convert.ImportRequest{Timing: weights.Before}},
		"negated":          {text: members, request: convert.ImportRequest{Negate: []string{"holes"}}},
		"without a weight": {text: members, request: convert.ImportRequest{Skip: []string{"lines"}}},
	} {
		c.request.Path = saved(t, "w.json", "{"+c.text+"}")
		got := testenv.Must(convert.ImportFile(c.request))(t)
		if (got.Score != nil) != c.kept || (got.Origin == "me") != c.kept {
			t.Errorf("%s: the score is %v, and the origin %q", name, got.Score, got.Origin)
		}
	}
}

func TestCheckSignsFindsPenaltiesThatArePositive(t *testing.T) {
	for sign, want := range map[float64]bool{-1: false, 1: true} {
		p := &weights.Policy{Weights: weights.Vector{"holes": 4 * sign, "aggregate_height": sign, "bumpiness": sign}}
		if check := testenv.Must(convert.CheckSigns(t.Context(), convert.Imported{Policy: p}, 1))(t); check.OtherIsFarBetter() != want {
			t.Errorf("%v scores %v, and negated %v", p.Weights, check.AsRead.Mean, check.Other.Mean)
		}
	}
}

func TestADamagedFileOfOursIsOnlyImported(t *testing.T) {
	for text, cause := range map[string]string{
		`{"format": 1, "weights": {"Pits": -4}}`:                  `write the feature "Pits" as "holes"`,
		`{"format": 1, "weights": {"holes": "-4"}}`:               "want a finite number",
		`{"weights": {"holes": -4}, "format": 1, "comment": "x"}`: `unknown key "comment"`,
		`{"format": 1, "weights": {"holes": -4,}}`:                "line 1 is not JSON",
		"// mine\n{format: 1, weights: {holes: -4}}":              "line 1 is not JSON",
		`{"format": 1, "my_weights": {"holes": -4}}`:              `unknown key "my_weights"`,
	} {
		_, err := convert.Find(saved(t, "w.json", text), convert.Options{})
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "evolve import") {
			t.Errorf("%s gives %v, want an error with %q", text, err, cause)
		}
		if got := testenv.Must(convert.Import([]byte(text), convert.Options{}))(t); got.Weights["holes"] != -4 {
			t.Errorf("%s is imported as %v", text, got.Weights)
		}
	}

	// No command can mend a file that is cut short, so none is advised.
	_, err := read([]byte(`{"format": 1, "weights": {"holes": -4, "lin`))
	if err == nil || err.Error() != "the file is cut short" {
		t.Error(err)
	}
	// A format deeper in a file, or one that is no number, is another program's.
	for _, text := range []string{`{"log": {"format": 1}, "holes": -4}`, `{"format": "v2", "holes": -4}`} {
		if p := testenv.Must(read([]byte(text)))(t); p.Weights["holes"] != -4 {
			t.Errorf("%s gives %v", text, p.Weights)
		}
	}
}

// In Windows-1252, \x96 is an en dash and \xe9 an accented e.
func TestASignThatDoesNotDecodeIsRefused(t *testing.T) {
	unnamed := convert.Options{Features: []string{"holes", "lines"}}
	for _, form := range append([]string{`{"format": 1, "weights": {"holes": -1.5}}`, "holes -1.5", "holes-1.5"}, forms...) {
		for _, dash := range []string{"\x96", "\x96 ", "\x97"} {
			text := strings.NewReplacer("-1", dash+"1", "−1", dash+"1").Replace(form)
			got, err := convert.Read([]byte(text), unnamed)
			if err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
				t.Errorf("%q gives %+v, %v", text, got.Policy, err)
			}
			if got, err := convert.Read([]byte("\ufeff"+text), unnamed); err == nil {
				t.Errorf("after a byte order mark, %q gives %+v", text, got.Policy)
			}
		}
	}
	_, _, err := convert.ReadFormulas(saved(t, "mine.txt", "low = \x96max(heights)\n"))
	if err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
		t.Error(err)
	}
}

func TestAccentsThatDoNotDecodeDoNoHarm(t *testing.T) {
	for _, text := range []string{
		"# r\xe9gl\xe9 \x96 2 fois\nholes = -4 # p\xe9nalit\xe9\n",
		"/* \xe9t\xe9 */ {holes: -4}",
		"R\xe9sum\xe9 2\nfeature;weight;note\nholes;-4;p\xe9nalit\xe9\n",
		"{\"format\": 1, \"name\": \"caf\xe9\", \"weights\": {\"holes\": -4}}",
	} {
		if p := testenv.Must(read([]byte(text)))(t); !maps.Equal(p.Weights, weights.Vector{"holes": -4}) {
			t.Errorf("%q gives %v", text, p.Weights)
		}
	}
	formulas, _, err := convert.ReadFormulas(saved(t, "mine.txt", "# \xe9t\xe9\ntall = max(heights) # \xe9lev\xe9\n"))
	if err != nil || formulas["tall"] != "max(heights)" {
		t.Error(formulas, err)
	}
}

func TestFeatureNames(t *testing.T) {
	got := testenv.Must(convert.FeatureNames("holes,_,mine,_,lines,-lines", features.Formulas{"mine": "holes"}))(t)
	if want := []string{"holes", "_", "mine", "_"}; !slices.Equal(got, want) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestSampleFormulas(t *testing.T) {
	sample := testenv.Must(convert.SampleFormulas(features.Formulas{"half": "max(heights) / 2"}))(t)
	want := []convert.FormulaValue{{Name: "half", Value: 3.5, Least: 0, Most: 12}}
	if !slices.Equal(sample.Values, want) {
		t.Errorf("%+v, want %+v", sample.Values, want)
	}
}
