package ga

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Simple is the genetic algorithm of the textbooks.
const Simple Algorithm = "simple"

func init() { Register(Simple, func() Method { return &simple{} }) }

// simple is the generational genetic algorithm, on real genes. The first population is random. Each later one
// has the elite of the last, and is filled up with children: select two parents, cross them, mutate.
// Nothing adapts. Its Asked is the population, and its Mean the best member of the last one that was scored.
type simple struct {
	Base
	// These are as in Config, with the defaults filled in.
	Selection     Selection `json:"selection"`
	Tournament    int       `json:"tournament"`
	Logarithms    bool      `json:"logarithms,omitempty"`
	Crossover     Crossover `json:"crossover"`
	CrossoverRate float64   `json:"crossover_rate"`
	MutationRate  float64   `json:"mutation_rate"`
	// Sigma is the standard deviation of a mutation.
	Sigma float64 `json:"sigma"`
	// Survivors is the size of the elite.
	Survivors int `json:"survivors"`
}

const (
	// The defaults of Config.
	simpleTournament   = 3
	usualCrossoverRate = 0.9
	usualMutationRate  = 0.1

	// blendAlpha is how far beyond its parents a blended gene may lie, as a share of the distance between them.
	blendAlpha = 0.5
)

func (s *simple) Start(c Config) error {
	*s = simple{
		Base:          NewBase(c),
		Selection:     cmp.Or(c.Selection, TournamentSelection),
		Tournament:    cmp.Or(c.Tournament, simpleTournament),
		Logarithms:    c.Logarithms,
		Crossover:     cmp.Or(c.Crossover, BlendCrossover),
		CrossoverRate: valueOr(c.CrossoverRate, usualCrossoverRate),
		MutationRate:  valueOr(c.MutationRate, usualMutationRate),
		Sigma:         c.Sigma,
		Survivors:     eliteCount(c.Elite, c.Population),
	}
	if c.Tournament != 0 && s.Selection.RefusesTournament() {
		return fmt.Errorf("tournament is a setting of the selection %s, not of %s", TournamentSelection, s.Selection)
	}
	first, err := newFirstDistribution(c)
	err = errors.Join(err, s.Selection.Check(), s.Crossover.Check(), c.checkTournamentAndElite(),
		checkRate("crossover-rate", s.CrossoverRate), checkRate("mutation-rate", s.MutationRate))
	if err != nil {
		return err
	}
	s.Asked = first.generation(&s.Base)
	return nil
}

func checkRate(name string, rate float64) error {
	if !(rate >= 0 && rate <= 1) {
		return fmt.Errorf("%s is a chance: it must be from 0 to 1, not %v", name, rate)
	}
	return nil
}

// Widen does nothing, since the mutation keeps the size that it was given.
func (s *simple) Widen(float64) {}

func (s *simple) Ask() [][]float64 { return s.Asked }

// Tell breeds the next population.
func (s *simple) Tell(fitness []float64) {
	population := s.Asked
	order := s.Ranking(fitness)
	s.Mean = population[order[0]]

	// The elite survive unchanged.
	var next [][]float64
	for _, i := range order[:s.Survivors] {
		next = append(next, population[i])
	}

	// Children fill the rest, two at a time.
	pick := s.selector(fitness, order)
	for len(next) < s.Size {
		a := slices.Clone(population[pick()])
		b := slices.Clone(population[pick()])
		if s.Rand().Float64() < s.CrossoverRate {
			s.cross(a, b)
		}
		s.mutate(a)
		s.mutate(b)
		next = append(next, s.Project(a), s.Project(b))
	}
	s.Asked = next[:s.Size] // the last pair may have had room for only one
}

// selector returns a function that picks a parent's index. order has the indexes from best to worst.
func (s *simple) selector(fitness []float64, order []int) func() int {
	switch s.Selection {
	case RouletteSelection:
		return s.wheel(s.rouletteShares(fitness))
	case RankSelection:
		shares := make([]float64, s.Size)
		for place, i := range order {
			shares[i] = float64(s.Size - place) // the worst has 1
		}
		return s.wheel(shares)
	default:
		return func() int { return order[s.tournament()] }
	}
}

// tournament returns the best of a few places in the ranking, drawn at random.
func (s *simple) tournament() int {
	best := s.Size
	for range s.Tournament {
		best = min(best, s.Rand().IntN(s.Size))
	}
	return best
}

// rouletteShares returns shares in proportion to the fitnesses. A share cannot be negative, so if
// some fitness is, all are measured from the worst. A member that failed, with NaN or -Inf, gets none.
func (s *simple) rouletteShares(fitness []float64) []float64 {
	failed := func(f float64) bool { return math.IsNaN(f) || math.IsInf(f, -1) }
	scored := slices.DeleteFunc(slices.Clone(fitness), failed)
	if len(scored) == 0 {
		return slices.Repeat([]float64{1}, s.Size)
	}
	best := slices.Max(scored)
	zero := min(slices.Min(scored), 0)

	// Each share is given as a part of the best one's, so that their sum cannot overflow.
	shares := make([]float64, s.Size)
	for i, f := range fitness {
		switch {
		case failed(f):
		case f == best: // said apart, since all may be equal, or the best infinite
			shares[i] = 1
		case s.Logarithms:
			shares[i] = math.Exp(f - best)
		default:
			shares[i] = (f/2 - zero/2) / (best/2 - zero/2) // halved, so that the differences cannot overflow
		}
	}
	return shares
}

// wheel returns a function that picks an index, with a chance in proportion to its share.
func (s *simple) wheel(shares []float64) func() int {
	ends := make([]float64, len(shares)) // of each one's sector
	total := 0.0
	for i, share := range shares {
		total += share
		ends[i] = total
	}
	return func() int {
		ball := total * (1 - s.Rand().Float64()) // above 0, so that it never stops in an empty sector
		i, _ := slices.BinarySearch(ends, ball)
		return i
	}
}

// cross turns copies of two parents into their two children.
func (s *simple) cross(a, b []float64) {
	random := s.Rand()
	switch s.Crossover {
	case UniformCrossover:
		for i := range a {
			if random.Float64() < 0.5 {
				a[i], b[i] = b[i], a[i]
			}
		}
	case OnePointCrossover:
		cut := 1 + random.IntN(max(len(a)-1, 1)) // between two genes, if there are two
		for i := cut; i < len(a); i++ {
			a[i], b[i] = b[i], a[i]
		}
	case BlendCrossover: // Eshelman and Schaffer's BLX-α
		for i := range a {
			distance := math.Abs(a[i] - b[i])
			low := min(a[i], b[i]) - blendAlpha*distance
			width := (1 + 2*blendAlpha) * distance
			a[i] = withinReason(low + width*random.Float64())
			b[i] = withinReason(low + width*random.Float64())
		}
	}
}

// withinReason keeps a gene finite. Blending spreads a population that nothing selects, without end.
func withinReason(gene float64) float64 {
	const largest = 1e100
	return min(max(gene, -largest), largest)
}

// mutate adds a normal number to some of a child's genes.
func (s *simple) mutate(child []float64) {
	random := s.Rand()
	for i := range child {
		if random.Float64() < s.MutationRate {
			child[i] += s.Sigma * random.NormFloat64()
		}
	}
}
