//go:build unix

package e2e

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"stackwright/internal/testenv"
)

const tinyGame = " --objective survival --height 6 --randomizer uniform "

func (s shell) csv(name string) [][]string {
	return testenv.Must(csv.NewReader(strings.NewReader(s.read(name))).ReadAll())(s)
}

func TestSteering(t *testing.T) {
	t.Parallel()
	s, run := newShell(t), "evolve"+tinyGame+"--features classic --generations 4"+smallTest+" "
	s.ok(run + "--out plain && " + run + "--tournament 5 --parents 24 --elite 0.05 --out usual")
	s.sameRun("plain", "usual")
	for i, flag := range []string{"--tournament 2", "--parents 2", "--elite 0", "--sigma 0.05"} {
		s.ok(fmt.Sprintf("%s%s --out run%d && ! cmp -s plain/history.csv run%[3]d/history.csv", run, flag, i))
	}

	s.ok(run + "--fix pits=-3.3 --fix high_holes=-1 --range lines=2:2.5 --range bumpiness=:-0.5 --switch-height 3 " +
		"--from lee --out bounded")
	best := s.json("cat bounded/best.json #")
	for key, holes := range map[string]float64{"weights": -3.3, "high_weights": -1} {
		w := best[key].(map[string]any)
		lines := w["lines"].(float64)
		if w["holes"] != holes || lines < 2 || lines > 2.5 || w["bumpiness"].(float64) > -0.5 {
			t.Error(key, w)
		}
	}
	s.ok("evolve --config bounded/settings.toml --generations 2 --out again")
	s.ok("evolve resume again --generations 4" + smallTest)
	s.sameRun("bounded", "again")
	s.fails("evolve resume bounded --fix holes=1", "--fix would change")
	s.write("c.toml", "generations = 1\n[fix]\nholes = -4\n[range]\nlines = [1, 2]\n")
	s.ok("evolve --config c.toml --population 4 --out judge" + smallTest)
	s.ok("cat judge/best.json judge/settings.toml", `"holes": -4,`, "lines=1:2")
}

func TestSweep(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const sweep = "evolve sweep" + smallTest + tinyGame + "--features classic --population 8 --generations 3 " +
		"--seeds 2 --vary algo=ga,ce --vary 'name==1+1,<b>x</b>' --out "
	s.ok(sweep+"whole", "the best median", "too few seeds to tell")
	killed := s.start("exec " + sweep + "killed")
	s.awaitOutput(killed, "Run 2 of 8")
	killed.kill()
	s.ok(sweep + "killed && for f in summary table curves; do cmp whole/$f.csv killed/$f.csv || exit; done")

	rows := s.csv("whole/summary.csv")
	got := strings.Join(rows[0][:4], " ") + " " + strings.Join(rows[2][1:4], " ")
	if len(rows) != 9 || got != "run algo name seed ga '=1+1 2" {
		t.Errorf("%q", rows)
	}
	s.ok("evolve" + tinyGame + "--features classic --population 8 --generations 3 --algo ga --name =1+1 --seed 2 " +
		"--out alone" + smallTest)
	s.sameRun("alone", "whole/"+rows[2][0])
	page := s.read("whole/report.html")
	if strings.Contains(page, "<b>x") || strings.Contains(page, "refresh") || !strings.Contains(page, "8 of 8 runs") {
		t.Error("the page has a name as markup, or is not final")
	}
	s.ok("evolve report whole --plots p --plot-format svg && evolve report alone --plots p --plot-format pdf && "+
		"head -c 5 p/influence.pdf && grep 'algo=ce' p/curves.svg && grep 'algo=ce' p/generations.svg", "%PDF-")
	s.ok("evolve status whole", "8 runs", "finished")
	s.ok("mkdir other && cp -r alone other && evolve report alone other/alone -o - | grep '</text>'", ">other/alone<")

	s.fails(strings.Replace(sweep, "--population 8", "--population 9", 1)+"whole", "population = 8")
	s.fails(strings.Replace(sweep, "--generations 3", "--generations 4", 1)+"whole", "--generations 3")
	s.fails(sweep+"alone", "not empty")
	for vary, want := range map[string]string{
		"algo=ga,gaa": "algo=gaa",
		"populaton=4": `"population"`,
		"seed=1,2":    "--seeds",
		"algo":        "its values",
		"algo=ga,ga":  "twice",
	} {
		s.fails("evolve sweep --out new --vary "+vary, want)
	}
	s.ok("test ! -e new")
}

func TestALiveReportReloadsItself(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	live := s.start("exec evolve --objective survival --workers 1 --time 1m --out run")
	s.awaitFile("run/report.html")
	s.ok("evolve status run && grep -c refresh run/report.html", "run: running", "trains on")
	s.ok(fmt.Sprint("kill ", live.Process.Pid))
	s.finish(live, 130, " rows")
	s.ok("! grep refresh run/report.html")
}

func TestAblate(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("w.json", `{"weights": {"holes": -4, "landing_height": -1, "one": 1}, "formulas": {"one": "1"}}`)
	const game = tinyGame + "--games 500 --json"
	list := s.json("play ablate --plot p.svg 2>note --weights w.json" + game)["features"].([]any)
	s.ok("cat note p.svg", "not tuned again", "without holes")
	for file, begins := range map[string]string{"p.PNG": "PNG", "p.pdf": "%PDF"} {
		s.ok("play ablate --weights w.json --plot "+file+game+" >/dev/null && head -c 4 "+file, begins)
	}
	s.fails("play ablate --weights w.json --plot p.jpg", "another format")
	s.write("w.json", `{"holes": -4}`)
	alone, means := s.json("play eval --weights w.json"+game), map[any]any{}
	for i, item := range list {
		f := item.(map[string]any)
		means[f["name"]] = f["mean"]
		if (f["verdict"] == "needed") != (i < 2) ||
			i > 0 && f["mean"].(float64) < list[i-1].(map[string]any)["mean"].(float64) {
			t.Error(i, f)
		}
	}
	if means["landing_height"] != alone["mean"] {
		t.Error(means, alone)
	}
	s.fails("play ablate --weights w.json", "no weight is left")
}

func TestPerGame(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	const eval = "play eval --weights lee --games 700 --max-pieces 100 --json" + tinyGame
	plain, listed := s.json(eval), s.json(eval+"--workers 3 --per-game a.csv")
	s.ok(eval + "--workers 1 --per-game b.csv && cmp a.csv b.csv")
	rows, mean := s.csv("a.csv")[1:], 0.0
	for _, row := range rows {
		mean += testenv.Must(strconv.ParseFloat(row[1], 64))(t) / float64(len(rows))
	}
	if len(rows) != 700 || plain["mean"] != listed["mean"] || testenv.Beyond(mean-plain["mean"].(float64), 1e-9) ||
		float64(strings.Count(s.read("a.csv"), "capped")) != plain["capped"] {
		t.Error(len(rows), mean, plain)
	}
	s.ok("play eval --objective judge --games 3 --per-game c.csv && cat c.csv", "\n3,", "won")
	s.fails("play eval --weights dt20 --per-game d.csv", "--games N")
}
