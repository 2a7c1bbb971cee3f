package board_test

import (
	"fmt"

	"stackwright/board"
)

func ExampleBoard_Drop() {
	b, _ := board.Parse(20, []string{"####..####"})
	var m board.Move
	b.Drop(board.O, board.Placement{Column: 4}, &m)
	fmt.Println(m.Lines, m.After.Rows())
	// Output: 1 [....##....]
}
