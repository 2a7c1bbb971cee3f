//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"stackwright/internal/testenv"
	"stackwright/sim"
)

// waitsForAWorker is what a coordinator says once its jobs are waiting. "No worker is connected" alone would not do,
// since a line of progress may say that sooner.
const waitsForAWorker = "Start it with: evolve worker"

// server is a nats-server on loopback.
type server struct {
	process
	s                   shell
	line, address, port string
}

func startServer(s shell, prefix, flags string) *server {
	program := testenv.Tool(s, "nats-server", "/usr/sbin/nats-server")
	n := &server{s: s, line: fmt.Sprintf("%s exec %s %s -a 127.0.0.1", prefix, program, flags)}
	n.launch()
	return n
}

// launch starts the server. The first time it takes any free port, and after that the same one.
func (n *server) launch() {
	const anyPort = "-1"
	n.process = n.s.start(n.line + " -p " + cmp.Or(n.port, anyPort))
	n.s.awaitOutput(n.process, "Server is ready")
	found := regexp.MustCompile(`client connections on (127\.0\.0\.1:(\d+))`).FindStringSubmatch(n.out.String())
	n.address, n.port = found[1], found[2]
}

func (n *server) flag() string { return " --nats nats://" + n.address }

func (n *server) worker() process {
	p := n.s.start("exec evolve worker --workers 1" + n.flag())
	n.s.awaitOutput(p, "is ready")
	return p
}

