package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/run/sweep"
	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/weights"
)

// sweepOf returns a finished sweep whose runs have those final scores.
func sweepOf(settings, seeds int, score func(setting int) weights.Score) *Sweep {
	s := &Sweep{plan: sweep.Plan{Seeds: seeds}}
	rules := board.Rules{Objective: board.Survival, Height: 8, Randomizer: board.Bag}
	game := train.OurGame(rules)
	var validated history
	validated.add(validation(1, 1, 0))
	for i := range settings {
		g := group{label: fmt.Sprint("setting=", i)}
		for range seeds {
			g.runs = append(g.runs, Run{
				About:    train.About{Game: game},
				Progress: train.Progress{Work: 100, ValidatedOn: rules.Height},
				history:  validated,
				Test:     new(score(i)),
			})
		}
		s.groups = append(s.groups, g)
	}
	return s
}

// shareWithAClaim simulates sweeps whose first setting leads by that many standard deviations.
func shareWithAClaim(settings, seeds int, lead float64) float64 {
	sweeps := testenv.Size(1000, 4000)
	random := rand.New(rand.NewPCG(1, 2))
	score := func(setting int) weights.Score {
		x := random.NormFloat64()
		if setting == 0 {
			x += lead
		}
		return weights.Score{Mean: 1000 * math.Exp(x/4)}
	}
	claims := 0.0
	for range sweeps {
		if strings.Contains(fmt.Sprint(sweepOf(settings, seeds, score).Table()), "beyond chance") {
			claims++
		}
	}
	return claims / float64(sweeps)
}

func TestEqualSettingsAreSeldomToldApart(t *testing.T) {
	for settings, seeds := range map[int]int{2: 5, 3: 5, 4: 5, 6: 6, 8: 7} {
		share := shareWithAClaim(settings, seeds, 0)
		t.Logf("%d settings, %d seeds: %.3f", settings, seeds, share)
		if share == 0 || share > significance {
			t.Errorf("%d settings, %d seeds: a false claim in %.3f of the sweeps", settings, seeds, share)
		}
	}
}

func TestABetterSettingIsFound(t *testing.T) {
	for seeds, lead := range map[int]float64{5: 2.5, 10: 1.5} {
		share := shareWithAClaim(3, seeds, lead)
		t.Logf("%d seeds, a lead of %v: %.3f", seeds, lead, share)
		if share < 0.8 {
			t.Errorf("%d seeds find a lead of %v in only %.2f of the sweeps", seeds, lead, share)
		}
	}
}

// These are the figures in the manual.
func TestTheSeedsThatAreNeeded(t *testing.T) {
	for settings, needed := range map[int]int{2: 4, 3: 5, 4: 5, 5: 6, 7: 6, 8: 7, 13: 7} {
		verdict := func(seeds int) string {
			count := 0.0
			apart := func(int) weights.Score {
				count++
				return weights.Score{Mean: count}
			}
			return sweepOf(settings, seeds, apart).Table()[1].Verdict
		}
		short, enough := verdict(needed-1), verdict(needed)
		if short != fmt.Sprintf("too few seeds to tell: %d are needed", needed) || enough != "worse, beyond chance" {
			t.Errorf("%d settings: %q, and with one more seed %q", settings, short, enough)
		}
	}
}

func TestAnUnsoundScoreRanksNothing(t *testing.T) {
	for name, unsound := range map[string]weights.Score{
		"a floor":   {Mean: 9e9, Estimate: true, Floor: true, Height: 5},
		"rough":     {Mean: 9e9, Estimate: true, Stderr: 8e9},
		"cut short": {Mean: 9e9, Games: 10, Capped: 3},
	} {
		count := 0.0
		s := sweepOf(3, 5, func(setting int) weights.Score {
			count++
			if setting == 0 && count > 1 {
				return unsound
			}
			return weights.Score{Mean: count}
		})
		table := s.Table()
		if table[0].Label != "setting=2" || table[1].Verdict != "worse, beyond chance" {
			t.Errorf("%s: the others are not ranked: %v", name, table)
		}
		if last := table[2]; !strings.HasPrefix(last.Verdict, "undecided") || last.Mean+last.Median+last.P != "" {
			t.Errorf("%s: %v", name, last)
		}
		charts := s.Charts()
		if label := charts[0].Legend[0].Label; label != "setting=0 (undecided)" {
			t.Errorf("%s: its curve is named %q", name, label)
		}
		// The sound scores are about 10, so an axis that reached the others would have labels such as 1e9.
		if finals := string(testenv.Must(charts[1].Inline())(t)); strings.Contains(finals, ">1e") {
			t.Errorf("%s: it is drawn among the final scores", name)
		}
	}
}

// The values are from counting every way to deal the ranks.
func TestRankTest(t *testing.T) {
	for _, c := range []struct {
		a, b []float64
		want float64
	}{
		{[]float64{6, 7, 8, 9, 10}, []float64{1, 2, 3, 4, 5}, 2.0 / 252},
		{[]float64{5, 7, 8, 9, 10}, []float64{1, 2, 3, 4, 6}, 4.0 / 252},
		{[]float64{2, 2, 2}, []float64{1, 1, 2}, 8.0 / 20},
		{[]float64{2, 3, 3}, []float64{1, 1, 2}, 4.0 / 20},
		{[]float64{1, 1}, []float64{1, 1}, 1},
		{[]float64{2}, []float64{1}, 1},
	} {
		if got, swapped := rankTest(c.a, c.b), rankTest(c.b, c.a); testenv.Beyond(got-c.want, 1e-12) || got != swapped {
			t.Errorf("%v and %v: %v or %v, want %v", c.a, c.b, got, swapped, c.want)
		}
	}
}
