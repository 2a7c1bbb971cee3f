package ga

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// This file has what CMA-ES does in a search over directions, where the mean's length means nothing.

// hasDirection reports whether the search is over directions, and has left the origin.
func (c *cmaes) hasDirection() bool { return c.Normalize && len(c.Mean) > 1 && length(c.Mean) > 0 }

// freedom returns how many dimensions the steps have. If the paths were held to one more, σ would dwindle.
func (c *cmaes) freedom() int {
	if c.hasDirection() {
		return len(c.Mean) - 1
	}
	return len(c.Mean)
}

// radialWhite returns the part of z that only lengthens the mean, or nil if there is none.
// Since m·(D C^(1/2) z) = (C^(1/2) D m)·z, that is C^(1/2) D m.
func (c *cmaes) radialWhite(root matrixRoot) []float64 {
	if !c.hasDirection() {
		return nil
	}
	return root.times(floats.MulTo(make([]float64, len(c.Mean)), c.Scales, c.Mean))
}

// returnToUnitLength scales the mean back to unit length. It gives the mean's own axis, on which
// selection has no hold, the average variance of the others, so that the mean is free to turn.
func (c *cmaes) returnToUnitLength() {
	if !c.hasDirection() {
		return
	}
	c.Sigma /= length(c.Mean)
	m := c.Project(c.Mean)
	if c.Covariance == nil {
		return
	}
	n := len(m)
	trace := dot(c.Scales, c.Scales) // of D C D
	c.moveScalesIntoCovariance()

	// With P = I - m mᵀ, C ← P C P + average m mᵀ. Multiplied out, that is three outer products.
	along := make([]float64, n) // C m
	for i := range along {
		along[i] = dot(c.covarianceRow(i), m)
	}
	radial := dot(along, m)
	average := (trace - radial) / float64(n-1)
	c.addOuter(-1, along, m)
	c.addOuter(-1, m, along)
	c.addOuter(radial+average, m, m)
	c.moveDiagonalIntoScales()
}

// moveScalesIntoCovariance is the inverse of moveDiagonalIntoScales.
func (c *cmaes) moveScalesIntoCovariance() {
	c.scaleCovariance(c.Scales)
	floats.Mul(c.ShapePath, c.Scales)
	c.Scales = slices.Repeat([]float64{1}, len(c.Scales))
}
