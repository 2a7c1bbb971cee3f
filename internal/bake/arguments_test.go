package bake_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"stackwright/board"
	"stackwright/internal/bake"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

const wrongTypesInPython = `
rows = [[0] * 10] * 20
for name, value in [("rows", [0] * 200), ("rows", None), ("next", 3), ("bag", 5), ("placements", 5)]:
    try:
        choose(**{"rows": rows, "piece": "T", name: value})
    except ValueError as error:
        assert str(error).startswith(name + " must be"), error
    else:
        raise AssertionError(name)
`

const wrongTypesInJavaScript = `
const rows = Array(20).fill(Array(10).fill(0));
for (const options of [4, [], new Map([["beam", 4]])]) {
  require("node:assert").throws(() => module.exports.choose(rows, "T", "", "", "", options), /options must be/);
}
`

func TestScriptsNameAnArgumentOfTheWrongType(t *testing.T) {
	p := &weights.Policy{Weights: weights.Vector{"holes": -4}}
	for _, c := range []struct {
		lang              bake.Language
		tool, file, calls string
	}{
		{bake.Python, "python3", "bot.py", wrongTypesInPython},
		{bake.JavaScript, "node", "bot.js", wrongTypesInJavaScript},
	} {
		t.Run(c.tool, func(t *testing.T) {
			source := testenv.Must(bake.Library(c.lang, p, board.JudgeRules()))(t)
			path := filepath.Join(t.TempDir(), c.file)
			if err := os.WriteFile(path, append(source, c.calls...), 0o600); err != nil {
				t.Fatal(err)
			}
			if output, err := exec.Command(testenv.Tool(t, c.tool), path).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
}
