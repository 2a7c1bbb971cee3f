package main

import (
	"fmt"
	"strings"
)

func main() {
	for {
		var cells, piece, next, held, bag string
		if _, err := fmt.Scan(&cells, &piece, &next, &held, &bag); err != nil {
			return
		}
		next, held = strings.Trim(next, "-"), strings.Trim(held, "-")
		rows := make([][]bool, len(cells)/10)
		for i, c := range cells {
			rows[i/10] = append(rows[i/10], c == '#')
		}
		c, err := Choose(rows, piece, next, held, bag)
		if c == nil && err == nil {
			fmt.Println("lost")
			continue
		}
		fmt.Print(one_if(c.Hold), c.R, c.X)
		for _, cell := range c.Cells {
			fmt.Print(" ", cell[0], cell[1])
		}
		board, _ := boardOf(rows)
		best := search(board, len(rows), piece, (held + "\x00")[0], bag)
		for i := 0; next == "" && i < len(features); i++ {
			fmt.Print(" ", features[i].measure(best.move))
		}
		fmt.Println()
	}
}
