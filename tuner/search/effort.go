package search

import "cmp"

// Noise is how much of a race's ranking luck decided.
type Noise int

// The levels of noise.
const (
	TolerableNoise Noise = iota
	LowNoise             // less effort would have given much the same ranking
	HighNoise            // the ranking says too little
)

// Assessment is what a problem makes of a race. Its zero value asks for no effort.
type Assessment struct {
	Noise Noise
	// The next effort is from Least to Most.
	Least, Most float64
	// RaiseFrom is what a rise starts from, if the effort is less.
	// It is for a problem whose shortest round costs more than the effort that was asked for.
	RaiseFrom float64
	// Rise is the factor by which high noise raises the effort; 0 means 1.25.
	Rise float64
}

// The effort usually rises faster than it falls, since a noisy ranking wastes a whole generation.
const (
	effortRise = 1.25
	effortFall = 0.9
)

// Adjust returns the next effort, and whether the noise asked for more than the most.
func (a Assessment) Adjust(effort float64) (next float64, needsMore bool) {
	switch a.Noise {
	case HighNoise:
		effort = max(effort, a.RaiseFrom) * cmp.Or(a.Rise, effortRise)
		needsMore = effort > a.Most
	case LowNoise:
		effort *= effortFall
	case TolerableNoise:
	}
	return min(max(effort, a.Least), a.Most), needsMore
}
