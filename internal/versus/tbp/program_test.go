//go:build unix

package tbp

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/internal/versus"
)

func TestAProgramHearsItsOwnWordsWithTheSpinThatCounted(t *testing.T) {
	const location = `{"location":{"type":"O","orientation":"south","x":1,"y":1},"spin":`
	heard := filepath.Join(t.TempDir(), "heard")
	script := `echo '{"type":"info","name":"Mock","version":"2"}'; echo '{"type":"news"}'; echo '{"type":"ready"}'
		echo '{"type":"suggestion","moves":[` + location + `"full"}]}'; cat >"$0"`
	command := []string{"sh", "-c", script, heard}
	program := testenv.Must(Start(context.Background(), command, Times{Limit: time.Minute}))(t)

	position := &versus.Position{Queue: []board.Piece{board.T, board.O}, HasBag: true}
	moves := testenv.Must(program.Suggest(position))(t)
	if len(moves) != 1 || !moves[0].SamePlace(versus.Move{Piece: board.O}) {
		t.Fatalf("%+v", moves)
	}
	program.Played(versus.Move{Piece: board.O}, []board.Piece{board.S, board.Z})
	program.Restart(position)
	if account := program.End(); account.Name != "Mock 2" {
		t.Errorf("%+v", account)
	}

	start := string(testenv.Must(json.Marshal(encodeStart(position)))(t))
	want := strings.Join([]string{
		`{"type":"rules","randomizer":"seven_bag"}`, start, `{"type":"suggest"}`,
		`{"type":"play","move":` + location + `"none"}}`,
		`{"type":"new_piece","piece":"S"}`, `{"type":"new_piece","piece":"Z"}`,
		`{"type":"stop"}`, start, `{"type":"stop"}`, `{"type":"quit"}`, "",
	}, "\n")
	if got := string(testenv.Must(os.ReadFile(heard))(t)); got != want {
		t.Errorf("it heard\n%s\nwant\n%s", got, want)
	}
}
