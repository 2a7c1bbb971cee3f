//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestAWeightThatRoundingLosesIsRefusedByName(t *testing.T) {
	t.Parallel()
	const fine = `"formulas": {"fine": "0.9999*bumpiness"}`
	for _, c := range []struct{ members, want string }{
		{`"weights": {"holes": -100000, "landing_height": -1}`, "landing_height (-1 plays as 0)"},
		{`"weights": {"holes": -8, "fine": -1}, ` + fine, "fine (-1 plays as 0, since it is weighed in steps of 1/10000)"},
		{`"weights": {"holes": -1, "fine": -1}, ` + fine, "fine (-1 plays as -1.22"},
		{`"weights": {"holes": -1}, "switch_height": 3, "high_weights": {"holes": -1, "lines": 1e-6}`, "in high_weights"},
	} {
		s := newShell(t)
		s.write("w.json", `{"format": 3, `+c.members+`}`)
		for _, command := range []string{
			"play --weights", "play eval --weights", "play compare lee", "play ablate --weights", "play prove --weights",
			"play bake --weights", "play bake --library --weights", "play explain --weights", "play watch --weights",
			"evolve --out run --from", "evolve critic --out run --from",
		} {
			s.fails(command+" w.json", c.want, "Set such a weight to 0")
		}
		s.ok("evolve export --weights w.json -o w.toml")
		s.ok("evolve import w.toml -o back.json", "cannot be played", c.want)
		s.ok("mkdir weights && mv back.json weights && play weights", "back ")
	}
}

func TestWeightsThatEvolveTunedPlayAsRounded(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	// The largest weight becomes 2^14, so that of lines becomes 0.16, and that of bumpiness -1.4.
	const members = `"weights": {"holes": -16384, "landing_height": -4000, "lines": 0.16, "bumpiness": -1.4}`
	s.write("w.json", `{"format": 1, "origin": "evolve: ga", `+members+`}`)
	s.write("want.json", `{"holes": -16384, "landing_height": -4000, "bumpiness": -1}`)
	mean := func(file string) any {
		return s.json("play eval --games 200 --json --weights " + file + tinyGame + "2>/dev/null")["mean"]
	}
	want := mean("want.json")

	s.ok("evolve export --weights w.json -o a.toml && cat a.toml", "lines (0.16 plays as 0)", "lines = 0.0", "bumpiness = -1.0")
	s.ok("evolve export --weights w.json -o b.json && cat b.json", `"lines": 0,`)
	s.ok("evolve import w.json --negate -o negated.json && evolve import negated.json --negate -o c.json")
	s.ok("evolve import w.json --skip lines -o d.json")
	for _, file := range []string{"w.json", "a.toml", "b.json", "c.json", "d.json"} {
		if got := mean(file); got != want {
			t.Errorf("%s clears %v lines, want %v", file, got, want)
		}
	}
	s.ok("play ablate --games 20 --weights w.json" + tinyGame)
	s.ok(tinyRun + " --features standard --generations 1 --from w.json --out from")

	// A settings file holds its start without an origin.
	s.write("start.toml", "[start.weights]\nholes = -100000\nlanding_height = -1\n")
	s.ok(tinyRun + " --features dt --generations 1 --config start.toml --out run")
	s.ok("evolve resume run --generations 2" + smallTest)
}

func TestATuningRefusesAWeightThatCannotCount(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("fine.txt", "fine = 0.9999*bumpiness\n")
	s.write("coarse.txt", "coarse = 0.9*bumpiness\n")
	const run = "evolve --objective survival --height 6 --population 4 --generations 1 --out run --features classic"
	for flags, name := range map[string]string{
		" --formulas fine.txt":                     "fine",
		" --formulas fine.txt --fix holes=-1":      "fine",
		" --fix holes=-100000 --fix lines=1":       "lines",
		" --fix holes=-1 --range lines=0:0.000001": "lines",
	} {
		s.fails(run+flags, "in which "+name+" cannot get a useful weight")
	}
	out := s.ok(run + " --formulas coarse.txt --fix holes=-1000 --fix lines=1 --fix bumpiness=0")
	if strings.Contains(out, "16-bit") {
		t.Error(out)
	}
}
