package ga

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
)

// cmaesRates are the strategy parameters for one generation.
type cmaesRates struct {
	// The weights w by rank, of the better half and of the worse. Each list sums to 1.
	positive, negative []float64

	sigmaPath float64 // c_σ, the learning rate of p_σ
	damping   float64 // d_σ, of the step size
	shapePath float64 // c_c, the learning rate of p_c

	covariance, scales shapeRates // of C and of D
}

// shapeRates are the learning rates of a matrix.
type shapeRates struct {
	rankOne float64 // c_1, for what the path shows
	rankMu  float64 // c_μ, for what the generation shows
}

// The shape's rates are those of Akimoto and Hansen, times these. In a pair the slope cancels, which leaves
// the rank-μ update less noise and lets it go faster. The path is slowed, since in a game that goes by the ratios
// of its weights it points outward, where nothing is to be gained.
const rankMuSpeed, rankOneSpeed = 1.5, 0.4

// mostRankMu keeps a shape from being that of one generation alone, however large, which noise would distort.
const mostRankMu = 0.4

func newCMAESRates(dimensions, population int) cmaesRates {
	n := float64(dimensions)
	lambda := float64(population)
	var r cmaesRates
	r.positive, r.negative = rankWeights(population)
	mu := 1 / dot(r.positive, r.positive) // μ_eff, the variance effective selection mass

	r.sigmaPath = (mu + 2) / (n + mu + 5)
	r.damping = 1 + 2*max(0, math.Sqrt((mu-1)/(n+1))-1) + r.sigmaPath

	// A matrix with fewer free numbers can be learnt faster.
	rankOne := func(free float64) float64 { return 1 / (2*(free/n+1)*math.Pow(n+1, 0.75) + mu/2) }
	ratesFor := func(free float64) shapeRates {
		samples := mu + 1/mu - 2 + lambda/(2*(lambda+5))
		return shapeRates{
			rankOne: rankOneSpeed * rankOne(free),
			rankMu:  min(rankMuSpeed*samples*rankOne(free), mostRankMu),
		}
	}
	freeInCovariance := n * (n + 1) / 2
	r.covariance = ratesFor(freeInCovariance)
	r.scales = ratesFor(n)
	r.shapePath = math.Sqrt(mu*rankOne(freeInCovariance)) / 2
	return r
}

// rankWeights returns the size of ln((λ + 1) / 2) - ln(rank), apart for the ranks where that is over and under 0.
func rankWeights(population int) (positive, negative []float64) {
	positive = make([]float64, population)
	negative = make([]float64, population)
	var positiveSum, negativeSum float64
	for k := range population {
		weight := math.Log(float64(population+1) / 2 / float64(k+1))
		positive[k] = max(weight, 0)
		negative[k] = max(-weight, 0)
		positiveSum += positive[k]
		negativeSum += negative[k]
	}
	floats.Scale(1/positiveSum, positive)
	floats.Scale(1/negativeSum, negative)
	return positive, negative
}

// isTie is true of two NaNs too.
func isTie(a, b float64) bool { return cmp.Compare(a, b) == 0 }

// shareAmongTies turns weights by rank into weights by candidate. Candidates that tie share theirs evenly.
// Breaking ties at random would only add noise, and in a game that is won or lost nearly all are ties.
func shareAmongTies(byRank []float64, order []int, fitness []float64) []float64 {
	weights := make([]float64, len(order))
	for first := 0; first < len(order); {
		end := first
		sum := 0.0
		for end < len(order) && isTie(fitness[order[end]], fitness[order[first]]) {
			sum += byRank[end]
			end++
		}
		for _, candidate := range order[first:end] {
			weights[candidate] = sum / float64(end-first)
		}
		first = end
	}
	return weights
}
