package own

import (
	"cmp"
	"math"
	"slices"

	"stackwright/ga"
	"stackwright/tuner/search"
)

// This file keeps the candidates neither too near each other nor too far apart, in each gene.
//
// Nothing tells us a parameter's scale. If its steps are so short that noise hides their effect, an optimiser
// cannot learn that they should be longer. So while the search stalls it sends scouts: pairs of players that
// differ from the centre in one gene alone, far to either side. If neither does badly, that gene's steps are stretched.

const (
	// There is a pair of scouts for this many candidates.
	candidatesPerPair = 24
	// A scout goes this many times as far as a candidate goes in all genes together.
	scoutReach = 2.5
	// A scout does badly if it beats less than this share of the candidates.
	scoutShare = 0.25
	// stretch is the factor by which the steps then grow.
	stretch = 3.0
	// While all candidates score alike, all steps grow by this factor, and are no shorter than the first.
	widenOnPlateau = 1.3
	// A stalled search takes no longer steps than this many first ones. Otherwise it would send
	// a parameter that does nothing off to infinity, and all of them in a game that goes by their ratios.
	longestStalledStep = 1e4
)

// scoutsFor returns how many scouts go with a generation.
func (s *State) scoutsFor(candidates int) int {
	if s.Trend.isRising() || s.Settings.Algorithm.IsTextbook() || s.Settings.Games > 0 {
		return 0
	}
	genes := len(s.Average)
	return 2 * min(max(candidates/candidatesPerPair, 1), genes)
}

// scoutedGene returns the gene of one of the generation's pairs. The genes take turns.
func (p *problem) scoutedGene(pair int) int { return (p.next.Scouted + pair) % len(p.next.Average) }

// scouts returns the parameters of the generation's scouts, pair by pair.
func (p *problem) scouts() (scouts [][]float64) {
	if p.plan.scouts == 0 {
		return nil
	}
	center := p.generation.Optimizer.Center()
	spread := deviations(p.generation)
	for pair := range p.plan.scouts / 2 {
		gene := p.scoutedGene(pair)
		distance := scoutReach * math.Sqrt(float64(len(center))) * spread[gene]
		for _, side := range []float64{-1, 1} {
			genes := slices.Clone(center)
			genes[gene] += side * distance
			scouts = append(scouts, p.Candidate(genes))
		}
	}
	return scouts
}

// deviations returns the standard deviation of a generation's candidates in each gene.
func deviations(g *generation) []float64 {
	if optimizer, ok := g.Optimizer.(ga.Adjustable); ok {
		return optimizer.Deviations()
	}
	spread := make([]float64, len(g.Genes[0]))
	for gene := range spread {
		var values []float64
		for _, genes := range g.Genes {
			values = append(values, genes[gene])
		}
		spread[gene] = math.Sqrt(search.Variance(values))
	}
	return spread
}

// shortGenes returns those whose scouts have both done well enough.
func (p *problem) shortGenes(g *generation) (genes []int) {
	if len(p.scouted) == 0 {
		return nil
	}
	// To beat scoutShare of the candidates is to beat this one.
	// This goes by the means as they are: a scout that is among the many at a cap has not done badly.
	var means []float64
	for _, entry := range g.Ranking {
		means = append(means, entry.Sample.mean)
	}
	slices.Sort(means)
	bar := means[int(math.Ceil(scoutShare*float64(len(means))))-1]
	doneWell := func(scout sample) bool { return cmp.Less(bar, scout.mean) }
	for pair := range len(p.scouted) / 2 {
		if doneWell(p.scouted[2*pair]) && doneWell(p.scouted[2*pair+1]) {
			genes = append(genes, p.scoutedGene(pair))
		}
	}
	return genes
}

