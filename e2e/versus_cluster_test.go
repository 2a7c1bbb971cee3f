//go:build unix

package e2e

import "testing"

func TestWorkersPlayVersusGames(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	n := startServer(s, "", "-js -sd .")
	n.worker()
	s.write("mine.txt", "spun_lines = spin * lines + held_t")
	const run = "evolve --objective attack --moves srs --preview 2 --hold --garbage 0.3 --beam 4 --max-pieces 30 " +
		"--formulas mine.txt --population 8 --games 2 --test-budget 1k --generations 2"
	s.ok(run + " --workers 2 --out local")
	s.ok(run + n.flag() + " --workers 0 --out remote")
	s.sameRun("local", "remote")
}
