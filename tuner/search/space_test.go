package search_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/tuner/search"
)

// steer returns the steering that gives the weight x a range.
func steer(t *testing.T, text string) *search.Steering {
	var steering search.Steering
	steering.SetRanges(map[string]search.Range{"x": testenv.Must(search.ParseRange(text))(t)})
	return &steering
}

func spaceOf(s *search.Steering, start map[string]float64) search.Space {
	return s.Space([]string{"x"}, start, func(int) float64 { return 1 })
}

func TestASearchBeginsInTheMiddleOfItsRange(t *testing.T) {
	for text, want := range map[string]float64{
		"1:9": 5, "1:9:int": 5, "-1:1:int": 0, "::int": 0, "1:100:log": 10, "-16:-1:log": -4,
	} {
		space := spaceOf(steer(t, text), nil)
		if got := space.Weights(space.Start())[0]; got != want || math.Signbit(got) != math.Signbit(want) {
			t.Errorf("%s begins at %v", text, got)
		}
	}
}

func TestAStartIsKeptAsNearlyAsItsRangeAllows(t *testing.T) {
	for _, c := range []struct {
		text       string
		from, want float64
	}{
		{"1:9:int", 2.6, 3}, {"1:9:int", 40, 9}, {"::int", -0.2, 0},
		{"1e-5:1:log", 0.003, 0.003}, {"1e-5:1:log", -7, 1e-5}, {"-9:-1:log", -2.7, -2.7},
	} {
		space := spaceOf(steer(t, c.text), map[string]float64{"x": c.from})
		if got := space.Weights(space.Start())[0]; got != c.want || math.Signbit(got) != math.Signbit(c.want) {
			t.Errorf("%v in %s begins at %v", c.from, c.text, got)
		}
	}
}

func TestEveryIntegerHasAnEqualShare(t *testing.T) {
	space := spaceOf(steer(t, "-2:2:int"), nil)
	counts := map[float64]int{}
	for i := range 8000 { // genes from -4 to 4, which is the range and its mirror images
		counts[space.Weights([]float64{(float64(i)+0.5)/1000 - 4})[0]]++
	}
	for value := -2.0; value <= 2; value++ {
		if counts[value] != 1600 {
			t.Fatal(counts)
		}
	}
	if grain := space.Grains()[0]; grain != 0.8 {
		t.Error(grain)
	}
}

func TestALogScaleGivesEachDecadeAnEqualShare(t *testing.T) {
	space := spaceOf(steer(t, "1e-4:1:log"), nil)
	for gene, want := range map[float64]float64{-2: 1e-4, -1: 1e-3, 1: 0.1, 2: 1, 3: 0.1} {
		got := space.Weights([]float64{gene})
		if testenv.Beyond(got[0]/want-1, 1e-12) || got[0] < 1e-4 || got[0] > 1 {
			t.Errorf("%v gives %v", gene, got)
		}
		if back := space.Genes(got)[0]; gene < 3 && testenv.Beyond(back-gene, 1e-12) {
			t.Errorf("%v comes back as %v", gene, back)
		}
	}
	if !slices.Equal(space.Grains(), []float64{0}) || !slices.Equal(space.Reach(), []float64{2}) {
		t.Error(space.Grains(), space.Reach())
	}
}

func TestRangesThatCannotBeSearched(t *testing.T) {
	for text, want := range map[string]string{
		"0:1:log": "both be positive", "-1:1:log": "both be positive", "1::log": "both of its ends",
		"1e-200:1:log": "from 0", "0.5:3:int": "whole numbers", "3:3:int": "low end",
	} {
		if err := steer(t, text).Check([]string{"x"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAnInheritedIntegerIsFixedOnlyAtAWholeNumber(t *testing.T) {
	names := []string{"x", "y"}
	for value, allowed := range map[float64]bool{30: true, 2.5: false} {
		steering := search.Steering{Fix: map[string]float64{"x": value}}
		steering.Inherit(*steer(t, "1:9:int"), names)
		if err := steering.Check(names); (err == nil) != allowed || !slices.Equal(steering.Integers(), names[:1]) {
			t.Errorf("%v: %v", value, err)
		}
	}
}

func FuzzParseRange(f *testing.F) {
	for _, text := range []string{"1:9:int", ":3", "1e-5:1:log", "-1e30:1e30:int"} {
		f.Add(text, 1.5)
	}
	f.Fuzz(func(t *testing.T, text string, gene float64) {
		r, err := search.ParseRange(text)
		if err != nil {
			return
		}
		steering := steer(t, r.String())
		if steering.Ranges()["x"] != r {
			t.Errorf("%q is written as %v", text, r)
		}
		if steering.Check([]string{"x"}) != nil || !(math.Abs(gene) < 1e14) {
			return
		}
		x := spaceOf(steering, nil).Weights([]float64{gene})[0]
		if !(x >= r.Bounds[0] && x <= r.Bounds[1]) || r.Scale == search.Integer && x != math.Trunc(x) {
			t.Errorf("%v in %v gives %v", gene, r, x)
		}
	})
}
