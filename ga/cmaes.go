package ga

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// CMAES is the covariance matrix adaptation evolution strategy.
const CMAES Algorithm = "cmaes"

func init() { Register(CMAES, func() Method { return &cmaes{} }) }

// cmaes follows Hansen, "The CMA Evolution Strategy: A Tutorial" (arXiv:1604.00772), whose symbols the comments
// use. It has the negative weights, and two later additions that get more from each candidate:
//
//   - Mirrored orthogonal sampling (Wang, Emmerich and Bäck, Evolutionary Computation, 2019); see Ask.
//   - Diagonal decoding (Akimoto and Hansen, Evolutionary Computation, 2020); see cmaes_shape.go.
//
// A candidate is m + σ D y, where y = C^(1/2) z and z is standard normal.
type cmaes struct {
	Base                // its Mean is m
	Sigma     float64   `json:"sigma"`      // σ, the step size
	Scales    []float64 `json:"scales"`     // the diagonal of D, whose root mean square is 1
	SigmaPath []float64 `json:"sigma_path"` // p_σ, the conjugate evolution path
	ShapePath []float64 `json:"shape_path"` // p_c, the evolution path
	// Covariance is C, row by row, with ones on its diagonal. It is nil beyond mostCorrelated coordinates.
	Covariance []float64 `json:"covariance,omitempty"`

	// Between Ask and Tell:
	Whites     [][]float64 `json:"whites,omitempty"`     // each candidate's z
	Steps      [][]float64 `json:"steps,omitempty"`      // and its y
	Elongation float64     `json:"elongation,omitempty"` // C's longest axis over its shortest
}

func (c *cmaes) Start(config Config) error {
	n := len(config.Start)
	c.Base = NewBase(config)
	c.Sigma = config.Sigma
	c.Scales = slices.Repeat([]float64{1}, n)
	c.SigmaPath = make([]float64, n)
	c.ShapePath = make([]float64, n)
	if n <= mostCorrelated {
		c.Covariance = identity(n)
	}
	return nil
}

func (c *cmaes) Widen(factor float64) { c.Sigma = c.LimitSigma(c.Sigma * factor) }

// Resize implements Adjustable.
func (c *cmaes) Resize(population int) { c.Size = population }

// MoveTo implements Adjustable.
func (c *cmaes) MoveTo(center []float64) {
	c.Mean = slices.Clone(center)
	clear(c.SigmaPath)
	clear(c.ShapePath)
}

// Deviations implements Adjustable.
func (c *cmaes) Deviations() []float64 {
	return floats.ScaleTo(make([]float64, len(c.Scales)), c.Sigma, c.Scales)
}

// SetDeviations implements Adjustable.
func (c *cmaes) SetDeviations(deviations []float64) {
	floats.ScaleTo(c.Scales, 1/c.Sigma, deviations)
	c.moveScaleIntoSigma()
}

// Ask draws candidates in pairs, on opposite sides of the mean. Whatever the two have in common,
// such as their distance from the optimum's ridge, then cancels, and their difference is the slope alone.
func (c *cmaes) Ask() [][]float64 {
	root := c.covarianceRoot()
	c.forgetCandidates()
	c.Elongation = root.elongation
	for _, white := range c.orthogonalNormals((c.Size+1)/2, c.radialWhite(root)) {
		step := root.times(white)
		c.addCandidate(white, step)
		if len(c.Asked) < c.Size {
			c.addCandidate(negated(white), negated(step))
		}
	}
	return c.Asked
}

// orthogonalNormals returns standard normal vectors. As far as there is room they are at right angles
// to each other, so that no pair asks what another has asked. All are at right angles to avoided, if that is given.
func (c *cmaes) orthogonalNormals(count int, avoided []float64) [][]float64 {
	room := len(c.Mean)
	if avoided != nil {
		room--
	}
	var normals [][]float64
	for k := range count {
		z := c.Gaussian()
		removePart(z, avoided)
		drawnLength := length(z)
		// Gram and Schmidt's method, anew after each full set of axes.
		for _, earlier := range normals[k-k%room:] {
			removePart(z, earlier)
		}
		floats.Scale(drawnLength/length(z), z)
		normals = append(normals, z)
	}
	return normals
}

func (c *cmaes) addCandidate(white, step []float64) {
	c.Asked = append(c.Asked, c.Project(c.stepFromMean(step)))
	c.Whites = append(c.Whites, white)
	c.Steps = append(c.Steps, step)
}

// stepFromMean returns m + σ D y.
func (c *cmaes) stepFromMean(step []float64) []float64 {
	x := slices.Clone(c.Mean)
	for i := range x {
		x[i] += c.Sigma * c.Scales[i] * step[i]
	}
	return x
}

