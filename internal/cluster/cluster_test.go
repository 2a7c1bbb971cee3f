package cluster

import (
	"fmt"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/sim"
)

func sampleBatch(policies, jobsEach int) *sim.Batch {
	b := &sim.Batch{Method: sim.Games, Rules: board.JudgeRules(), Features: []string{"holes"}}
	for i := range policies {
		b.Policies = append(b.Policies, sim.Policy{Low: []int16{int16(i)}})
		for j := range jobsEach {
			b.Jobs = append(b.Jobs, sim.Job{Policy: i, Seed: board.Seed(j), Size: 1})
		}
	}
	return b
}

func TestCutKeepsEveryJobInOrderAndWithinTheLimits(t *testing.T) {
	for _, c := range [][4]int{{1, 1, 0, 0}, {50, 2, 3, 0}, {700, 3, 1, 10}, {5, 4, 64, 1e7}} {
		b, next := sampleBatch(c[0], c[1]), 0
		for _, p := range cut(b, c[2], int64(c[3])) {
			if err := checkLimits(&p.work); err != nil {
				t.Fatal(c, err)
			}
			for _, job := range p.work.Jobs {
				if want := b.Jobs[next]; job.Seed != want.Seed || p.work.Policies[job.Policy].Low[0] != int16(want.Policy) {
					t.Fatalf("%v: job %d is %v", c, next, job)
				}
				next++
			}
		}
		if next != len(b.Jobs) {
			t.Errorf("%v: %d jobs of %d", c, next, len(b.Jobs))
		}
	}
}

func TestLateAndRepeatedResultsAreDropped(t *testing.T) {
	id := identity{version, "sig"}
	c := &Coordinator{roster: roster{link: &link{id: id}, members: map[string]*member{}}, run: "run", self: "me"}
	d := &dispatch{Coordinator: c, number: 5, parts: cut(sampleBatch(2, 1), 2, 0), sent: 2}
	for i, at := range []ticket{{"run", 4, 0}, {"other", 5, 0}, {"run", 5, 1}, {"run", 5, 1}} {
		if err := d.receive(t.Context(), encode(resultMessage{id, at, "me", []sim.Result{{Games: 1, Pieces: int64(i + 1)}}})); err != nil {
			t.Fatal(err)
		}
	}
	if d.done != 1 || d.parts[0].results != nil || c.Pieces() != 3 {
		t.Errorf("%d parts and %d pieces count", d.done, c.Pieces())
	}
}

// These addresses are only parsed, never dialled.
func TestWarnsOfNoLoginBeyondLoopback(t *testing.T) {
	t.Setenv(TokenVariable, "")
	for url, want := range map[string]bool{
		"nats://hub.invalid:4222": true, "nats://127.0.0.1,hub.invalid": true,
		"localhost:4222": false, "nats://[::1]:4222": false, "nats://me:secret@hub.invalid": false,
	} {
		said := ""
		l := &link{print: func(line string) { said += line }}
		if _, err := l.loginOptions(Access{URL: url}); err != nil || strings.Contains(said, "no login") != want || strings.Contains(l.server, "secret") {
			t.Errorf("%s: %q, %v", url, said, err)
		}
	}
	for _, mark := range ",/?#%" {
		l := &link{print: func(string) {}}
		if _, err := l.loginOptions(Access{URL: fmt.Sprintf("nats://me:123%csecret@hub.invalid", mark)}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("a password with %c: %v", mark, err)
		}
	}
}

func FuzzDecodeJob(f *testing.F) {
	id := identity{version, "sig"}
	f.Add(encode(jobMessage{id, ticket{"run", 1, 0}, *sampleBatch(2, 1)}))
	local, err := sim.NewLocal(1, "")
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		job, err := decodeJob(data, id)
		if err != nil {
			return
		}
		job.Work.Rules.MaxPieces, job.Work.Jobs = 5, job.Work.Jobs[:1]
		job.Work.Jobs[0].Size = 1
		results, err := local.Run(t.Context(), &job.Work)
		if err != nil || job.Work.CheckResult(0, results[0]) != nil {
			t.Errorf("an accepted job gives %v, %v", results, err)
		}
	})
}
