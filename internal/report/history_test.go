package report

import (
	"math"
	"math/rand/v2"
	"testing"

	"stackwright/internal/testenv"
	"stackwright/internal/train"
)

// validation returns the record of a generation that costs 10, and has a validation.
func validation(generation int, fitness, stderr float64) train.Record {
	figures := map[train.Column]float64{train.ValidatedFitness: fitness, train.ValidatedStderr: stderr}
	return train.Record{Generation: generation, Work: int64(10 * generation), Figures: figures}
}

func TestPooledValidationsHaveTheErrorThatIsDrawn(t *testing.T) {
	const runs, generations, truth, noise = 200, 300, 50, 10
	random := rand.New(rand.NewPCG(1, 2))
	var errors, lastStderr moments // the first in standard errors
	for range runs {
		var h history
		for generation := 1; generation <= generations; generation++ {
			h.add(validation(generation, truth+noise*random.NormFloat64(), noise))
		}
		for _, p := range h.pools {
			errors.add((p.fitness.mean - truth) / p.stderr())
		}
		lastStderr.add(h.pools[len(h.pools)-2].stderr())
	}
	if testenv.Beyond(errors.mean, 0.05) || testenv.Beyond(errors.deviation()-1, 0.05) {
		t.Errorf("a point is %.3f ± %.3f standard errors from the truth", errors.mean, errors.deviation())
	}
	if lastStderr.mean > noise/5 {
		t.Errorf("a late point has an error of %.2f", lastStderr.mean)
	}
}

func TestARealGainIsNotBlurred(t *testing.T) {
	for _, stderr := range []float64{0, 0.01} {
		var h history
		for generation := 1; generation <= 40; generation++ {
			h.add(validation(generation, float64(generation/35), stderr))
		}
		for _, p := range h.pools {
			if p.fitness.mean != 0 && p.fitness.mean != 1 {
				t.Errorf("with an error of %v, generation %v has %v", stderr, p.generation.mean, p.fitness.mean)
			}
		}
	}
}

func TestARunThatIsSetBackIsNotDrawnTwice(t *testing.T) {
	var h history
	for _, generation := range []int{1, 2, 3, 1, 2} {
		h.add(validation(generation, 5, 0))
	}
	if len(h.stretches) != 2 || len(h.pools) != 2 {
		t.Errorf("%d stretches and %d pools", len(h.stretches), len(h.pools))
	}
}

func TestALongRunIsDrawnFromFewPointsThatMissNoGeneration(t *testing.T) {
	const generations = 100_000
	var h history
	for generation := 1; generation <= generations; generation++ {
		record := validation(generation, float64(generation), 0)
		record.Figures[train.BestFitness] = math.NaN()
		h.add(record)
	}
	averaged := 0
	for _, s := range h.stretches {
		averaged += s.figures[train.ValidatedFitness].count + s.figures[train.BestFitness].count
	}
	if len(h.stretches) > 400 || len(h.pools) > 600 || averaged != generations || h.stretches[0].generation.mean != 1 {
		t.Errorf("%d stretches of %d generations, and %d pools", len(h.stretches), averaged, len(h.pools))
	}
}

func TestASweepsCurveEndsAtTheFinalTest(t *testing.T) {
	r := golfRun()
	r.history.add(validation(1, 1, 0.1))
	_, median, _ := group{runs: []Run{r}}.quartileCurves()
	first, last := median[0], median[len(median)-1]
	if first.Y != 1 || last.Y != r.Test.Mean {
		t.Errorf("the curve goes from %v to %v", first, last)
	}
}
