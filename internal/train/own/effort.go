package own

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"stackwright/ga"
	"stackwright/tuner/search"
)

// This file sizes the generations. They are small while the scores rise, since many small steps go furthest.
// When the rise stalls, noise is taken to hide what is left to gain, and they grow.
//
// The search's effort is a generation's games, in multiples of the first population.

// firstPopulation returns the candidates in the first generation.
func (s *Settings) firstPopulation() int {
	genes := len(s.Params) - len(s.Fix)
	if s.Algorithm == ga.CMAES {
		pairs := math.Ceil(2 + 2*math.Log(float64(genes)))
		return cmp.Or(s.Population, 2*max(int(pairs), 3))
	}
	return cmp.Or(s.Population, 16+2*genes)
}

// populationAdapts reports whether more effort means more candidates. That is the better way: CMA-ES averages
// them, which cancels as much noise as more games for each would, and each shows something new.
func (s *Settings) populationAdapts() bool {
	return s.Algorithm == ga.CMAES && s.Population == 0 && s.Games == 0
}

func (s *Settings) describePopulation() string {
	if s.populationAdapts() {
		return fmt.Sprint("population from ", s.firstPopulation())
	}
	return fmt.Sprint("population ", s.firstPopulation())
}

// divideEffort returns the candidates of a generation, and the games that each plays.
func (s *Settings) divideEffort(effort float64) (candidates, games int) {
	first := s.firstPopulation()
	if s.populationAdapts() {
		pairs := math.Round(effort * float64(first) / 2)
		return min(2*int(pairs), ga.MaxPopulation), 1
	}
	return first, cmp.Or(s.Games, int(math.Round(effort)))
}

// trend is the candidates' mean fitness in the latest generations, oldest first.
type trend []float64

const (
	// Too few generations show nothing, and count as a rise.
	shortestTrend = 6
	// The scores rise if their rank correlation with time is high enough over either window.
	// The short one sees a new rise soon, and the long one sees a slow one.
	shortWindow, shortCorrelation = 12, 0.6
	longWindow, longCorrelation   = 30, 0.8
)

// with returns the trend after one more generation.
func (t trend) with(mean float64) trend { return slices.Concat(t.latest(longWindow-1), trend{mean}) }

func (t trend) latest(count int) trend { return t[max(len(t)-count, 0):] }

func (t trend) isRising() bool {
	switch {
	case len(t) < shortestTrend:
		return true
	case len(t) == longWindow && t.correlationWithTime() > longCorrelation:
		return true
	}
	return t.latest(shortWindow).correlationWithTime() > shortCorrelation
}

// isFlat reports whether the mean has not changed at all.
func (t trend) isFlat() bool { return len(t) >= shortestTrend && slices.Min(t) == slices.Max(t) }

func (t trend) correlationWithTime() float64 {
	times := make([]float64, len(t))
	for i := range times {
		times[i] = float64(i)
	}
	return search.RankCorrelation(t, times)
}

// Assess implements search.Problem.
func (p *problem) Assess(*generation) search.Assessment {
	const rise = 1.06
	// A generation has at most this many times the root of the games so far.
	// So the generations grow in number as they grow in size, however long the run.
	const mostPerRoot = 1.5

	mostGames := mostPerRoot * math.Sqrt(float64(p.next.Games))
	most := mostGames / float64(p.next.Settings.firstPopulation())
	assessment := search.Assessment{Noise: search.HighNoise, Rise: rise, Least: 1, Most: max(most, 1)}
	if p.next.Trend.isRising() {
		assessment.Noise = search.LowNoise
	}
	return assessment
}
