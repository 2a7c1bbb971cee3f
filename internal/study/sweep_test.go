package study

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/config"
	"stackwright/internal/run/sweep"
	"stackwright/internal/testenv"
)

// planned returns the Config that each setting's runs would store, by its label. Flags are given as flag=value.
func planned(t *testing.T, flags string, varied ...string) (map[string]config.Config, error) {
	given := config.Config{Out: filepath.Join(t.TempDir(), "study")}
	for _, pair := range strings.Fields(flags) {
		flag, value, _ := strings.Cut(pair, "=")
		if err := given.Set(flag, value); err != nil {
			t.Fatal(err)
		}
	}
	s, err := TakeSweep(given, varied, 1)
	if err != nil {
		return nil, err
	}
	defer s.Discard()
	configs := map[string]config.Config{}
	for i, setting := range s.Plan.Settings() {
		training := testenv.Must(s.training(sweep.Run{Setting: i}))(t)
		configs[s.Plan.Label(setting)] = training.Trainer.About().Config
	}
	return configs, nil
}

func TestEachSettingGetsTheOptionsOfItsOptimiser(t *testing.T) {
	configs := testenv.Must(planned(t, "crossover=uniform tournament=4 parents=2",
		"algo=simple,ga,random", "selection=rank,tournament"))(t)
	var got []string
	for label, c := range configs {
		s := c.Steering
		got = append(got, fmt.Sprintf("%s: %s/%s/%d/%d", label, s.Selection, s.Crossover, s.Tournament, s.Parents))
	}
	slices.Sort(got)
	want := []string{
		"algo=ga: //4/2",
		"algo=random: //0/0",
		"algo=simple, selection=rank: rank/uniform/0/0",
		"algo=simple, selection=tournament: tournament/uniform/4/0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestAFeatureIsVariedBesideThoseThatTheRunWouldHave(t *testing.T) {
	formulas := filepath.Join(t.TempDir(), "mine.txt")
	if err := os.WriteFile(formulas, []byte("my_pits = 2 * holes\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, flags := range []string{"", "objective=survival", "features=classic", "from=lee", "features=dt,-my_pits"} {
		flags += " formulas=" + formulas
		usual := testenv.Must(planned(t, flags))(t)["the one setting"].Search.Features
		for _, name := range []string{"bumpiness", "hole_depth", "my_pits"} {
			others := func(list []string) []string {
				return slices.DeleteFunc(slices.Sorted(slices.Values(list)), func(word string) bool {
					return word == name || word == "-"+name
				})
			}
			configs := testenv.Must(planned(t, flags, "feature."+name+"=with,without"))(t)
			for value, want := range map[string]bool{"with": true, "without": false} {
				list := configs["feature."+name+"="+value].Search.Features
				if slices.Contains(list, name) != want || !slices.Equal(others(list), others(usual)) {
					t.Errorf("%s, %s %s: %v, beside %v", flags, value, name, list, usual)
				}
				if want == slices.Contains(usual, name) && !slices.Equal(list, usual) {
					t.Errorf("%s, %s %s: %v, and not the usual %v", flags, value, name, list, usual)
				}
			}
		}
	}
	configs := testenv.Must(planned(t, "", "formulas=none,"+formulas))(t)
	for label, c := range configs {
		if slices.Contains(c.Search.Features, "my_pits") == (label == "formulas=none") {
			t.Errorf("%s: %v", label, c.Search.Features)
		}
	}
}

func TestWhatWouldChangeNoRunIsRefused(t *testing.T) {
	for _, c := range []struct{ flags, varied, want string }{
		{"selection=rank", "algo=ga,ce", "selection is a setting of the algorithm simple"},
		{"", "algo=ga,ce selection=rank,roulette", "none of the sweep's optimisers"},
		{"algo=ga", "mutation-rate=0,1", "mutation-rate is a setting"},
		{"", "feature.holes=on,off", "with,without"},
		{"", "feature.hoels=with,without", "hoels"},
		{"", "feature.hoels=without", "hoels"},
		{"", "hole_depth=with,without", "feature.hole_depth=with,without"},
	} {
		_, err := planned(t, c.flags, strings.Fields(c.varied)...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.varied, err, c.want)
		}
	}
}
