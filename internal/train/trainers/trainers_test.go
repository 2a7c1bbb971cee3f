package trainers_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"stackwright/internal/config"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/internal/train/trainers"
)

var quiet = trainers.Env{
	Note:    func(string, ...any) {},
	ReadRun: func(string) (*config.Config, error) { return nil, nil },
}

func encoded(t *testing.T, value any) string { return string(testenv.Must(json.Marshal(value))(t)) }

// Each trainer must come back the same from its checkpoint, and from the settings file that it describes itself by.
func TestEachKindStartsLoadsAndRepeats(t *testing.T) {
	for _, c := range []struct {
		kind       string
		command    config.Command
		hasProgram bool
		toml       string
	}{
		{kind: "weights"},
		{kind: "weights", toml: "from = 'dt10'\nfeatures = '-holes'\nswitch_height = 5\nfix = ['hole_depth=-1']"},
		{kind: "weights", toml: "features = 'dt,-b'\n[formulas]\na = 'holes * 2'\nb = 'holes * 3'"},
		{kind: "weights", toml: "objective = 'score'\n[start.weights]\nholes = -1\n[formulas]\na = 'holes * 2'"},
		{kind: "own", hasProgram: true, toml: "params = 'b,a'\nrange = ['a=0:1']"},
		{kind: "own", hasProgram: true, toml: "from = 'lee'"},
		{kind: "own", hasProgram: true, toml: "from = 'modern'\nparams = 'holes,lines'"},
		{kind: "own", hasProgram: true, toml: "from = 'critic10'"},
		{kind: "critic", command: config.Critic, toml: "from = 'survivor10'\nmeasure = 'before'"},
	} {
		start := func(text string) train.Trainer {
			given := testenv.Must(config.Decode(text, c.command))(t)
			given.HasProgram = c.hasProgram
			before := encoded(t, given)
			trainer := testenv.Must(trainers.Start(given, quiet))(t)
			if encoded(t, given) != before {
				t.Errorf("%q: Start changed its Config, which a sweep shares", c.toml)
			}
			return trainer
		}
		trainer := start(c.toml)
		about := trainer.About()
		want := encoded(t, trainer)
		if about.Kind != c.kind || (about.Game.CheckCommand(true) == nil) != c.hasProgram {
			t.Errorf("%q starts a trainer of the kind %q", c.toml, about.Kind)
		}
		if got := encoded(t, testenv.Must(trainers.Load(about.Kind, []byte(want)))(t)); got != want {
			t.Errorf("%q loads as\n%s, want\n%s", c.toml, got, want)
		}
		settingsFile := string(testenv.Must(about.Config.Encode())(t))
		if got := start(settingsFile); encoded(t, got.About().Config) != encoded(t, about.Config) {
			t.Errorf("%q repeats as\n%s, want\n%s", c.toml, encoded(t, got), want)
		}
	}
}

func TestAStartThatItsRangeChangesIsNoted(t *testing.T) {
	const toml = "range = ['a=0:5', 'b=::int', 'c=0:5']\n[start.weights]\na = 10\nb = 1.5\nc = 2.5"
	given := testenv.Must(config.Decode(toml, config.Tune))(t)
	given.HasProgram = true
	var notes []string
	env := quiet
	env.Note = func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	testenv.Must(trainers.Start(given, env))(t)
	want := []string{
		"note: a has the range 0:5, so its start of 10 is moved to the nearer end",
		"note: b is an integer, so its start of 1.5 is rounded",
	}
	if !slices.Equal(notes, want) {
		t.Errorf("got %q", notes)
	}
}
