package convert_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"strings"
	"testing"

	"stackwright/internal/convert"
	"stackwright/weights"
)

// wanted is what every file here holds, among other things.
var wanted = weights.Vector{"holes": -1.5, "lines": 2}

// sources are files in languages whose comments, strings and blocks differ.
var sources = []struct{ name, text string }{
	{"a.rs", "/// holes = 9\nfn f<'a>(x: &'a str) -> char { '(' }\nconst W: W = W { holes: -1.5, lines: 2.0 };"},
	{"a.py", "'''holes = 9 ('''\nHOLES = -1.5\nLINES = 2\ndef holes(b):\n    holes = 0\n    return b[len(b) // 2]\n"},
	{"a.py", "def rate(b):\n    return (-1.5 * b.holes()\n            + f['lines'] * 2)\n"},
	{"a.py", "class Bot:\n    def __init__(self, holes=-1.5, lines=2):\n        self.n = 0\n"},
	{"a.js", "(function () {\n  const re = /[({]/;\n  var w = {holes: -1.5, lines: 2};\n})();"},
	{"a.go", "func f() float64 {\n\tn := 0\n\treturn 2*float64(b.Lines()) +\n\t\t-1.5*float64(holes)\n}"},
	{"a.lua", "-- holes = 9\nlocal w = {holes = -1.5, lines = 2} --[[ lines = 9 ]]"},
	{"a.rb", "=begin\nholes = 9\n=end\nW = { holes: -1.5, :lines => 2 }"},
	{"a.c", "#if 0\n#define HOLES 9\n#endif\n#define HOLES -1.5\n#define LINES 2\n"},
	{"a.cpp", "void f() { w[HOLES] = -1.5; w[LINES] = 2; }"},
	{"a.java", "class A { float holes = -15e-1f, lines = 2f; int f() { int lines = 0; return lines; } }"},
	{"a.hs", "w = W { holes = (-1.5), lines = 2 } -- holes = 9"},
	{"a.html", "<p>It's odd</p>\n<script>\nvar w = {holes: -1.5, lines: 2};\n</script>"},
	{"a.log", "Generation 3: holes=-1.5 lines=2\n"},
	{"a.py", "HEIGHT = 20\nW = dict(holes=-1.5, lines=2)\n"},
	{"a.csv", "holes,lines,Fitness (rows)\n1,1,5\n-1.5,2,9\n"},
	{"a.ini", "; holes = 9\n[bot]\nholes = -1.5\nlines = 2\n"},
	{"a.toml", "stats.lines = 300\nweights.holes = -1.5\nweights.lines = 2\n"},
	{"a.toml", "[[t]]\nscore = 1\n[t.w]\nholes = 1\n[[t]]\nscore = 2\n[t.w]\nholes = -1.5\nlines = 2\n"},
	{"a.yaml", "x: &x 3\ny: *x\nweights:\n  holes: -1.5\n  lines: 2\n"},
	{"a.md", "# Weights\n\nThey are:\n\n- holes: -1.5\n- lines: 2\n"},
	{"a.csv", "holes,lines,fitness\n1,1,NaN\n-1.5,2,-3\n2,2,\n3,3,-4\n"},
}

func TestLanguages(t *testing.T) {
	for _, c := range sources {
		got, err := convert.Import([]byte(c.text), convert.Options{Path: c.name})
		if err != nil || !maps.Equal(got.Weights, wanted) {
			t.Errorf("%s: %q gives %+v, %v", c.name, c.text, got.Policy, err)
		}
	}
}

func TestPick(t *testing.T) {
	const styles = "seed = 1\n[a]\nholes = -9\n[b]\nholes = -1.5\nlines = 2\n"
	for _, c := range []struct{ name, text, pick, features string }{
		{"a.toml", styles, "b", ""},
		{"a.toml", styles, "2", ""},
		{"a.toml", styles, "4-6", ""},
		{"a.csv", "holes,lines,fitness\n1,1,9\n-1.5,2,3\n", "3-3", ""},
		{"a.csv", "gen,genes\n1,\"[-1.5, 2]\"\n", "2-2", "_,holes,lines"},
		{"a.json", "{\"a\": [[[ \x96 7,\n\"holes\": -1.5,\n\"lines\": 2}},\n", "2-3", ""},
		{"a.yaml", "a: &a\n  holes: -1.5\n  lines: 2\nb:\n  <<: *a\n", "2-3", ""},
		{"a.py", "holes = 9\n# holes = -1.5\n# lines = 2\n", "2-3", ""},
		{"a.py", "w = -np.array([-1.5, 2])", "1", "holes,lines"},
		{"a.c", "s = 7;\ns = w1 - 1.5 * f(b);  // was 9\ns += g(b) * 2;", "2-3", "holes,lines"},
		{"a.txt", "7 7 7\n-1,5\n2,0\n", "2-3", "holes,lines"},
		{"a.r", "holes <- -1.5\nlines <- 2\n", "1-2", "holes,lines"},
		{"a.cpp", "float holes = -1.5;\nfloat lines{2};\n", "1-2", "holes,lines"},
		{"a.lisp", "(list :holes -1.5\n :lines 2) ; 9", "1-2", "holes,lines"},
		{"a.java", strings.Repeat("{", 2<<20) + "\nHOLES = -1.5; LINES = 2;", "2-2", ""},
	} {
		got, err := convert.ImportFile(convert.ImportRequest{Path: saved(t, c.name, c.text), Pick: c.pick, Features: c.features})
		if err != nil || !maps.Equal(got.Weights, wanted) {
			t.Errorf("--pick %s of %.80q gives %+v, %v", c.pick, c.text, got.Policy, err)
		}
	}
	for pick, want := range map[string]string{
		"":    "2. b (lines 5-6): holes -1.5, lines 2",
		"c":   `no set is named "c"`,
		"5":   "no set 5; a single line is written as a range",
		"0":   "no set 0",
		"5-7": "has lines 1-6",
		"2-2": "no numbers",
	} {
		_, err := convert.Import([]byte(styles), convert.Options{Path: "a.toml", Pick: pick})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--pick %q gives %v, want an error with %q", pick, err, want)
		}
	}
}

