package features_test

import (
	"fmt"

	"stackwright/board"
	"stackwright/features"
)

func ExampleFeature_Value() {
	b, _ := board.Parse(20, []string{"###...#..."})
	var m board.Move
	b.Drop(board.I, board.Placement{Column: 2}, &m)
	fmt.Println(features.ByName("holes").Value(&m))
	// Output: 3
}
