package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
	"stackwright/weights"
)

// golfRun is a run of a game that this package knows nothing of, with those columns in its history.
func golfRun(columns ...train.Column) Run {
	game := train.Game{
		Name: "golf", Work: "rounds", WorkAxis: "rounds walked", Unit: "birdies", FitnessUnit: "birdies",
		Fitness:  func(s *weights.Score) float64 { return s.Mean },
		Describe: func(s *weights.Score) string { return fmt.Sprint(s.Mean, " birdies") },
	}
	r := Run{
		Name:     "<b>links</b>",
		About:    train.About{Game: game, Weights: []string{"loft"}, DiversityNote: "In clubs."},
		Progress: train.Progress{Generation: 2, Work: 20},
		Test:     &weights.Score{Mean: 3},
	}
	for generation := 1; generation <= 2; generation++ {
		record := train.Record{Generation: generation, Work: int64(10 * generation), Weights: []float64{1}}
		record.Figures = map[train.Column]float64{}
		for _, column := range columns {
			record.Figures[column] = float64(generation)
		}
		r.history.add(record)
	}
	return r
}

func TestAPageTakesItsWordsFromTheTraining(t *testing.T) {
	page := string(testenv.Must(Page([]Run{golfRun(train.ValidatedFitness, train.Diversity)}, nil))(t))
	for _, want := range []string{"golf ·", "rounds walked", "3 birdies, on test seeds", "In clubs.", "&lt;b&gt;links"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if strings.Contains(page, "pieces") || strings.Contains(page, "<b>") {
		t.Errorf("the page speaks of pieces, or has a user's markup:\n%s", page)
	}
}

func TestAPageSetsTheResultBesideOthersAndCountsFailures(t *testing.T) {
	r := golfRun(train.ValidatedFitness)
	r.Progress.Failures = train.Failures{Games: 4, First: "the ball was <lost>"}
	r.Beside.Start = &train.Comparison{Role: train.GivenStart, Score: &weights.Score{Mean: 1}, Verdict: train.Better}
	r.Beside.Shipped = &train.Comparison{
		Role: train.BestShipped, Name: "pro", Score: &weights.Score{Mean: 9}, Verdict: train.Worse,
	}
	page := string(testenv.Must(Page([]Run{r}, nil))(t))
	for _, want := range []string{"Its start: 1 birdies", "pro: 9 birdies", "4 of 20 games failed", "&lt;lost&gt;"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestOnlyTheColumnsThatARunHasAreDrawn(t *testing.T) {
	for want, columns := range map[string][]train.Column{
		"fitness:2 progress:1 weights-1:1":             {train.ValidatedFitness},
		"fitness:3 progress:1 diversity:1 weights-1:1": {train.ValidatedFitness, train.MedianFitness, train.Diversity},
	} {
		var drawn []string
		for _, c := range Charts([]Run{golfRun(columns...)}, nil) {
			drawn = append(drawn, fmt.Sprint(c.ID, ":", len(c.Legend)))
		}
		if got := strings.Join(drawn, " "); got != want {
			t.Errorf("the charts and their keys are %s, want %s", got, want)
		}
	}
}

func TestFolderNamesAreJustLongEnough(t *testing.T) {
	got := FolderNames([]string{"/x/a/run", "/x/b/run", "/x/b/run"})
	if want := []string{"a/run", "b/run", "b/run"}; !slices.Equal(got, want) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestTheMedianOfAnEvenNumberLiesBetween(t *testing.T) {
	if got := quantile([]float64{4, 1, 9, 2}, 0.5); got != 3 {
		t.Error(got)
	}
	if got := quantile([]float64{7}, 0.25); got != 7 {
		t.Error(got)
	}
}
