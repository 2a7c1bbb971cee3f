//go:build unix

package e2e

import (
	"fmt"
	"image/png"
	"os"
	"runtime"
	"strings"
	"testing"
)

// stallingGame is a game in the shell. It answers that many requests at once, and then no more.
func stallingGame(answers string) string {
	return ` --params a --population 4 --workers 1 -- sh -c 'n=0; while read line; do n=$((n+1)); [ $n -gt ` +
		answers + ` ] || echo $n; done'`
}

func TestAGenerationIsSavedThoughTheNextNeverEnds(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("evolve --generations 3 --out want" + stallingGame("1000"))
	games := s.csv("want/history.csv")[3][1]
	stalled := s.start("exec evolve --generations 9 --out got" + stallingGame(games))
	s.awaitFile("got/report.html")
	s.await("the third generation's files", func() bool {
		return s.read("got/history.csv") == s.read("want/history.csv") &&
			strings.Contains(s.read("got/report.html"), "3 generations") &&
			strings.Contains(s.read("got/checkpoint"), "\n3,")
	})
	stalled.kill()
	s.ok("evolve status got", "at generation 3")
}

func TestARefusedStartRemovesOnlyWhatItMade(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok("mkdir mine empty parent && echo x > mine/.gitignore && echo y > mine/lock")
	const look = "find . | sort; cat mine/.gitignore mine/lock"
	before := s.ok(look)
	for _, out := range []string{"mine", "empty", "new", "parent/a/b/", "other/../new"} {
		s.fails(tinyTuning+" --budget 10 --out "+out, "too small")
		s.fails("ulimit -f 0; "+tinyRun+" --out "+out, "cannot write") // as on a full disk
		if out != "mine" {
			s.fails(tinySweep+"--vary algo=ga,ce --budget 10 --out "+out, "too small")
		}
		if after := s.ok(look); after != before {
			t.Fatalf("--out %s: %s became %s", out, before, after)
		}
	}
}

func TestADeletedFolderIsSaidToBeGone(t *testing.T) {
	s := newShell(t)
	for _, command := range []string{tinyRun + " ", tinySweep + "--vary algo=ga,ce "} {
		p := s.start("exec " + command + "--time 1h --workers 1 --out night")
		s.await("a checkpoint", func() bool { return s.ok("find . -name checkpoint 2>/dev/null; true") != "" })
		s.ok("until rm -rf night; do :; done") // a save may add a file meanwhile
		out := s.finish(p, 1)
		for _, untrue := range []string{"moved", "is whole", "are kept", "evolve resume"} {
			if strings.Contains(out, untrue) || !strings.Contains(out, "deleted") {
				t.Fatal(out)
			}
		}
		s.ok("test ! -e night")
	}
}

func TestARunThatIsMovedFarNamesNoOldPath(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	p := s.start("exec " + tinyRun + " --time 1h --workers 1 --out night")
	s.awaitFile("night/best.json")
	s.ok("mkdir far && mv night far/away")
	_ = p.Process.Signal(os.Interrupt)
	s.finish(p, 130, "was moved", "resume NEW_FOLDER")
	s.ok("evolve status far/away", "not finished")
}

func TestAReportThatCannotBeWrittenIsNotAnnounced(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 1 --out run")
	// The limit on a file's size lets all but the page through, so the old page stays.
	out := s.ok("ulimit -f 40; evolve resume run --generations 2"+smallTest,
		"Weights: ", "could not be written", "report run")
	out += s.fails("ulimit -f 20; "+tinySweep+"--vary algo=ga,ce --generations 1 --out study", "median", "cannot write")
	if strings.Contains(out, "Report: ") {
		t.Error(out)
	}
}

// NFS refuses an exclusive lock on a file that is open only for reading.
func TestLocksAreOpenForWriting(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	s := newShell(t)
	p := s.start("umask 027; exec " + tinySweep + "--time 1h --workers 1 --out study")
	s.awaitFile("study/seed-1/checkpoint")
	locks := s.ok(fmt.Sprintf("ls -l /proc/%d/fd | grep lock$", p.Process.Pid), "sweep.lock", "seed-1/lock")
	if strings.Count(locks, "lrwx") != 2 {
		t.Error(locks)
	}
	s.fails(tinySweep+"--time 1h --out study", "locked")
}

func TestAHugeFileOfARunIsRefusedUnread(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 1 --out run")
	for name, limit := range map[string]string{
		"checkpoint": "1024 MB", "history.csv": "1024 MB", "best.json": "16 MB", "settings.toml": "16 MB",
	} {
		s.ok("rm -rf huge && cp -r run huge && truncate -s 600G huge/" + name) // which takes no room on the disk
		s.fails("evolve resume huge", name+" is too large: the limit is "+limit)
	}
	s.ok("rm -rf huge && cp -r run huge && truncate -s 600G huge/report.html && evolve resume huge",
		"drawing report.html")
	s.ok("truncate -s 600G huge/checkpoint")
	s.fails("evolve status huge", "too large")
	s.fails("evolve report huge", "too large")
	s.ok("rm huge/checkpoint && evolve resume huge", "falling back")
}

func TestAReportReplacesOnlyWhatItDrew(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 1 --out a && cp -r a b && mkdir p")
	s.ok("evolve report a b --workers 1 && evolve report b a && evolve report a -o a/report.html")
	s.write("report.html", "mine")
	s.fails("evolve report a b", "report.html was not drawn", "-o")
	s.ok("ln -sf ../report.html b/report.html")
	s.fails("evolve report b", "never overwritten")
	s.fails("evolve report a b -o a/report.html", "belongs to a run")
	s.fails("cd a && evolve report . ../b", "belongs to a run")
	for _, format := range []string{"png", "svg", "pdf"} {
		plots := "evolve report a b -o both.html --plots p --plot-format " + format
		s.write("p/diversity."+format, "mine")
		s.fails(plots, "diversity."+format+" was not drawn")
		s.ok("test ! -e p/progress." + format + " && grep mine report.html && mv p/diversity." + format + " .")
		s.ok(plots + " && " + plots)
	}
	if _, err := png.Decode(strings.NewReader(s.read("p/progress.png"))); err != nil {
		t.Error(err)
	}
}
