//go:build unix

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

func TestACostIsMinimizedInItsOwnNumbers(t *testing.T) {
	t.Parallel()
	s, game := newGameShell(t)
	game += ` 'assert type(w["a"]) is int; score = 50 - score'`
	const run = "evolve --params a,b --minimize --range a=-4:9:int --range b=-100:-0.01:log "
	s.ok(run+"--budget 800 --out low"+game, "lower is better")
	s.ok(`cat low/best.json && grep -E '"mean": (49|50)\.' low/best.json`, `"a": 1,`, `"minimize": true`)
	s.ok("cat low/settings.toml", "minimize = true", "a=-4:9:int", "b=-100:-0.01:log")
	s.ok("evolve export --weights low --format python", `"a": 1,`)
	s.ok("evolve export --weights low --format c", "long long a;", "double b;")
	bestFitness := regexp.MustCompile(`(?m)^\d+,\d+,0,([^,]*)`).FindAllStringSubmatch(s.read("low/history.csv"), -1)
	if last := bestFitness[len(bestFitness)-1][1]; !strings.HasPrefix(last, "49.") {
		t.Errorf("history.csv ends with a best of %s", last)
	}
	s.ok(`evolve status low --json | grep -E '"fitness":(49|50)\.'`)
	s.ok(run+"--target 51 --out target"+game, "target")
	s.ok(`grep -E '"mean": (49|50)\.' target/best.json`)

	for _, from := range []string{"low", "low/best.json"} {
		s.ok("rm -rf warm && evolve --generations 1 --out warm --from " + from + game)
		s.ok("cat warm/settings.toml", "minimize = true", ":int")
	}
	s.fails("evolve --from low --fix a=0.5"+game, "a is an integer")
	s.write("far.json", `{"a": 5, "b": -2}`)
	s.ok("play compare far.json low"+game, "low beats far.json", "the difference is -1")
	s.ok("play compare far.json low --minimize=false --json"+game, `"leader":"far.json"`)
}

func TestFailedGamesCanBeRankedLast(t *testing.T) {
	t.Parallel() // it mostly waits
	s, game := newGameShell(t)
	game += ` 'assert w["a"] < 1.5'`
	const run = "evolve --params a,b --budget 400 "
	s.ok(run+"--on-failure worst --workers 1 --out one"+game, "AssertionError", "games failed", "exit status 1")
	s.ok("evolve status one", "games failed", "exit status 1")
	s.ok(`grep -E '"mean": -?0\.' one/best.json`) // from -5 at its start
	s.ok("! grep NaN one/history.csv")

	s.fails(run+"--workers 3 --out stopped"+game, "AssertionError")
	s.ok("evolve resume stopped --on-failure worst" + game)
	s.sameRun("one", "stopped")
	s.fails("evolve resume one --on-failure stop"+game, "would change")
	s.fails(run+"--on-failure worst --range a=2:3 --out all"+game, "games of a generation failed", "AssertionError")
	s.noGameIsLeft()

	// A worker that fails at every game changes nothing.
	n := startServer(s, "", "-js -sd .")
	s.start("exec evolve worker --workers 1" + n.flag() + " -- false")
	coordinator := s.start(run + "--on-failure worst --workers 0 --out shared" + n.flag() + game)
	s.awaitOutput(coordinator, "games in a row that can be played here")
	s.start("exec evolve worker --workers 2" + n.flag() + game)
	s.finish(coordinator, 0, "games failed")
	s.sameRun("one", "shared")
}

func TestScoringInAUsersGame(t *testing.T) {
	t.Parallel()
	s, game := newGameShell(t)
	s.write("w.json", `{"a": 1, "b": -1}`)
	const eval = "play eval --weights w.json "
	if one := s.ok(eval+"--workers 1 --json"+game, `"games":100`); one != s.ok(eval+"--workers 3 --json"+game) {
		t.Error("the score depends on the workers")
	}
	s.ok(eval+"--params b,a --games 1"+game+` 'assert list(w) == ["b", "a"]'`, "1 game")
	s.ok(`play compare lee bcts --games 8 -- sh -c 'while read l; do echo ${#l}; done'`, "bcts beats lee")

	flaky := game + ` 'assert r["seed"] % 8'`
	s.fails(eval+flaky, "AssertionError")
	s.ok(eval+"--games 24 --on-failure worst --per-game games.csv"+flaky+" && cat games.csv", "that failed", ",failed\n")
	s.fails(eval+"--games 2 --on-failure worst -- false", "every game failed")

	for command, want := range map[string]string{
		eval + "--height 10" + game:                    "--height is for our simulator",
		eval + "--params a,c" + game:                   "b",
		"play eval" + game:                             "--weights",
		"play eval --minimize":                         "after --",
		"play compare lee dt10 --estimate" + game:      "--estimate is for our simulator",
		"evolve --minimize":                            "is for your own game",
		"evolve --params a --range a=0:1:log" + game:   "both be positive",
		"evolve --params a --range a=0:1:float" + game: "int or log",
	} {
		s.fails(command, want)
	}
}
