package settings

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"

	"stackwright/board"
)

type sample struct {
	*pflag.FlagSet
	rules  board.Rules
	budget int64
	time   time.Duration
}

func (s *sample) list() List {
	return append(Rules(&s.rules), Setting{Name: "budget", Value: Count(&s.budget, 1, 1e18)}, Setting{Name: "time", Value: Duration(&s.time)})
}

func newSample() *sample {
	s := &sample{FlagSet: pflag.NewFlagSet("", pflag.ContinueOnError)}
	s.rules.Objective = board.Judge
	s.list().AddTo(s.FlagSet)
	return s
}

func TestCounts(t *testing.T) {
	for text, want := range map[string]int64{
		"80M": 80e6, "1.5G": 15e8, "1e9": 1e9, "4,200": 4200, "1_000": 1000, "010": 10, "2k": 2000,
		"0": 0, "1.5": 0, "4,2": 0, "NaN": 0, "1e30": 0, "": 0,
	} {
		if s := newSample(); (s.Set("budget", text) == nil) != (want > 0) || want > 0 && s.budget != want {
			t.Errorf("%q gives %d", text, s.budget)
		}
	}
}

func TestFlagsWinOverTheFile(t *testing.T) {
	s := newSample()
	_ = s.Set("height", "12")
	tables, err := ApplyTOML(s.FlagSet, "height = 8\nobjective = 'score'\npoints = [1, 2, 3, 4]\nmax_pieces = 1e3\ntime = '2d'\n[start.weights]\nholes = -1\n")
	rules, _ := CompleteRules(s.rules)
	want := board.Rules{Objective: board.Score, Height: 12, Randomizer: board.Bag, MaxPieces: 1000, Points: [4]int64{1, 2, 3, 4}}
	if err != nil || rules != want || s.time != 48*time.Hour || tables.Start.Weights["holes"] != -1 {
		t.Errorf("%v, %v, %v, %v", rules, s.time, tables, err)
	}
}

func TestFlagsAndTOMLGiveTheSameSettingsBack(t *testing.T) {
	s, byFlags, byFile := newSample(), newSample(), newSample()
	s.rules, s.budget, s.time = board.Rules{Objective: board.Score, Height: 9, Randomizer: board.Uniform, MaxPieces: 7, Points: [4]int64{1, 2, 3, 4}}, 5e9, time.Hour
	text, errWrite := s.list().TOML()
	_, errRead := ApplyTOML(byFile.FlagSet, string(text))
	err := errors.Join(errWrite, errRead, byFlags.Parse(strings.Fields(s.list().Flags())))
	for _, got := range []*sample{byFlags, byFile} {
		if err != nil || got.rules != s.rules || got.budget != s.budget || got.time != s.time {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestBadConfigs(t *testing.T) {
	for text, want := range map[string]string{
		"max_peices = 5": `"max_pieces"`, "height = 99": "height", "\ntime = 8h": "line 2", "start = 5": "[start]",
		"max-pieces = 5\nmax_pieces = 6": "same key", "a = " + strings.Repeat("[", 9999): "nested",
	} {
		if _, err := ApplyTOML(newSample().FlagSet, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func FuzzApplyTOML(f *testing.F) {
	f.Add("height = 8\nbudget = '80M'\npoints = [1, 2, 3, 4]\n[start.weights]\nholes = -1\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := newSample()
		if _, err := ApplyTOML(s.FlagSet, text); err == nil && (s.budget < 0 || s.time < 0 || board.CheckHeight(s.rules.Height) != nil) {
			t.Errorf("%q gives %+v", text, s)
		}
	})
}