func TestCodeThatComputesItsWeightsIsRefused(t *testing.T) {
	for _, text := range []string{
		"s = -(2 * holes + lines * 3)", "s = -2 * (holes + lines)", "s -= 2 * holes + lines", "s = 2 * holes ** 2 + lines",
		"s = 2 * holes + lines / 4", "s = 2 * holes * k + lines", "holes, lines = 4, 2", "w = {'holes': 1, 'lines': -abs(2)}",
		"w = -W(holes=1, lines=2)", "w = [1, 2] if x else [2, 1]", "holes = 1\nif x:\n    holes = 2\n",
		"w = {**base, 'holes': -4}", "best = dict(lines=300, holes=12)\nweights = dict(lines=1, holes=-2)",
		"MAX_HEIGHT = 20\nbot = make(1.5, 2)",
		"w = dict(holes=1, lines=2 if x else 3)", "w = np.array([1, 2]) / 3", "w = [x * 2 for x in [1, 2]]",
	} {
		got, err := convert.Import([]byte(text), convert.Options{Path: "a.py", Features: []string{"holes", "lines"}})
		if err == nil {
			t.Errorf("%q gives %v", text, got.Weights)
		}
	}
}

func TestAWeightInBracesIsNotLeftOut(t *testing.T) {
	got, err := convert.Import([]byte("float holes = -1.5;\nfloat lines{2};\n"), convert.Options{Path: "a.cpp"})
	if err == nil || !strings.Contains(err.Error(), "the weight of lines") {
		t.Error(got.Policy, err)
	}
}

func TestARenameMustApply(t *testing.T) {
	for _, renames := range [][]string{{"holes"}, {"holes="}, {"=holes"}, {"holes=burial", "HOLES=lines"}} {
		got, err := convert.Import([]byte(`{"holes": -1.5}`), convert.Options{Renames: renames})
		if err == nil || !strings.Contains(err.Error(), "old=new") {
			t.Errorf("%q gives %+v, %v", renames, got.Policy, err)
		}
	}
}

func TestNegateTakesKeysAndFeatures(t *testing.T) {
	path := saved(t, "w.json", `{"gaps": 4, "W_BUMP": 1, "max_height": 3, "lines": 2}`)
	request := convert.ImportRequest{Path: path, Renames: []string{"gaps=holes"}, Negate: []string{"gaps", "bumpiness"}}
	got, err := convert.ImportFile(request)
	if err != nil || !maps.Equal(got.Weights, weights.Vector{"holes": -4, "bumpiness": -1, "max_height": 3, "lines": 2}) {
		t.Error(got.Policy, err)
	}
	request.Negate = []string{"burial"}
	if _, err := convert.ImportFile(request); err == nil || !strings.Contains(err.Error(), "burial") {
		t.Error(err)
	}
}

// numPyFile returns an .npy file with the parts of its header, and its numbers.
func numPyFile(kind, fortran, shape string, numbers any) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", kind, fortran, shape)
	file := bytes.NewBufferString(fmt.Sprintf("\x93NUMPY\x01\x00v\x00%-117s\n", header))
	_ = binary.Write(file, binary.LittleEndian, numbers) // to memory
	return file.Bytes()
}

func TestNumPyFiles(t *testing.T) {
	o := convert.Options{Features: []string{"holes", "lines"}, Pick: "1"}
	for want, file := range map[float64][]byte{
		-1.1: numPyFile("<f4", "False", "(2,)", []float32{-1.1, 2}),
		-2:   numPyFile("<i8", "False", "(2, 1)", []int64{-2, 2}),
		-3:   numPyFile("<f8", "False", "(2, 2)", []float64{-3, 2, 7, 7}),
		-4:   numPyFile("<f8", "True", "(3, 2)", []float64{-4, 7, 7, 2, 7, 7}),
	} {
		got, err := convert.Import(file, o)
		if err != nil || !maps.Equal(got.Weights, weights.Vector{"holes": want, "lines": 2}) {
			t.Errorf("%q gives %+v, %v", file, got.Policy, err)
		}
	}
	for _, file := range [][]byte{
		numPyFile("<f8", "False", "(3,)", []float64{1, 2}),
		numPyFile("<f8", "False", "(99999999999, 2)", []float64{1, 2}),
		numPyFile("<f8", "False", "(1, 1, 2)", []float64{1, 2}),
		numPyFile("<f8", "False", "(2,)", []byte{1, 2, 3}),
		numPyFile("|O", "False", "(2,)", []float64{1, 2}),
		[]byte("\x93NUMPY\x02\x00\xff\xff\xff\xff{'descr': '<f8'"),
	} {
		if got, err := convert.Import(file, o); err == nil || !strings.Contains(err.Error(), ".npy") {
			t.Errorf("%q gives %+v, %v", file, got.Policy, err)
		}
	}
}
