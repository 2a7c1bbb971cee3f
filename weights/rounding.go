package weights

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"stackwright/board"
	"stackwright/features"
)

// This file turns weights into the 16-bit integers that choose moves, and finds those that 16 bits cannot hold.

// roundingTolerance is the share of a weight by which rounding may change it. A weight that changes more is distorted.
const roundingTolerance = 0.1

// quantize scales the weights by 2^scale, the power of two that puts the largest in [2^14, 2^15), and rounds them.
// It takes a smaller power if a move's value might otherwise overflow 32 bits, which only features of a very wide
// range can cause. A power of two loses no bits, so every machine gets the same integers.
func quantize(list []*features.Feature, v Vector) (integers []int16, scale int) {
	// A feature's raw value counts steps of 1/(Divisor * 2^Shift), so its integer is the weight of one step.
	// The Shift is kept in the exponent, since dividing by it could take a tiny weight to zero.
	divided := make([]float64, len(list))
	largestExponent := math.MinInt16
	for i, f := range list {
		divided[i] = v[f.Name] / float64(max(f.Divisor, 1))
		if divided[i] != 0 {
			_, exponent := math.Frexp(divided[i])
			largestExponent = max(largestExponent, exponent-f.Shift)
		}
	}

	integers = make([]int16, len(list))
	scale = 15 - largestExponent
	for {
		for i, f := range list {
			rounded := math.Round(math.Ldexp(divided[i], scale-f.Shift))
			// Rounding may carry the largest weight up to 2^15, which is one too many.
			integers[i] = int16(max(-math.MaxInt16, min(rounded, math.MaxInt16)))
		}
		if longestSequence(list, integers) >= 1+board.MaxPreview {
			return integers, scale
		}
		scale--
	}
}

// longestSequence returns the most moves in a sequence whose value is sure to fit in 32 bits.
// The features of a move are summed over all of them, and those of the board count once.
func longestSequence(list []*features.Feature, integers []int16) int {
	var ofMove, ofBoard int64 // the most that they can add to the value, or take from it
	for i, f := range list {
		weight := int64(integers[i])
		bound := int64(f.Bound) * max(weight, -weight)
		if f.OfMove() {
			ofMove += bound
		} else {
			ofBoard += bound
		}
	}
	room := math.MaxInt32 - 1 - ofBoard
	switch {
	case room < 0:
		return 0
	case ofMove == 0:
		return math.MaxInt32
	}
	return int(room / ofMove)
}

// asPlayed returns the weights that v's integers stand for, in the units of v.
func (v Vector) asPlayed(list []*features.Feature) Vector {
	integers, scale := quantize(list, v)
	played := maps.Clone(v)
	for i, f := range list {
		if v[f.Name] != 0 {
			played[f.Name] = math.Ldexp(float64(integers[i])*float64(f.Unit()), -scale)
		}
	}
	return played
}

// distorted reports whether rounding changed a weight by more than the tolerance.
func distorted(weight, played float64) bool {
	return math.Abs(played-weight) > roundingTolerance*math.Abs(weight)
}

// rounded returns v with each distorted weight replaced by the value that it plays as.
func (v Vector) rounded(list []*features.Feature) Vector {
	played := v.asPlayed(list)
	result := maps.Clone(v)
	for name, weight := range v {
		if distorted(weight, played[name]) {
			result[name] = played[name]
		}
	}
	// The replaced weights may have set the scale, and then the others would now round differently.
	// With all of them replaced, a new scale only multiplies every integer by one power of two.
	before, _ := quantize(list, v)
	after, _ := quantize(list, result)
	if !slices.Equal(before, after) {
		return played
	}
	return result
}

// Rounded returns a policy that accepts its rounding: a weight that is too small beside the others is
// replaced by the value that it plays as, usually 0. Its Player is not refused for such a weight.
// That suits a tuner, whose candidates are scored as they are rounded.
func (p *Policy) Rounded() *Policy {
	rounded := *p
	if p.OwnGame { // such a game is given its parameters in full
		return &rounded
	}
	list := p.Features()
	rounded.Weights = p.Weights.rounded(list)
	if p.High != nil {
		rounded.High = p.High.rounded(list)
	}
	return &rounded
}

// TunedAsRounded reports whether our own tuner made the weights, and so scored them as they are rounded.
func (p *Policy) TunedAsRounded() bool {
	return strings.HasPrefix(p.Origin, "evolve") && !p.OwnGame
}

// Distortions describes each weight that rounding distorts, by its feature's name.
func (p *Policy) Distortions() (descriptions []string) {
	list := p.Features()
	for i, v := range p.Vectors() {
		played := v.asPlayed(list)
		for _, f := range list {
			if !distorted(v[f.Name], played[f.Name]) {
				continue
			}
			text := fmt.Sprintf("%s (%.4g plays as %.3g", f.Name, v[f.Name], played[f.Name])
			if i > 0 {
				text += " in high_weights"
			}
			if f.Unit() > 2 { // halves cost one bit, which is not worth naming
				text += fmt.Sprintf(", since it is weighed in steps of 1/%d", f.Unit())
			}
			descriptions = append(descriptions, text+")")
		}
	}
	return descriptions
}

// CheckRounding returns an error that names the weights which rounding would lose, or change by more than a tenth.
// Weights that evolve tuned always pass, because their score is that of the rounded ones.
func (p *Policy) CheckRounding() error {
	if p.TunedAsRounded() {
		return nil
	}
	descriptions := p.Distortions()
	if descriptions == nil {
		return nil
	}
	const mostNamed = 8
	if others := len(descriptions) - mostNamed; others > 1 {
		descriptions = append(descriptions[:mostNamed], fmt.Sprint(others, " more"))
	}
	advice := "Set such a weight to 0, or bring its size per step within 1/1,000 of the largest"
	if len(p.Formulas) > 0 {
		advice += ". In a formula, move a constant factor into its weight, and narrow a wide range with min and max"
	}
	return fmt.Errorf("moves are chosen in 16-bit integers, which cannot hold the weight of %s beside the others. %s",
		strings.Join(descriptions, " or of "), advice)
}
