package tune

import (
	"slices"

	"stackwright/weights"
)

// recency says how much the average of the centres favours the later ones.
// The first half of a run has only (1/2)^recency of the weight.
const recency = 3

// challenger adds the generation's centre to the average of the centres, and returns that as a policy.
// Noise keeps the centre wandering around the optimum, so its average lies nearer than it does.
// It must be called once in each generation.
func (p *problem) challenger(g *generation) *weights.Policy {
	if p.settings.Algorithm.IsTextbook() { // its answer is its best individual
		return p.Candidate(g.Center)
	}
	// A centre counts by the pieces that found it, so the cheap generations on short boards soon fade.
	share := min(recency*float64(p.pieces-p.piecesBefore)/float64(p.pieces), 1)
	average := slices.Clone(g.Center)
	for i, earlier := range p.stage.Average {
		average[i] = earlier + share*(g.Center[i]-earlier)
	}
	p.stage.Average = average
	return p.Candidate(average)
}
