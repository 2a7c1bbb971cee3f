//go:build unix

package e2e

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"stackwright/internal/testenv"
	"stackwright/sim"
)

const (
	// smallTest keeps the final test from costing many times as much as the few generations before it.
	// A resume that is given a new limit needs it again.
	smallTest = " --test-budget 50k"

	tinyTuning  = "evolve --features classic --population 8 --height 6"
	tinyRun     = tinyTuning + smallTest
	survivalRun = "evolve --objective survival --features dt --height 9 --randomizer uniform --population 12 --seed 0" +
		smallTest
)

func TestSameResultOnAnyMachine(t *testing.T) {
	t.Parallel()
	for _, run := range []string{tinyRun + " --generations 4", survivalRun + " --generations 12"} {
		s := newShell(t)
		s.ok(run + " --workers 1 --out want")
		for i, kernel := range sim.Kernels() {
			s.ok(fmt.Sprintf("STACKWRIGHT_KERNEL=%s %s --workers %d --out %[1]s", kernel, run, 7-5*min(i, 1)))
			s.sameRun("want", kernel)
		}
	}
}

func TestKilledRunResumesToTheSameResult(t *testing.T) {
	for _, algo := range testenv.Size([]string{"ga"}, []string{"ga", "cmaes", "ce"}) {
		s, r := newShell(t), rand.New(rand.NewPCG(1, 2))
		run := fmt.Sprintf("%s --algo %s --generations %d", survivalRun, algo, testenv.Size(55, 130))
		began := time.Now()
		s.ok(run + " --out want")
		kills := testenv.Size(8, 50)
		lifetime := time.Since(began) / time.Duration(kills)
		p := s.start("exec " + run + " --out got")
		s.awaitFile("got/checkpoint")
		for kill := range kills {
			time.Sleep(time.Duration(r.Float64() * 2 * float64(lifetime)))
			_ = p.Process.Kill()
			_ = p.Wait()
			if p.ProcessState.ExitCode() >= 0 && (p.ProcessState.ExitCode() > 0 || kill == 0) {
				t.Fatalf("before kill %d: %s", kill+1, p.out)
			}
			p = s.start(fmt.Sprint("exec evolve resume got --workers ", 1+kill%4))
		}
		t.Log(algo, s.finish(p, 0))
		s.sameRun("want", "got")
	}
}

func TestExtendingAndRepeatingARun(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	for i, run := range []string{
		tinyTuning,
		"evolve --objective score --max-pieces 40 --points 1,5,9,20 --algo cmaes --switch-height 5 --population 8 " +
			"--from lee --seed 18446744073709551615",
	} {
		long, short, again := fmt.Sprint("long", i), fmt.Sprint("short", i), fmt.Sprint("again", i)
		s.ok(run+" --generations 6 --out "+long, "limit on generations")
		s.ok(run + " --generations 2 --out " + short)
		before := s.ok("cksum " + short + "/*")
		s.ok("evolve resume "+short, "nothing was changed")
		s.fails("evolve resume "+short+" --generations 9 --seed 5 --height 12", "--seed", "--height")
		s.fails(run+" --out "+short, "never overwritten")
		if s.ok("cksum "+short+"/*") != before {
			t.Error("a finished run changed")
		}
		s.ok("evolve resume " + short + " --generations 6 --population 8")
		s.sameRun(long, short)
		s.ok("evolve --config " + short + "/settings.toml --out " + again)
		s.sameRun(long, again)
	}
	s.ok("evolve report long0 long1 --plots plots && test -s plots/progress.png && cat report.html",
		"<svg", "different rules", "long1")
}

func TestEachLimitSaysThatItEndedTheRun(t *testing.T) {
	s := newShell(t)
	for flag, want := range map[string]string{
		"--budget 1M":   "budget",
		"--target -900": "target",
		"--patience 2":  "patience",
	} {
		s.ok(tinyTuning+" "+flag, want)
	}
	s.ok(tinyTuning+" --time 700ms --out timed", "time limit")
	s.ok("evolve --config timed/settings.toml --out again", "limit on generations")
	if !strings.Contains(s.read("timed/settings.toml"), "cut the final test short") {
		s.sameRun("timed", "again")
		return
	}
	// The machine was busy, and no setting can say where the clock stopped the test.
	championOf := func(dir string) any { return decodeObject(s, s.read(dir+"/best.json"))["weights"] }
	if !reflect.DeepEqual(championOf("timed"), championOf("again")) {
		t.Errorf("the champion %v is repeated as %v", championOf("timed"), championOf("again"))
	}
	s.ok("cmp timed/history.csv again/history.csv")
}