func (p process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func TestClusterGivesTheLocalResultForEveryObjective(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	runs := []string{
		tinyRun + " --generations 4",
		survivalRun + " --generations 36",
		searchRun + " --generations 3",
		attackRun + " --generations 2",
	}
	s.write("mine.txt", "steepest = max(abs(diff(heights)))")
	runs[2] += " --formulas mine.txt"
	for i, run := range runs {
		s.ok(fmt.Sprint(run, " --out want", i))
	}
	waiting := s.start(runs[0] + n.flag() + " --workers 0 --out one")
	s.awaitOutput(waiting, waitsForAWorker)
	n.worker()
	s.finish(waiting, 0)
	s.sameRun("want0", "one")

	n.worker()
	n.worker()
	var together []process // on one server; the last two also work themselves
	for i, run := range runs {
		together = append(together, s.start(fmt.Sprint(run, n.flag(), " --workers ", i/2, " --out got", i)))
	}
	for i, p := range together {
		s.finish(p, 0)
		s.sameRun(fmt.Sprint("want", i), fmt.Sprint("got", i))
	}
}

func TestClusterSurvivesFailures(t *testing.T) {
	testenv.Slow(t)
	t.Parallel() // it mostly waits
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	a, b := n.worker(), n.worker()
	// It has no end yet, so that it outlasts the failures on a machine of any speed.
	coordinator := s.start("exec " + survivalRun + n.flag() + " --generations 100000 --workers 0 --out got")
	s.awaitFile("got/best.json")
	progress := func() {
		before := len(s.read("got/history.csv"))
		s.await("progress", func() bool { return len(s.read("got/history.csv")) > before })
	}
	progress()
	a.kill()
	a = n.worker()
	progress()

	_ = b.Process.Signal(syscall.SIGSTOP)
	progress()
	_ = b.Process.Signal(syscall.SIGCONT)

	n.kill()
	n.launch()
	s.awaitOutput(coordinator, "is back")
	progress()

	coordinator.kill()
	reached := int(s.json("evolve status got")["generation"].(float64))
	limit := fmt.Sprint(" --generations ", reached+testenv.Size(3, 30))
	s.ok("evolve resume got --workers 0"+limit+smallTest+n.flag(), "Stopped because")
	s.ok(survivalRun + limit + " --out want")
	s.sameRun("want", "got")
	_ = a.Process.Signal(syscall.SIGTERM)
	s.finish(a, 0)
}

func TestClusterRefusals(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	plain := startServer(s, "", "")
	s.fails("evolve worker"+plain.flag(), "no JetStream")
	plain.kill()
	s.fails(tinyRun+plain.flag(), "cannot connect")
}

func TestClusterOverTLS(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	makeCertificate(s)
	n := startServer(s, "", "-js -sd . --tlsverify --tlscert server.pem --tlskey server-key.pem --tlscacert server.pem")
	s.fails(tinyRun+n.flag(), "certificate")
	const certificates = " --nats-ca server.pem --nats-cert server.pem --nats-key server-key.pem"
	s.ok(tinyRun+n.flag()+" --generations 1"+certificates, "Stopped because")
}

// A second client plays a faulty worker and a faulty coordinator.
func TestClusterRejectsBadMessages(t *testing.T) {
	s := newShell(t)
	n, run := startServer(s, "", "-js -sd ."), tinyRun+" --generations 3"
	s.ok(run + " --out want")
	peer := testenv.Must(nats.Connect(n.address))(t)
	defer peer.Close()
	jobs := testenv.Must(peer.SubscribeSync("stackwright.jobs.>"))(t)
	_ = peer.Flush()
	coordinator := s.start(run + n.flag() + " --workers 0 --out got")
	first := testenv.Must(jobs.NextMsg(time.Minute))(t)
	var job map[string]any
	var work struct{ Task struct{ Batch sim.Batch } }
	if json.Unmarshal(first.Data, &job) != nil || json.Unmarshal(first.Data, &work) != nil {
		t.Fatalf("%s", first.Data)
	}

	oldStatus := []byte(`{"version": 1, "signature": "other", "worker": "old"}`)
	verdict := testenv.Must(peer.Request("stackwright.workers", oldStatus, time.Minute))(t)
	if !strings.Contains(string(verdict.Data), "bench signature") {
		t.Errorf("%s", verdict.Data)
	}
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	var lies []sim.OrdersResult
	for _, result := range testenv.Must(local.Run(t.Context(), &work.Task.Batch))(t) {
		lie := result.(sim.OrdersResult)
		lie.Sum++
		lies = append(lies, lie)
	}
	job["worker"] = "liar"
	job["results"] = lies
	asHugeGames := strings.NewReplacer(`"method":"orders"`, `"method":"games"`, `"job":{}`, `"job":{"games":99999999}`)
	huge := asHugeGames.Replace(string(first.Data))
	for _, data := range []string{"{", strings.Repeat(" ", 600_000), huge, string(testenv.Must(json.Marshal(job))(t))} {
		_ = peer.Publish(fmt.Sprint("stackwright.results.", job["run"]), []byte(data))
		if !strings.Contains(data, "liar") {
			_ = peer.Publish(first.Subject, []byte(data))
		}
	}
	s.awaitOutput(coordinator, "worker liar disagrees")
	worker := n.worker()
	s.finish(coordinator, 0, "turned away worker old", "malformed", "over the limit", "does not fit")
	s.sameRun("want", "got")
	worker.kill()
	s.finish(worker, -1, "rejected a job: it is malformed", "600000 bytes", "size 99999999")
}

func TestClusterFitsASmallServer(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("small.conf", "max_payload: 8KB\njetstream { max_memory_store: 200MB }\n")
	s.write("tiny.conf", "max_payload: 600\njetstream {}\n")
	n := startServer(s, "", "-c small.conf -sd small")
	n.worker()
	n.worker()
	const run = "evolve --objective survival --features rich --height 6 --population 300 --generations 2" + smallTest
	s.ok(run + " --out want && " + run + " --out got --workers 0" + n.flag())
	s.sameRun("want", "got")
	s.fails(run+startServer(s, "", "-c tiny.conf -sd tiny").flag(), "max_payload is 600")
}

func TestClusterOutlivesPurges(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	n, run := startServer(s, "", "-js -sd ."), survivalRun+" --generations 3"
	s.ok(run + " --out want")
	operator := testenv.Must(nats.Connect(n.address))(t)
	defer operator.Close()
	js := testenv.Must(jetstream.New(operator))(t)
	for i, filter := range []string{"stackwright.jobs.other.run", "stackwright.jobs.>"} {
		coordinator := s.start(fmt.Sprint("exec ", run, n.flag(), " --workers 0 --out got", i))
		s.awaitOutput(coordinator, waitsForAWorker)
		testenv.Must(js.Publish(t.Context(), "stackwright.jobs.other.run", nil))(t)
		stream := testenv.Must(js.Stream(t.Context(), "STACKWRIGHT"))(t)
		if err := stream.Purge(t.Context(), jetstream.WithPurgeSubject(filter)); err != nil {
			t.Fatal(err)
		}
		worker := n.worker()
		s.finish(coordinator, 0)
		s.sameRun("want", fmt.Sprint("got", i))
		worker.kill()
	}
}

func TestAStalledRunSaysSo(t *testing.T) {
	testenv.Slow(t)
	t.Parallel() // it only waits
	s := newShell(t)
	s.awaitOutput(s.start("exec "+tinyRun+" --workers 0"+startServer(s, "", "-js -sd .").flag()), "no progress for")
}

func TestASmallRunFinishesBesideALargeOne(t *testing.T) {
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	n.worker()
	const largeRun = "evolve --objective score --population 1000 --max-pieces 5k --from bcts --time 1h"
	large := s.start("exec " + largeRun + " --workers 0 --out large" + n.flag())
	s.awaitOutput(large, "Run folder")
	s.ok(tinyRun+" --generations 5 --workers 1"+n.flag(), "5 generations")
	s.ok(tinyRun+" --generations 5 --workers 0"+n.flag(), "5 generations")
}