func (c *cmaes) forgetCandidates() {
	c.Asked = nil
	c.Whites = nil
	c.Steps = nil
	c.Elongation = 0
}

func (c *cmaes) Tell(fitness []float64) {
	defer c.forgetCandidates()
	order := c.Ranking(fitness)
	if isTie(fitness[order[0]], fitness[order[len(order)-1]]) { // nothing can be learnt
		return
	}
	rates := newCMAESRates(len(c.Mean), len(fitness))
	positive := shareAmongTies(rates.positive, order, fitness)
	negative := shareAmongTies(rates.negative, order, fitness)
	stride := strideForTies(rates.positive, positive)
	if chanceLength(positive) == 0 {
		stride = 1
		breakSymmetry(positive)
	}

	// Selection and recombination: ⟨y⟩ = Σ w_i y_i, and m ← m + σ D ⟨y⟩.
	step := weightedSum(c.Steps, positive)
	white := weightedSum(c.Whites, positive)
	travel := c.extendPaths(rates, step, white, chanceLength(positive))
	floats.Scale(stride, step)
	c.Mean = c.stepFromMean(step)

	rates.scales.rankMu = min(stride*rates.scales.rankMu, 1) // the few bad ones must be able to shorten the steps too
	c.adaptScales(rates, positive, negative)
	if c.Covariance != nil {
		c.adaptCovariance(rates, positive, negative)
	}

	// Cumulative step-size adaptation: σ ← σ exp(c_σ / d_σ (‖p_σ‖ / E‖N(0, I)‖ - 1)), here by a factor of e at most.
	c.Sigma *= math.Exp(min(1, rates.sigmaPath/rates.damping*(travel-1)))

	if c.Normalize {
		c.returnToUnitLength()
	}
	c.moveScaleIntoSigma()
}

// strideForTies returns the factor that gives a step its usual length back. If nearly all
// candidates tie, their weights are nearly equal, and the mean would hardly move away from the few bad ones.
func strideForTies(byRank, shared []float64) float64 {
	const longest = 4
	even := 1 / float64(len(byRank)) // the sum of squares of equal weights
	unevenByRank := dot(byRank, byRank) - even
	unevenShared := dot(shared, shared) - even
	if unevenShared*longest*longest <= unevenByRank {
		return longest
	}
	return math.Sqrt(unevenByRank / unevenShared)
}

// chanceLength returns the standard deviation that ⟨z⟩ would have if the ranking were pure luck.
// It is the tutorial's 1 / √μ_eff, but allows for the two of a pair pulling against each other.
func chanceLength(weights []float64) float64 {
	squares := 0.0
	for pair := range slices.Chunk(weights, 2) {
		pull := pair[0]
		if len(pair) == 2 {
			pull -= pair[1]
		}
		squares += pull * pull
	}
	return math.Sqrt(squares)
}

// breakSymmetry gives each pair's weight to its first. It is for a generation in which every pair has tied,
// as at the bottom of a round hole, which the mean would otherwise never leave.
func breakSymmetry(weights []float64) {
	for i := 1; i < len(weights); i += 2 {
		weights[i-1] += weights[i]
		weights[i] = 0
	}
}

// extendPaths adds a step to both evolution paths. It returns the length of p_σ, in lengths that luck would give.
func (c *cmaes) extendPaths(rates cmaesRates, step, white []float64, chance float64) (travel float64) {
	// Cumulation for the step size: p_σ ← (1 - c_σ) p_σ + √(c_σ (2 - c_σ) μ_eff) ⟨z⟩.
	floats.Scale(1-rates.sigmaPath, c.SigmaPath)
	floats.AddScaled(c.SigmaPath, math.Sqrt(rates.sigmaPath*(2-rates.sigmaPath))/chance, white)
	warmUp := math.Sqrt(1 - math.Pow(1-rates.sigmaPath, 2*float64(c.Generation))) // since p_σ began at 0
	travel = length(c.SigmaPath) / warmUp / expectedNormalLength(c.freedom())

	// Cumulation for C: p_c ← (1 - c_c) p_c + h_σ √(c_c (2 - c_c) μ_eff) ⟨y⟩.
	// The Heaviside function h_σ stalls p_c while σ is far too small, so that C does not grow in its place.
	floats.Scale(1-rates.shapePath, c.ShapePath)
	if travel < 1.4+2/float64(len(c.Mean)+1) {
		floats.AddScaled(c.ShapePath, math.Sqrt(rates.shapePath*(2-rates.shapePath))/chance, step)
	}
	return travel
}

// expectedNormalLength approximates E‖N(0, I)‖.
func expectedNormalLength(dimensions int) float64 {
	n := float64(dimensions)
	return math.Sqrt(n) * (1 - 1/(4*n) + 1/(21*n*n))
}
