//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stackwright/internal/testenv"
)

func TestAMovedRunKeepsToItsOwnFolder(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	first := s.start("exec " + tinyRun + " --time 1h --workers 1 --out night")
	s.awaitFile("night/best.json")
	s.ok("mv night night.old && " + tinyRun + " --seed 9 --generations 2 --out night")
	before := s.ok("cksum night/*")
	_ = first.Process.Signal(os.Interrupt)
	s.finish(first, 130, "evolve resume night.old")
	if s.ok("cksum night/*") != before {
		t.Error("the first run wrote into the second's folder")
	}
	s.ok("evolve resume night.old --generations 1", "seed 1")
}

func TestOutputsOverwriteNothingThatMatters(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("o.txt", "T\n#.\n##\n#.\n")
	s.ok(tinyRun + " --generations 1 --out run && rm run/history.csv && mkdir plots fb && " +
		"echo 7 > fb/judgemessage.txt")
	s.ok("ln -s run/best.json link.json && ln -s link.json chain.json && ln -s run/history.csv dangling.csv")
	s.ok("ln -s run alias && ln -s ../run/checkpoint plots/fitness.png && ln -s o.txt o.go && evolve report run")
	const look = "ls . run; cat o.txt fb/* run/best.json run/checkpoint | cksum"
	before := s.ok(look)
	for line, want := range map[string]string{
		"evolve export -o link.json":                 "belongs to a run",
		"evolve export -o chain.json":                "belongs to a run",
		"evolve export -o dangling.csv":              "belongs to a run",
		"evolve export -o alias/lock":                "belongs to a run",
		"evolve report run --plots plots":            "belongs to a run",
		"play bake --orientations o.txt -o o.txt":    "being read",
		"play bake --orientations o.txt -o o.go":     "being read",
		"play validator fb/judgemessage.txt none fb": "being read",
		"evolve export --format json -o w.js":        "another format",
		"evolve export --format csv -o w.JSON":       "another format",
		"evolve report run -o fig.pdf":               "another format",
		"play watch --gif game.png":                  "another format",
		"play bake --lang go -o bot.java":            "another format",
	} {
		s.fails(line, want)
	}
	if after := s.ok(look); after != before {
		t.Errorf("%s became %s", before, after)
	}
	s.ok("evolve export -o w.txt && evolve export --format c -o w.h && ln -s new.json to.json && " +
		"evolve export -o to.json && test -L to.json -a -s new.json")
}

func TestARewriteKeepsPermissions(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 1 --out run && touch w.json && chmod 600 w.json run/* && " +
		"evolve export -o w.json && evolve resume run --generations 3" + smallTest)
	ofRun := testenv.Must(filepath.Glob(filepath.Join(s.dir, "run", "*")))(t)
	for _, path := range append(ofRun, filepath.Join(s.dir, "w.json")) {
		if mode := testenv.Must(os.Stat(path))(t).Mode(); mode != 0o600 {
			t.Errorf("%s has mode %v", path, mode)
		}
	}
}

func TestResumeRestoresAFinishedRunsFiles(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.copyTestdata()
	s.ok(survivalRun + " --generations 2 --out new")
	for _, want := range []string{"new", "run-format1-ga"} { // whose checkpoint has no final score
		for _, damage := range []string{
			"rm best.json",
			"truncate -s 200 best.json",
			"echo junk > best.json",
			"rm best.json settings.toml; truncate -s 300 history.csv",
		} {
			s.ok("rm -rf got && cp -r " + want + " got && cd got && " + damage)
			s.ok("evolve resume got && test -s got/report.html && cmp got/settings.toml "+want+"/settings.toml",
				"best.json had to be restored")
			if want == "new" {
				s.sameRun(want, "got")
				continue
			}
			// Its score is lost with the file, so the champion is tested anew.
			stored, _, _ := strings.Cut(s.read(want+"/best.json"), `"score"`)
			_, stored, _ = strings.Cut(stored, `"name"`) // after the format, as it is written in the newest
			s.ok("cmp got/history.csv "+want+"/history.csv && cat got/best.json", stored+`"score"`)
		}
	}
	edited := strings.Replace(s.read("new/best.json"), "evolved", "mine", 1)
	s.write("new/best.json", edited)
	s.ok("evolve resume new", "nothing was changed")
	if s.read("new/best.json") != edited {
		t.Error("an edit was overwritten")
	}
}

// A folder in a file's place fails its rename, as a program that has it open does on Windows.
func TestARunOutlivesFilesThatCannotBeReplaced(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 4 --out want && " + tinyRun + " --generations 1 --out got")
	s.ok("cd got && rm history.csv report.html && mkdir -p history.csv/x report.html/x")
	out := s.ok("evolve resume got --generations 4"+smallTest, "Stopped because", "history.csv", "report.html")
	if strings.Count(out, "warning") != 2 {
		t.Error(out)
	}
	s.ok("rm -r got/history.csv got/report.html && evolve resume got", "history.csv had to be restored", "report.html")
	s.sameRun("want", "got")
}