// Prepare implements search.Problem.
func (p *problem) Prepare(g *generation) error {
	short := p.shortGenes(g)
	p.next.Scouted = p.scoutedGene(p.plan.scouts / 2)

	optimizer, ok := g.Optimizer.(ga.Adjustable)
	if !ok {
		p.widenAll(g, len(short))
		return nil
	}
	spread := optimizer.Deviations()
	for _, gene := range short {
		if spread[gene] < longestStalledStep {
			spread[gene] *= stretch
		}
	}
	if p.next.Trend.isFlat() {
		// This is a plateau, or the top of a peak, which may not be the highest. The champion is safe either way.
		for gene := range spread {
			spread[gene] = max(widenOnPlateau*spread[gene], 1)
		}
	}
	if !p.next.Trend.isRising() {
		holdBack(spread, p.longestStep)
	}
	isLost := p.fellBehind && !p.next.Title.Exact && !p.next.Trend.isRising()
	if isLost && p.next.Spread != nil {
		p.returnToChampion(g, optimizer, spread)
	}
	p.next.Settings.limitSpread(spread, p.space)
	optimizer.SetDeviations(spread)
	if p.plan.validationGames > 0 {
		p.next.Spread = spread
	}
	return nil
}

// returnToChampion takes a lost search back, and shortens its spread in place.
// Steps that were too long have led it to where all is noise, and nothing there points the way back.
func (p *problem) returnToChampion(g *generation, optimizer ga.Adjustable, spread []float64) {
	p.next.Average = p.space.Genes(g.Champion.Holder)
	optimizer.MoveTo(p.next.Average)
	for gene := range spread {
		spread[gene] = min(spread[gene], p.next.Spread[gene]) / 2
	}
}

// holdBack shortens all steps alike, so that the longest is within longestStalledStep, or no longer than it was.
func holdBack(spread []float64, longestBefore float64) {
	factor := min(max(longestStalledStep, longestBefore)/slices.Max(spread), 1)
	for gene := range spread {
		spread[gene] *= factor
	}
}

// firstSpread returns each gene's standard deviation in the first generation.
func (s *Settings) firstSpread(space search.Space) []float64 {
	// A generation points the way in only a few dimensions, and moves the centre at random in the rest.
	// With more genes than this, steps of full length would lose more in those than they gain.
	const mostAtFullLength = 30
	genes := len(space.Start())
	deviation := 1.0
	if s.Sigma == nil {
		deviation = min(math.Sqrt(mostAtFullLength/float64(genes)), 1)
	}
	spread := slices.Repeat([]float64{deviation}, genes)
	s.limitSpread(spread, space)
	return spread
}

// limitSpread keeps each gene's standard deviation to what suits its range.
func (s *Settings) limitSpread(spread []float64, space search.Space) {
	// With longer steps, so many candidates are mirrored at the bounds that the slope is blurred.
	const stepsInRange = 6
	// An integer's steps stay long enough to try its neighbours now and then: a few times in each generation.
	leastGrains := min(0.25, 3/float64(len(spread)))

	widths := space.Widths()
	grains := space.Grains()
	for gene := range spread {
		most := widths[gene] / stepsInRange
		if s.Sigma != nil { // which a gene of 1 stands for
			most = max(most, 1)
		}
		spread[gene] = max(min(spread[gene], most), leastGrains*grains[gene])
	}
}

// widenAll is for an optimiser that has one spread for all genes. It widens that if the centre is on its way
// and has left its average far behind, or on a plateau, or if some genes' steps are short.
func (p *problem) widenAll(g *generation, shortGenes int) {
	const farBehind, widenToTravel, widenForScouts = 1.5, 1.6, 1.3
	diversity := search.Diversity(g.Genes, g.Center)
	switch {
	case search.Distance(g.Center, p.next.Average) > farBehind*diversity:
		g.Optimizer.Widen(widenToTravel)
	case diversity > longestStalledStep:
	case p.next.Trend.isFlat():
		g.Optimizer.Widen(widenOnPlateau)
	case shortGenes > 0:
		shortShare := float64(shortGenes) / float64(p.plan.scouts/2)
		g.Optimizer.Widen(math.Pow(widenForScouts, shortShare))
	}
}
