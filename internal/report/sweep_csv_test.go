package report

import (
	"reflect"
	"testing"

	"gonum.org/v1/plot/plotter"

	"stackwright/internal/run/sweep"
	"stackwright/internal/train"
	"stackwright/weights"
)

func TestTheTableHasEachSettingsMeanAndDeviation(t *testing.T) {
	scores := []weights.Score{{Mean: 1}, {Mean: 2}, {Mean: 6}, {Floor: true}, {}, {}, {Mean: 9, Failed: 2}, {Mean: 9}}
	count := -1
	s := sweepOf(3, 3, func(int) weights.Score {
		count++
		return scores[min(count, len(scores)-1)]
	})
	want := `setting,runs,mean,sd,median,worst,best,median_pieces,p,verdict
setting=2,3,9,0,9,9,9,100,,the best median of those with sound scores; without 2 test games that failed
setting=0,3,3,2.6457513110645907,2,1,6,100,0.1,too few seeds to tell: 4 are needed
setting=1,3,,,,,,100,,undecided: only a floor or a rough score in 1 of 3 runs
`
	if got := string(s.tableCSV()); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	for _, table := range s.Tables() {
		if !IsTable(table.Data) || IsTable([]byte("setting,mine\n")) {
			t.Errorf("%s is not told from a user's file", table.Name)
		}
	}
}

func TestCurvesAverageTheRunsThatReachedEachGeneration(t *testing.T) {
	r := golfRun()
	r.About.Game.LowerIsBetter = true
	r.About.Game.Minimize = true
	g := group{label: "name==1,2", values: sweep.Setting{"=1,2"}, runs: []Run{r, r}}
	g.runs[0].About.Game.Work = "games"
	for _, bests := range [][]float64{{-9, -5, -2}, {-3, -5}} {
		add := g.tally()
		for i, best := range bests {
			figures := map[train.Column]float64{train.BestFitness: best, train.MeanFitness: 2 * best}
			if i == 1 { // the one validation, which holds from then on
				figures[train.ValidatedFitness] = -7
			}
			add(train.Record{Generation: i + 1, Work: int64(10 * (i + 1)), Figures: figures})
		}
	}
	s := Sweep{plan: sweep.Plan{Axes: []sweep.Axis{{Flag: "name"}}}, groups: []group{g}}
	want := `setting,name,generation,runs,mean_games,best_mean,best_sd,mean_mean,mean_sd,held_out_mean,held_out_sd
"name==1,2","'=1,2",1,2,10,6,4.242640687,12,8.485281374,,
"name==1,2","'=1,2",2,2,20,5,0,10,0,7,0
"name==1,2","'=1,2",3,1,30,2,,4,,7,
`
	if got := string(s.curvesCSV()); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	_, drawn, _ := g.generationCurves(measures[0])
	if !reflect.DeepEqual(drawn, plotter.XYs{{X: 1, Y: 6}, {X: 2, Y: 5}}) {
		t.Errorf("the plot has %v", drawn)
	}
}

func TestOnlyAPlainNumberMayBeginLikeAFormula(t *testing.T) {
	for _, text := range []string{"=1+1", "-holes", "-inf", "+Inf", "@x", " =A1", "\t1", "-1+1"} {
		if got := textCell(text); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"-1", "+.5", "-2.5e-3", "ga", "a=-1", ""} {
		if got := textCell(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
