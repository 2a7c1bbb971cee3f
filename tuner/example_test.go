package tuner_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"stackwright/tuner"
	"stackwright/weights"
)

func ExampleTune() {
	game := func(_ context.Context, w weights.Vector, seed uint32) (float64, error) {
		luck := rand.New(rand.NewPCG(uint64(seed), 0)).NormFloat64()
		return luck - math.Hypot(w["greed"]-2, w["fear"]+1), nil
	}
	best, err := tuner.Tune(context.Background(), tuner.Config{Params: []string{"greed", "fear"}, Games: 3000}, game)
	if err != nil {
		panic(err)
	}
	fmt.Printf("greed %.1f, fear %.1f", best.Weights["greed"], best.Weights["fear"])
	// Output: greed 2.0, fear -1.0
}
