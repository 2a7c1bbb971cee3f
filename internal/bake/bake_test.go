package bake_test

import (
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/bake"
	"stackwright/internal/testenv"
	"stackwright/weights"
)

// The tests of the commands run the baked files, and hold their moves equal to ours.

func TestALibraryCarriesANameAsText(t *testing.T) {
	p := &weights.Policy{Name: "{{.Beam}} */\n", Weights: weights.Vector{"holes": -4, "lines": 1}}
	for _, lang := range []bake.Language{bake.Go, bake.Cpp, bake.Python, bake.JavaScript, bake.Module} {
		source := string(testenv.Must(bake.Library(lang, p, board.JudgeRules()))(t))
		firstLine, _, _ := strings.Cut(source, "\n")
		if !strings.Contains(firstLine, `"{{.Beam}} *\x2f\n"`) {
			t.Errorf("%s begins with %s", lang, firstLine)
		}
	}
}

func TestALibraryRefusesAnotherWayToMove(t *testing.T) {
	p := &weights.Policy{Weights: weights.Vector{"holes": -4}}
	if _, err := bake.Library(bake.Cpp, p, board.Rules{Movement: "slide"}); err == nil || !strings.Contains(err.Error(), `"slide"`) {
		t.Error(err)
	}
}

func TestALibraryFromAUsersGameSaysSo(t *testing.T) {
	p := &weights.Policy{Weights: weights.Vector{"holes": -4}, OwnGame: true}
	source := string(testenv.Must(bake.Library(bake.Python, p, board.JudgeRules()))(t))
	if !strings.Contains(source, "It is meant for: your own game") {
		t.Errorf("it begins with %.200s", source)
	}
}

func TestChooseLanguage(t *testing.T) {
	for _, c := range []struct {
		name, path string
		want       bake.Language // "" for a refusal
	}{
		{"", "", bake.Go},
		{"", "bot.PY", bake.Python},
		{"c++", "bot.txt", bake.Cpp},
		{"js", "bot.mjs", bake.Module},
		{"mjs", "bot.js", bake.Module},
		{"mjs", "bot.cjs", ""},
		{"go", "bot.js", ""},
		{"", "bot.java", ""},
		{"rust", "", ""},
	} {
		if got, err := bake.ChooseLanguage(c.name, c.path); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%q and %q give %q, %v", c.name, c.path, got, err)
		}
	}
}