func TestInterruptAndLock(t *testing.T) {
	for i, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		s := newShell(t)
		p := s.start("exec evolve --objective survival --from bcts --generations 9 " +
			"--out run " + []string{"--max-pieces 1e12", "--height 9"}[i])
		s.awaitFile("run/best.json")
		s.fails("evolve resume run", "locked")
		_ = p.Process.Signal(signal)
		out := s.finish(p, 130, "evolve resume run")
		if strings.Contains(out+s.read("run/best.json"), "score") {
			t.Errorf("it ran the final test: %s", out)
		}
	}
}

// withFormat changes the format that a checkpoint names, and not its checksum.
func withFormat(checkpoint string, format int) string {
	named := regexp.MustCompile(`format \d+`).FindString(checkpoint)
	return strings.Replace(checkpoint, named, fmt.Sprint("format ", format), 1)
}

func TestDamageLeavesTheLastGoodState(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(tinyRun + " --generations 6 --out want")
	s.ok(tinyRun + " --generations 3 --out start")
	good := s.read("start/checkpoint")
	for i, bad := range []string{"", good[:len(good)/2], withFormat(good, 7), good[:len(good)-3] + "7\n\n"} {
		dir := fmt.Sprint("damaged", i)
		s.ok("cp -r start " + dir)
		s.write(dir+"/checkpoint", bad)
		s.ok("evolve resume "+dir+" --generations 6"+smallTest, "falling back to the earlier checkpoint")
		s.sameRun("want", dir)
	}

	_, body, _ := strings.Cut(withFormat(good, 99), "\n")
	s.ok("cp -r start newer")
	s.write("newer/checkpoint", fmt.Sprintf("%x\n%s", sha256.Sum256([]byte(body)), body))
	untouched := s.ok("cksum newer/*")
	s.fails("evolve resume newer --generations 6", "a newer release wrote it, in format 99")
	if s.ok("cksum newer/*") != untouched {
		t.Error("a newer release's folder changed")
	}

	s.ok("cp -r start both && echo x > both/checkpoint && echo x > both/checkpoint.previous")
	s.fails("evolve resume both --generations 6", "damaged", "nothing was changed")

	before := s.ok("cksum start/*")
	s.fails("ulimit -f 1; evolve resume start --generations 6", "cannot write", "checkpoint") // as on a full disk
	if os.Geteuid() != 0 {
		s.fails("chmod a-w start; evolve resume start --generations 6; status=$?; chmod u+w start; exit $status",
			"permission denied")
	}
	if s.ok("cksum start/*") != before {
		t.Error("a failed write changed the folder")
	}
	s.ok("evolve resume start --generations 6" + smallTest)
	s.sameRun("want", "start")
}

func TestAnUnboundedRunIsToldToBeginAnewWithARange(t *testing.T) {
	t.Parallel()
	s, game := newExpressionShell(t)
	const flags = " --params a --population 8 --generations 1200 --out "
	out := s.fails("evolve"+flags+"run"+game("a"), "evolve --from run --range", "a=LOW:HIGH", "-- COMMAND")
	out += s.fails("evolve sweep --seeds 1"+flags+"study"+game("a"), "another --out and --range", "a=LOW:HIGH")
	if strings.Contains(out, "Once that is mended") {
		t.Error(out)
	}
	s.ok("evolve --from run --range a=0:5 --generations 2" + game("a"))
}

func TestAFinishedRunShowsItsResultBesideItsStartAgain(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	out := s.ok("evolve --objective score --from lee --max-pieces 50 --population 6 --generations 2 " +
		"--test-budget 40k --out run")
	start := regexp.MustCompile(`Its start: (.*)\.\n`).FindStringSubmatch(out)
	best := regexp.MustCompile(`for these rules, (.* ± .*)\.\n`).FindStringSubmatch(out)
	if start == nil || best == nil {
		t.Fatal(out)
	}
	s.ok("evolve resume run", start[1], best[1])
	s.ok("evolve status run", start[1], best[1])
	s.ok("evolve status run --json", `"start":{"role":"given"`, `"shipped":{"role":"shipped"`)
	s.ok("cat run/report.html", "Its start", "The best shipped policy")
}
