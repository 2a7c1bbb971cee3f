//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"stackwright/internal/testenv"
)

const (
	rightToken    = "sw-right-token"
	tokenVariable = "STACKWRIGHT_NATS_TOKEN="
	withToken     = tokenVariable + rightToken + " "
)

// makeCertificate writes the two files that the shipped server configuration needs.
func makeCertificate(s shell) {
	testenv.Tool(s, "openssl")
	s.ok("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test " +
		"-addext subjectAltName=IP:127.0.0.1,IP:0.0.0.0 -keyout server-key.pem -out server.pem")
}

func startShippedServer(s shell) *server {
	makeCertificate(s)
	return startServer(s, withToken, "-sd . -c "+filepath.Join(testenv.Root(), "deploy", "nats-server.conf"))
}

// afar returns an address that counts as beyond loopback, although it reaches only the test's own server.
func (n *server) afar() string { return strings.Replace(n.address, "127.0.0.1", "0.0.0.0", 1) }

// recorded returns the server behind a proxy that logs what clients send.
func (n *server) recorded() (*server, *log) {
	sent := &log{}
	return n.behind(func(block []byte) []byte {
		_, _ = sent.Write(block)
		return block
	}, unchanged), sent
}

func TestAnUnsafeServerIsRefusedByEveryCommand(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	n, sent := startServer(s, "", "-js -sd .").recorded()
	s.ok(tinyRun + " --generations 1 --out old")
	for _, command := range []string{
		tinyRun, criticRun, "evolve worker", "evolve resume old --generations 2",
		"evolve sweep --out study --vary algo=ga,ce",
	} {
		s.fails(command+" --nats "+n.afar(), "no login is given", "--nats-insecure")
		s.fails(withToken+command+" --nats "+n.afar(), "in the clear", "--nats-insecure")
	}
	s.fails(withToken+"evolve worker --nats tls://"+n.afar(), "does not offer TLS")
	s.write("server.toml", fmt.Sprintf("nats = %q", n.address))
	s.write("guard.toml", "nats_insecure = true")
	s.fails(withToken+tinyRun+" --config server.toml", "a config file cannot set nats,")
	s.fails(withToken+criticRun+" --config guard.toml --nats "+n.afar(), "cannot set nats_insecure")
	if sent.String() != "" {
		t.Fatalf("the server was sent %q", sent)
	}
	s.ok("evolve resume old --generations 2 --nats-insecure --nats "+n.afar()+smallTest, "2 generations")
}

func TestTheShippedServerKeepsItsTokenSecret(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	shipped := startShippedServer(s)
	n, sent := shipped.recorded()
	s.write("token", rightToken+"\r\n")
	unset := strings.TrimPrefix(shipped.line, withToken)
	s.fails(tokenVariable+unset, "not a valid subject")
	worker, run := "evolve worker --nats-ca server.pem", tinyRun+" --generations 2 --nats-ca server.pem"
	out := s.fails(unset, "STACKWRIGHT_NATS_TOKEN") +
		s.fails(worker+n.flag(), "refused the login") +
		s.fails(tokenVariable+"sw-wrong-token "+run+n.flag(), "refused the login") +
		s.fails(worker+" --nats nats://me:sw-wrong-token@"+n.address, "refused the login") +
		s.fails(worker+" --nats 'nats://me:sw-wrong-token%@"+n.address+"'", "not a URL") +
		s.fails(worker+" tls://"+rightToken+"@"+n.address, "unknown command") +
		s.fails(worker+n.flag()+" --nats-token-file "+rightToken, "names no file") +
		s.fails(withToken+"evolve worker --nats tls://"+n.afar(), "certificate") +
		s.ok(run+" --out a --nats-token-file token --nats "+n.afar()) +
		s.ok(run+" --out b --nats tls://"+rightToken+"@"+n.afar()) + s.ok("cat a/* b/*")
	if all := out + sent.String(); strings.Contains(all, rightToken) || strings.Contains(all, "sw-wrong-token") {
		t.Error("a secret leaked")
	}
}

func TestAdvisedCommandsHaveTheAccessButNotTheSecret(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	n := startShippedServer(s)
	s.write("my token", rightToken)
	for i, access := range []string{
		"--nats-token-file 'my token' --nats tls://" + n.afar(),
		"--nats tls://" + rightToken + "@" + n.afar(),
	} {
		flags := fmt.Sprint(" --generations 2 --workers 0 --nats-ca server.pem --out run", i, " ", access)
		run := s.start("exec " + tinyRun + flags)
		s.awaitOutput(run, waitsForAWorker)
		_ = run.Process.Signal(syscall.SIGINT)
		out := s.finish(run, 130)
		if strings.Contains(out, rightToken) {
			t.Fatal(out)
		}
		advised := func(command string) string {
			_, flags, _ := strings.Cut(out, command)
			flags, _, _ = strings.Cut(flags, "\n")
			return "exec " + command + strings.Replace(flags, "TOKEN@", rightToken+"@", 1)
		}
		worker := s.start(advised("evolve worker"))
		s.awaitOutput(worker, "is ready")
		worker.kill()
		s.ok(advised("evolve resume"), "2 generations")
	}
}

func TestAnAdvertisedServerIsNeverUsed(t *testing.T) {
	t.Parallel() // it mostly waits
	s := newShell(t)
	first := startServer(s, "", "-js -sd first")
	advertised, sent := startServer(s, "", "-js -sd other").recorded()
	var greetings atomic.Int64
	named := first.behind(unchanged, func(block []byte) []byte {
		greetings.Add(int64(bytes.Count(block, []byte("INFO {"))))
		advertising := fmt.Appendf(nil, `INFO {"connect_urls":[%q],`, advertised.address)
		return bytes.Replace(block, []byte("INFO {"), advertising, 1)
	})
	worker := named.worker()
	first.kill()
	s.awaitOutput(worker, "lost the NATS server")
	first.launch()
	s.awaitOutput(worker, "is back")
	if greetings.Load() == 0 || sent.String() != "" {
		t.Errorf("after %d greetings, the advertised server was sent %q", greetings.Load(), sent)
	}
}
