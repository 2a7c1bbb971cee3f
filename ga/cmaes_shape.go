package ga

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// This file learns the shape of CMA-ES's distribution, D C D. The diagonal D has each coordinate's scale, and C has
// the correlations. D has far fewer numbers, so it is learnt far sooner, which matters when a scale was badly guessed.

// mostCorrelated is the most coordinates for which C is kept. With more it
// would take hundreds of thousands of games to learn, and longer to factorise than they take to play.
const mostCorrelated = 100

// leastVariance is that of an axis of C, where rounding could otherwise leave it at or under 0.
const leastVariance = 1e-14

func identity(n int) []float64 {
	matrix := make([]float64, n*n)
	for i := range n {
		matrix[i*n+i] = 1
	}
	return matrix
}

// matrixRoot is C^(1/2).
type matrixRoot struct {
	rows       [][]float64 // nil for the identity
	elongation float64     // its longest axis over its shortest
}

func (r matrixRoot) times(x []float64) []float64 {
	product := slices.Clone(x)
	for i, row := range r.rows {
		product[i] = dot(row, x)
	}
	return product
}

// covarianceRoot returns B Λ^(1/2) Bᵀ, from the eigendecomposition C = B Λ Bᵀ.
func (c *cmaes) covarianceRoot() matrixRoot {
	n := len(c.Mean)
	if c.Covariance == nil {
		return matrixRoot{elongation: 1}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n, slices.Clone(c.Covariance)), true) {
		c.Covariance = identity(n)
		return matrixRoot{elongation: 1}
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	variances := eigen.Values(nil) // from least to greatest

	root := matrixRoot{elongation: math.Sqrt(variances[n-1] / max(variances[0], leastVariance))}
	for range n {
		root.rows = append(root.rows, make([]float64, n))
	}
	for k, variance := range variances {
		axis := mat.Col(nil, k, &axes)
		deviation := math.Sqrt(max(variance, leastVariance))
		for i, row := range root.rows {
			floats.AddScaled(row, deviation*axis[i], axis)
		}
	}
	return root
}

// activeWeight returns a candidate's weight in the shape's update: positive if it did well, and negative if it
// did badly. A bad one counts as if its z had the usual length, so that one long step cannot wipe out an axis.
func (c *cmaes) activeWeight(candidate int, positive, negative float64) float64 {
	white := c.Whites[candidate]
	return positive - negative*float64(c.freedom())/dot(white, white)
}

// adaptScales lengthens the coordinates in which the good candidates went further than the bad ones:
// D_i ← D_i exp((c_1 (p_ci² - 1) + c_μ Σ w_k z_ki²) / 2β).
func (c *cmaes) adaptScales(rates cmaesRates, positive, negative []float64) {
	// The damping β is for a long and narrow C, which any change of scale would turn out of its valley.
	damping := max(1, c.Elongation-1)
	chancePath := 1 - math.Pow(1-rates.shapePath, 2*float64(c.Generation)) // under 1, since p_c began at 0

	changes := make([]float64, len(c.Mean))
	for i, path := range c.ShapePath {
		changes[i] = rates.scales.rankOne * (path*path - chancePath)
	}
	for k, white := range c.Whites {
		weight := rates.scales.rankMu * c.activeWeight(k, positive[k], negative[k])
		for i, z := range white {
			changes[i] += weight * z * z
		}
	}
	for i, change := range changes {
		c.Scales[i] *= math.Exp(change / (2 * damping))
	}
}

// adaptCovariance is the covariance matrix adaptation: C ← (1 - c_1 - c_μ Σ w_k) C + c_1 p_c p_cᵀ + c_μ Σ w_k y_k y_kᵀ.
func (c *cmaes) adaptCovariance(rates cmaesRates, positive, negative []float64) {
	rankOne := rates.covariance.rankOne
	rankMu := rates.covariance.rankMu
	// The negative weights sum to no more than keeps C positive definite.
	negativeSum := min(1, (1-rankOne-rankMu)/(float64(len(c.Mean))*rankMu))

	floats.Scale(1-rankOne-rankMu*(1-negativeSum), c.Covariance)
	c.addOuter(rankOne, c.ShapePath, c.ShapePath)
	for k, step := range c.Steps {
		weight := c.activeWeight(k, positive[k], negativeSum*negative[k])
		c.addOuter(rankMu*weight, step, step)
	}
	c.moveDiagonalIntoScales()
}

// moveDiagonalIntoScales gives C ones on its diagonal, and leaves D C D as it is.
func (c *cmaes) moveDiagonalIntoScales() {
	inverses := make([]float64, len(c.Mean))
	for i := range inverses {
		deviation := math.Sqrt(max(c.covarianceRow(i)[i], leastVariance))
		c.Scales[i] *= deviation
		c.ShapePath[i] /= deviation
		inverses[i] = 1 / deviation
	}
	c.scaleCovariance(inverses)
}

// moveScaleIntoSigma keeps D's root mean square at 1, so that σ alone is the size of a step and can be limited.
func (c *cmaes) moveScaleIntoSigma() {
	const leastScale = 1e-20 // from which a coordinate can still come back
	size := length(c.Scales) / math.Sqrt(float64(len(c.Scales)))
	for i, scale := range c.Scales {
		c.Scales[i] = max(scale/size, leastScale)
	}
	c.Sigma = c.LimitSigma(c.Sigma * size)
}

func (c *cmaes) covarianceRow(i int) []float64 {
	n := len(c.Mean)
	return c.Covariance[i*n : (i+1)*n]
}

// scaleCovariance multiplies row i and column i of C by factor i.
func (c *cmaes) scaleCovariance(factors []float64) {
	for i, factor := range factors {
		floats.Scale(factor, c.covarianceRow(i))
		floats.Mul(c.covarianceRow(i), factors)
	}
}

// addOuter adds scale x yᵀ to C.
func (c *cmaes) addOuter(scale float64, x, y []float64) {
	for i := range x {
		floats.AddScaled(c.covarianceRow(i), scale*x[i], y)
	}
}
