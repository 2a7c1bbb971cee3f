//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestWeightsInADuelPlayAsTheyDoThroughTheProtocol(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	// These weights lose soon, and their moves depend on the bag and on the streak.
	s.write("w.json", `{"format": 4, "formulas": {"mix": "(2 * attack + combo + back_to_back + bag_i + 2 * bag_t) * lines"},
		"weights": {"mix": 2, "holes": -1, "landing_height": -1}}`)
	// The second player records all that it is told, which follows from every move of both.
	const rest = ` 'tbp:sh -c "tee -a $0 | play tbp --weights modern --beam 2" LOG' --games 2 --workers 1 --json`
	type result struct {
		Wins    [2]int
		Players [2]struct{ Pieces, Attack, Forfeits int }
	}
	duel := func(player, log string) (r result) {
		s.ok("play duel " + player + strings.Replace(rest, "LOG", log, 1) + " >out.json")
		if err := json.Unmarshal([]byte(s.read("out.json")), &r); err != nil {
			t.Fatal(err)
		}
		return r
	}
	direct := duel("w.json --beam 2", "a.log")
	spoken := duel("'tbp:play tbp --weights w.json --beam 2'", "b.log")
	if direct != spoken || s.read("a.log") != s.read("b.log") {
		t.Errorf("%+v, but through the protocol %+v", direct, spoken)
	}
	for _, player := range direct.Players {
		if player.Attack == 0 || player.Forfeits > 0 {
			t.Errorf("%+v", direct)
		}
	}
}

func TestVersusCommandsNameTheCauseOfAFailure(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.ok(`echo '{"type":"rules"}' | play tbp --weights dt20`, `"type":"info"`, `{"type":"ready"}`)
	s.fails("echo junk | play tbp --weights dt20", `line 1: "junk" is not a JSON object`)
	s.fails("play tbp --weights critic20", "cannot play versus", "critic")
	s.fails("play duel dt20", "name two players")
	s.fails("play duel dt20 tbp:./missing", "player B", "./missing")
	s.fails("play duel dt20 dt20 --gif missing/a.gif", "--gif")
	s.ok("play duel dt20 tbp:false --games 2 --beam 1 --think 0",
		"B forfeits game 2", "B lost 2: it ended with exit status 1", "the 95% interval is 15.8% to 100.0%")
}

func TestCtrlCEndsADuelAndItsPrograms(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.write("bot", "echo $$ >tmp; mv tmp pid; exec sleep 60")
	p := s.start("exec play duel 'tbp:sh bot' dt20 --games 1 --time-limit 1h --gif first.gif")
	s.awaitFile("pid")
	s.signal(p, os.Interrupt)
	s.finish(p, 130, "interrupted")
	s.ok("test -s first.gif")
	if syscall.Kill(atoi(strings.TrimSpace(s.read("pid"))), 0) == nil {
		t.Error("the program is still running")
	}
}
