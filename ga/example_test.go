package ga_test

import (
	"fmt"
	"math"

	"stackwright/ga"
)

func ExampleNew() {
	search, _ := ga.New(ga.Config{Algorithm: ga.CMAES, Start: []float64{0, 0}, Sigma: 1, Seed: 1})
	for range 50 {
		var fitness []float64
		for _, x := range search.Ask() {
			fitness = append(fitness, -math.Hypot(x[0]-3, x[1]+2))
		}
		search.Tell(fitness)
	}
	fmt.Printf("%.2f\n", search.Center())
	// Output: [3.00 -2.00]
}
