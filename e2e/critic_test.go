//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/testenv"
)

const criticRun = "evolve critic --from dt10 --height 4 --randomizer nes --top-out spawn" + smallTest

func TestACriticIsARunLikeAnyOther(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newShell(t)
	s.ok(criticRun+" --generations 2 --workers 3 --out want",
		"Champion, in the final test", "The weights without the critic")
	s.ok(criticRun + " --generations 1 --workers 1 --out got && evolve resume got --generations 2" + smallTest)
	s.sameRun("want", "got")
	s.ok("cat want/report.html", "evolve critic --config", "ranking_error")
	s.ok("play watch --weights want --own-rules && play compare want dt10 --height 4 --games 50")
	s.fails("evolve resume want --height 5", "would change")

	n := startServer(s, "", "-js -sd .")
	n.worker()
	s.ok("evolve critic --config want/settings.toml --workers 1 --out shared" + n.flag())
	s.sameRun("want", "shared")
}

// Each link is slow for 6 s in each direction, which outlasts a request's time limit and a job's.
func TestACriticCrossesASlowLink(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()               // it mostly waits
	const halfMegabit = 62_500 // bytes a second
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	slowLink := func(received *log) string {
		down := throttle(halfMegabit, 6*halfMegabit)
		return n.behind(throttle(halfMegabit, 6*halfMegabit), func(block []byte) []byte {
			_, _ = received.Write(block)
			return down(block)
		}).flag()
	}
	received := &log{}
	worker := s.start("exec evolve worker --workers 2" + slowLink(received))
	coordinator := s.start("exec " + criticRun + " --workers 0" + slowLink(&log{}))
	s.await("the second batch", func() bool { return strings.Contains(received.String(), `"batch":2,`) })
	out := coordinator.out.String() + worker.out.String()
	if regexp.MustCompile("rejected|cannot|lost|did not take").MatchString(out) {
		t.Error(out)
	}
	// A job's reply subject says how often it has been delivered.
	counts := map[string]int{}
	replySubject := regexp.MustCompile(`\.ACK\.STACKWRIGHT\.\w+\.(\d+)\.`)
	for _, job := range replySubject.FindAllStringSubmatch(received.String(), -1) {
		counts[job[1]]++
	}
	if len(counts) != 1 || counts["1"] == 0 {
		t.Errorf("jobs by the number of their delivery: %v", counts)
	}
}

func TestWhatACriticCannotDoIsRefusedByName(t *testing.T) {
	t.Parallel()
	const (
		positionWithHold = `echo '{"height": 10, "board": [], "piece": "O", "held": "T"}'`
		bakeLibrary      = "play bake --library --weights critic10 -o bot.js"
		chooseOn20Rows   = `node -e 'require("./bot.js").choose(Array(20).fill(Array(10).fill(0)), "T")'`
	)
	s := newShell(t)
	for line, want := range map[string]string{
		"evolve critic":                                         "--from",
		"evolve critic --from dt10 --preview 1":                 "preview",
		"evolve critic --from dt10 --objective score":           "survival",
		"play eval --weights critic10 --height 20":              "a height of 10, not 20",
		"play eval --weights critic20 --hold":                   "hold",
		"play watch --weights critic20 --preview 2":             "preview",
		"play eval --weights dt10 --levels risk":                "critic",
		"play prove --weights critic10":                         "height",
		"echo I | play --weights critic10":                      "height",
		"evolve export --weights critic10 -o w.toml":            "critic",
		positionWithHold + " | play explain --weights critic10": "hold",
		bakeLibrary + " && " + chooseOn20Rows:                   "height of 10",
	} {
		if _, err := exec.LookPath("node"); err == nil || !strings.Contains(line, "node") {
			s.fails(line, want)
		}
	}
}

func TestExplainShowsTheShortlist(t *testing.T) {
	t.Parallel()
	type move struct {
		R, X int
		Risk float64
	}
	var e struct {
		Best      move
		Shortlist []move
	}
	const position = `{"height": 10, "board": ["##..#.....", "###.###.##"], "piece": "T"}`
	const line = "echo '" + position + "' | play explain --weights critic10"
	s := newShell(t)
	s.ok(line, "top 4 of", "risk")
	err := json.Unmarshal([]byte(s.ok(line+" --json 2>/dev/null")), &e)
	byRisk := func(a, b move) int { return cmp.Compare(a.Risk, b.Risk) }
	if err != nil || len(e.Shortlist) != 4 || e.Best.Risk >= 0 || e.Best != slices.MinFunc(e.Shortlist, byRisk) {
		t.Errorf("%+v, %v", e, err)
	}
}

func TestAWorkerRefusesADamagedCritic(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for cause, damage := range map[string]func([]byte) []byte{
		"is cut short":     func(whole []byte) []byte { return whole[:len(whole)/2] },
		"has been altered": func(whole []byte) []byte { return append([]byte{whole[0], whole[1] ^ 2}, whole[2:]...) },
		"is too large":     func(whole []byte) []byte { return append(whole, make([]byte, 2e6)...) },
	} {
		t.Run(cause, func(t *testing.T) { refusesCritic(t, cause, damage) })
	}
}

func refusesCritic(t *testing.T, cause string, damage func([]byte) []byte) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	coordinator := s.start("exec " + criticRun + " --generations 1 --workers 0 --out run" + n.flag())
	s.awaitOutput(coordinator, waitsForAWorker)
	conn := testenv.Must(nats.Connect(n.address))(t)
	defer conn.Close()
	store := testenv.Must(testenv.Must(jetstream.New(conn))(t).ObjectStore(t.Context(), "STACKWRIGHT_CRITICS"))(t)
	name := testenv.Must(store.List(t.Context()))(t)[0].Name
	whole := testenv.Must(store.GetBytes(t.Context(), name))(t)
	testenv.Must(store.PutBytes(t.Context(), name, damage(whole)))(t)
	s.awaitOutput(n.worker(), "rejected a job: its critic cannot be used: it "+cause)
	s.finish(coordinator, 0) // which stores it again
}
