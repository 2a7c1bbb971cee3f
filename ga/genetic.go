package ga

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Genetic is a real-coded genetic algorithm.
const Genetic Algorithm = "ga"

// MaxParents is the most parents that a child can have.
const MaxParents = 1000

func init() { Register(Genetic, func() Method { return &genetic{} }) }

// genetic breeds each generation from the last.
//
// Parents win tournaments. Crossover takes many parents at once, after
// Kobayashi's real-coded ensemble crossover (REX): a child is their centroid
// plus a random mix of their offsets from it. Averaging cancels the parents'
// luck, and the offsets keep the population's shape. Gaussian mutation keeps the
// population from collapsing; its size follows the population's progress. The
// elite survive unchanged, and are scored afresh like everyone else.
type genetic struct {
	Base
	Ranked   [][]float64 `json:"ranked,omitempty"` // the last generation, best first
	Mutation float64     `json:"mutation"`         // standard deviation in each coordinate
	Drift    []float64   `json:"drift"`            // the centre's recent steps, each in units of chance
	// These are as in Config.
	Tournament int      `json:"tournament,omitempty"`
	Parents    int      `json:"parents,omitempty"`
	Elite      *float64 `json:"elite,omitempty"`
}

const (
	// The defaults of Config.
	usualTournament = 5
	usualParents    = 24
	usualElite      = 0.05

	// inherited is the share of the parents' spread that crossover passes on.
	inherited = 0.85
	// The mutation stays between these shares of the population's spread.
	leastMutation, mostMutation = 0.35, 0.7
	// adaptation is the rate at which the mutation and the drift follow new evidence.
	adaptation = 0.3
)

func (g *genetic) Start(c Config) error {
	*g = genetic{
		Base:       NewBase(c),
		Mutation:   c.Sigma,
		Drift:      make([]float64, len(c.Start)),
		Tournament: c.Tournament,
		Parents:    c.Parents,
		Elite:      c.Elite,
	}
	if c.Parents < 0 || c.Parents > MaxParents {
		return fmt.Errorf("parents must be 1 to %d, not %d", MaxParents, c.Parents)
	}
	return c.checkTournamentAndElite()
}

func (g *genetic) Widen(factor float64) { g.Mutation = g.LimitSigma(g.Mutation * factor) }

func (g *genetic) tournamentSize() int { return cmp.Or(g.Tournament, usualTournament) }

func (g *genetic) Ask() [][]float64 {
	survivors := min(eliteCount(g.Elite, g.Size), len(g.Ranked)) // the first generation has no parents
	g.Asked = slices.Clone(g.Ranked[:survivors])
	for len(g.Asked) < g.Size {
		child := slices.Clone(g.Mean)
		if len(g.Ranked) > 0 {
			child = g.crossover()
		}
		floats.AddScaled(child, g.Mutation, g.Gaussian())
		g.Asked = append(g.Asked, g.Project(child))
	}
	return g.Asked
}

// tournament returns the best of a few members drawn at random.
func (g *genetic) tournament() []float64 {
	random := g.Rand()
	best := len(g.Ranked)
	for range g.tournamentSize() {
		best = min(best, random.IntN(len(g.Ranked)))
	}
	return g.Ranked[best]
}

// crossover returns c + sum of xi(k) (parent(k) - c), where c is the parents'
// centroid and xi(k) is normal with variance inherited²/parents.
func (g *genetic) crossover() []float64 {
	random := g.Rand()
	shares := make([]float64, cmp.Or(g.Parents, usualParents))
	parentCount := float64(len(shares))
	mean := 0.0
	for k := range shares {
		shares[k] = random.NormFloat64() * inherited / math.Sqrt(parentCount)
		mean += shares[k] / parentCount
	}
	// Multiplied out, each parent counts 1/parents + xi - mean(xi) times. So the centroid is never formed.
	child := make([]float64, len(g.Mean))
	for _, xi := range shares {
		floats.AddScaled(child, 1.0/parentCount+xi-mean, g.tournament())
	}
	return child
}

// odds returns each rank's chance of winning a tournament.
func (g *genetic) odds() []float64 {
	odds := make([]float64, g.Size)
	// The winner's rank is at least k if that of every member is.
	atLeast := func(k int) float64 {
		return math.Pow(1-float64(k)/float64(g.Size), float64(g.tournamentSize()))
	}
	for k := range odds {
		odds[k] = atLeast(k) - atLeast(k+1)
	}
	return odds
}

func (g *genetic) Tell(fitness []float64) {
	order := g.Ranking(fitness)
	odds := g.odds()
	next := weightedMean(g.Asked, order, odds) // where the average parent lies
	g.adapt(next, odds)
	g.Mean = next
	g.Ranked = g.Ranked[:0]
	for _, i := range order {
		g.Ranked = append(g.Ranked, g.Asked[i])
	}
	g.Asked = nil
}

// adapt grows the mutation while selection keeps pushing the centre one way by
// more than chance would, and shrinks it otherwise.
func (g *genetic) adapt(next, odds []float64) {
	offset := func(x []float64) []float64 { return g.Tangent(floats.SubTo(make([]float64, len(x)), x, g.Mean)) }
	spread := 0.0 // the mean squared distance from the centre
	for _, x := range g.Asked {
		d := offset(x)
		spread += dot(d, d) / float64(g.Size)
	}
	if spread == 0 {
		return
	}
	// Under random selection the step's expected squared length is chance.
	chance := spread * dot(odds, odds)
	// The drift is a fading sum of steps, scaled so that chance alone gives it a length of about 1.
	floats.Scale(1-adaptation, g.Drift)
	floats.AddScaled(g.Drift, math.Sqrt(adaptation*(2-adaptation)/chance), offset(next))
	change := adaptation * (min(length(g.Drift), 2) - 1)
	mutation := g.Mutation * math.Exp(change)

	deviation := math.Sqrt(spread / float64(len(g.Mean)))
	mutation = min(max(mutation, leastMutation*deviation), mostMutation*deviation)
	g.Mutation = g.LimitSigma(mutation)
}
