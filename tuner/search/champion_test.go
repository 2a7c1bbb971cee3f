package search_test

import (
	"slices"
	"testing"

	"stackwright/tuner/search"
)

type match = search.Match[string]

func validated(name string, mean, stderr float64) *search.Validation[string] {
	figure := search.Figure{Mean: mean, Stderr: stderr}
	return &search.Validation[string]{Candidate: name, Fitness: figure, Merit: figure, Low: new(mean - 2*stderr)}
}

func TestTheChampionsRule(t *testing.T) {
	for _, c := range []struct {
		lead, stderr float64
		exact        bool
		want         string
	}{
		{1, 1, false, "challenger"},
		{-1.9, 1, false, "challenger"}, // not clearly worse
		{-2.1, 1, false, "defender"},
		{0, 0, false, "challenger"},
		{0, 0, true, "defender"},
		{0.01, 0, true, "challenger"},
	} {
		var champion search.Champion[string]
		champion.Decide(5, match{
			Challenger: validated("challenger", 10+c.lead, c.stderr),
			Defender:   validated("defender", 10, 0),
			Lead:       search.Figure{Mean: c.lead, Stderr: c.stderr},
			Exact:      c.exact,
		})
		if champion.Holder != c.want || champion.Generation != 5 || (champion.Assured != nil) != c.exact {
			t.Errorf("%+v: %+v", c, champion)
		}
	}
}

func TestEvidenceCountsOnlyValidationsAndClearGains(t *testing.T) {
	var champion search.Champion[string]
	champion.Decide(1, match{Challenger: validated("first", 10, 1)})
	champion.Decide(2, match{})
	champion.Decide(3, match{Challenger: validated("lucky", 12, 4)})
	if champion.Improved != 1 || champion.Stale != 1 || *champion.Assured != 4 {
		t.Errorf("after a rough figure: %+v", champion)
	}

	// The differences on shared seeds show a gain that the scores themselves do not.
	champion.Decide(4, match{
		Challenger: validated("better", 11, 4),
		Defender:   validated("lucky", 10, 4),
		Lead:       search.Figure{Mean: 1, Stderr: 0.1},
		Paired:     true,
	})
	if champion.Improved != 4 || champion.Stale != 0 {
		t.Errorf("after a paired gain: %+v", champion)
	}
}

func TestOnlyEvidenceReplacesTheStart(t *testing.T) {
	for _, c := range []struct {
		name  string
		leads []float64 // in standard errors
		stays bool
	}{
		{"one fair lead", []float64{2}, true},
		{"luck in a long run", slices.Repeat([]float64{1.5, -1, 0.5, -1}, 100), true},
		{"one clear lead", []float64{4}, false},
		{"fair leads in a row, after a poor beginning", []float64{-20, 2, 1.5, 1.5}, false},
	} {
		champion := search.Champion[string]{Holder: "start", IsStart: true}
		for i, lead := range c.leads {
			champion.Decide(i+1, match{
				Challenger: validated("challenger", 10+lead, 1),
				Defender:   validated(champion.Holder, 10, 0),
				Lead:       search.Figure{Mean: lead, Stderr: 1},
			})
		}
		if champion.IsStart != c.stays || (champion.Holder == "start") != c.stays {
			t.Errorf("%s: %+v", c.name, champion)
		}
	}
}

func TestAFewLikeWinsDoNotReplaceTheStart(t *testing.T) {
	for seeds, stays := range map[int]bool{0: false, 4: true, 16: false} {
		champion := search.Champion[string]{Holder: "start", IsStart: true}
		champion.Decide(1, match{
			Challenger: validated("challenger", 1, 0),
			Defender:   validated("start", 0, 0),
			Lead:       search.Figure{Mean: 1},
			Seeds:      seeds,
		})
		if champion.IsStart != stays {
			t.Errorf("on %d seeds: %+v", seeds, champion)
		}
	}
}
