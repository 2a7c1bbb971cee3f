package train

import (
	"maps"
	"reflect"
	"slices"

	"stackwright/features"
	"stackwright/weights"
)

// playAlike reports whether two players are of the same policy, but for its scale.
func playAlike(a, b *weights.Player) bool {
	sameName := func(f, g *features.Feature) bool { return f.Name == g.Name }
	sameFeatures := slices.EqualFunc(a.Features, b.Features, sameName) && maps.Equal(a.Formulas, b.Formulas)
	sameWeights := pointAlike(a.Low, b.Low) && pointAlike(a.High, b.High) && a.SwitchHeight == b.SwitchHeight
	sameSearch := a.Beam.Width() == b.Beam.Width() && (a.Timing == weights.Before) == (b.Timing == weights.Before)
	return sameFeatures && sameWeights && sameSearch && reflect.DeepEqual(a.Critic.Network(), b.Critic.Network())
}

// pointAlike reports whether two vectors have the same direction, to within their rounding to whole numbers.
func pointAlike(a, b []int16) bool {
	sizeA := largestSize(a)
	sizeB := largestSize(b)
	return slices.EqualFunc(a, b, func(x, y int16) bool {
		// This is x/sizeA - y/sizeB, times both sizes. Each of the four numbers was rounded by up to a half.
		gap := int64(x)*sizeB - int64(y)*sizeA
		return max(gap, -gap) <= sizeA+sizeB
	})
}

func largestSize(vector []int16) int64 {
	var size int64
	for _, x := range vector {
		size = max(size, int64(x), -int64(x))
	}
	return size
}
