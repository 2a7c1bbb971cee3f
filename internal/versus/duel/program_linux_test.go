package duel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stackwright/internal/testenv"
	"stackwright/internal/versus"
	"stackwright/internal/versus/tbp"
)

// greet is the part of a script that takes a bot to its first game.
const greet = `echo '{"type":"info","name":"Mock"}'; read rules; echo '{"type":"ready"}'; `

// shortLimit is for a script that is to pass its time limit. It leaves a busy machine the time to start a shell.
const shortLimit = 3 * time.Second

// scriptMatch returns a match in which a shell script is the second entrant. It starts a child that outlives it.
// The file has the ids of all those processes.
func scriptMatch(t *testing.T, script string, games int, limit time.Duration) (m *Match, pidFile string) {
	dir := t.TempDir()
	pidFile = filepath.Join(dir, "pids")
	script = fmt.Sprintf("sleep 60 >/dev/null & echo $$ $! >>'%s'; %s", pidFile, script)
	if err := os.WriteFile(filepath.Join(dir, "bot"), []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	m = quickMatch(t, games, 2, 1)
	m.Entrants[1] = testenv.Must(Program(fmt.Sprintf("sh '%s/bot'", dir), tbp.Times{Limit: limit}))(t)
	return m, pidFile
}

func checkAllEnded(t *testing.T, pidFile string) {
	t.Helper()
	for _, pid := range strings.Fields(string(testenv.Must(os.ReadFile(pidFile))(t))) {
		if _, err := os.Stat("/proc/" + pid); err == nil {
			t.Errorf("process %s is left", pid)
		}
	}
}

func TestAFaultyProgramForfeitsEachGame(t *testing.T) {
	suggest := func(moves string) string { return greet + `echo '{"type":"suggestion","moves":` + moves + `}'; wait` }
	for want, script := range map[string]string{
		"sent no info within the time limit":           "wait",
		"did not answer rules within the time limit":   `echo '{"type":"info"}'; wait`,
		"did not answer suggest within the time limit": greet + `printf '{"type":'; wait`,
		"ended with exit status 3 before it sent sugg": greet + "exit 3",
		"exited before it sent info":                   "true",
		"closed its stdout":                            greet + "exec >&-; wait",
		`"Hello" is not a JSON object`:                 "echo Hello; wait",
		"floods its stdout":                            greet + `yes '{"type":"log"}'`,
		"longer than the limit":                        "cat /dev/zero",
		`sent the error "unsupported_rules"`:           `echo '{"type":"error","reason":"unsupported_rules"}'; wait`,
		"suggested no move":                            suggest("[]"),
		`"location" is missing`:                        suggest("[{}]"),

		"suggested no legal move": suggest(`[{"location":{"type":"T","orientation":"north","x":4,"y":9}}]`),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			limit := time.Minute
			if strings.Contains(want, "time limit") {
				limit = shortLimit
			}
			m, pidFile := scriptMatch(t, "echo last words >&2; "+script, 2, limit)
			m.OnForfeit = func(f Forfeit) {
				if f.Side != 1 || !strings.Contains(f.Cause.Error(), want) || !strings.Contains(f.Stderr, "last words") {
					t.Errorf("%+v", f)
				}
				illegal, isIllegal := errors.AsType[IllegalMoves](f.Cause)
				if f.Piece != 1 || isIllegal && tbp.Describe(illegal.First) != "T facing north at x 4, y 9" {
					t.Errorf("%+v, with %+v", f, illegal.First)
				}
			}
			err := m.Play(context.Background())
			if r := m.Result(); err != nil || r.Wins != [2]int{2, 0} || r.Players[1].Forfeits != 2 {
				t.Errorf("%+v, %v", r, err)
			}
			checkAllEnded(t, pidFile)
		})
	}
}

func TestAProgramThatNeverReadsIsTimedOut(t *testing.T) {
	t.Parallel()
	script := `echo '{"type":"info"}'; echo '{"type":"ready"}'; echo '{"type":"suggestion","moves":[]}'; wait`
	m, pidFile := scriptMatch(t, script, 1, shortLimit)
	player := testenv.Must(m.Entrants[1].Start(context.Background()))(t)
	position := &newGame([2]versus.Player{}, 1, 0).sides[0].position
	if _, err := player.Suggest(position); err != nil {
		t.Error(err)
	}
	for range 1000 { // these fill any pipe
		player.Restart(position)
	}
	if _, err := player.Suggest(position); err == nil || !strings.Contains(err.Error(), "did not read its input") {
		t.Error(err)
	}
	player.End()
	checkAllEnded(t, pidFile)
}

func TestAStoppedMatchCountsNoLossAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	m, pidFile := scriptMatch(t, "wait", 100, time.Minute)
	ctx, stop := context.WithCancelCause(context.Background())
	cause := errors.New("stopped")
	go func() {
		for pids := []byte{}; len(pids) == 0; pids, _ = os.ReadFile(pidFile) {
			time.Sleep(time.Millisecond)
		}
		stop(cause)
	}()
	if err := m.Play(ctx); !errors.Is(err, cause) || m.Result().Games() != 0 {
		t.Errorf("%v, %+v", err, m.Result())
	}
	checkAllEnded(t, pidFile)
}

func TestAProgramThatCannotStartIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bot")
	if _, err := Program(path, tbp.Times{}); err == nil {
		t.Error("a missing file is accepted")
	}
	if err := os.WriteFile(path, []byte("not a program"), 0o755); err != nil {
		t.Fatal(err)
	}
	m := quickMatch(t, 100, 2, 1)
	m.Entrants[1] = testenv.Must(Program(path, tbp.Times{Limit: time.Minute}))(t)
	if err := m.Play(context.Background()); err == nil || m.Result().Games() != 0 {
		t.Errorf("%v, %+v", err, m.Result())
	}
}

func TestPlayersBeginGamesInTurn(t *testing.T) {
	quitter := testenv.Must(Program("true", tbp.Times{Limit: time.Minute}))(t)
	m := Match{Entrants: [2]Entrant{quitter, quitter}, Games: 5, Workers: 1}
	if err := m.Play(context.Background()); err != nil || m.Result().Wins != [2]int{2, 3} { // whoever begins loses
		t.Errorf("%v, %+v", err, m.Result())
	}
}
