package weights

import (
	"bytes"
	"fmt"
	"strconv"
)

// mdptetris is Thiery and Scherrer's simulator. Its weight file holds a reward
// id, a game-over mode, the number of features, and then "id weight" lines.

var mdptetrisIDs = map[string]int{
	"landing_height": 1, "eroded_cells": 2, "row_transitions": 3, "column_transitions": 4, "holes": 5, "well_sums": 6,
	"max_height": 7, "lines": 13, "bumpiness": 17, "hole_depth": -1, "rows_with_holes": -2, "diversity": -14,
}

const mdptetrisHead = 3 // lines

func isMdptetris(rows []row) bool {
	if len(rows) <= mdptetrisHead {
		return false
	}
	for _, r := range rows[:mdptetrisHead] {
		if _, err := strconv.Atoi(r.cells[0]); err != nil || len(r.cells) > 1 {
			return false
		}
	}
	return len(rows[mdptetrisHead].cells) == 2
}

func mdptetrisTree(rows []row) (*node, error) {
	count, lines := rows[2].cells[0], rows[mdptetrisHead:]
	if count != strconv.Itoa(len(lines)) {
		return nil, fmt.Errorf("line %d: the mdptetris file promises %s features and has %d", rows[2].line, count, len(lines))
	}
	// Rewards 0 and 2 are the same for every legal move.
	if reward := rows[0].cells[0]; reward != "0" && reward != "2" {
		return nil, fmt.Errorf("line %d: mdptetris reward %s adds to a move's score: set it to 0, and weigh lines (id 13) instead", rows[0].line, reward)
	}
	object := &node{line: 1, nested: true, keyed: true}
	for _, line := range lines {
		n := line.leaf(1, "")
		for name, id := range mdptetrisIDs {
			if strconv.Itoa(id) == line.cells[0] {
				n.key = name
			}
		}
		if n.key == "" || len(line.cells) != 2 {
			return nil, fmt.Errorf("line %d: expected the id of an mdptetris feature that we have, and a weight; found id %.20q", line.line, line.cells[0])
		}
		object.items = append(object.items, n)
	}
	return object, nil
}

func (p *Policy) writeMdptetris(out *bytes.Buffer) error {
	if p.High != nil {
		return fmt.Errorf("mdptetris cannot express a second vector (high_weights)")
	}
	var lines bytes.Buffer
	var foreign []string
	count := 0
	for _, f := range p.Weights.Features() {
		if id, ok := mdptetrisIDs[f.Name]; ok {
			count++
			fmt.Fprintln(&lines, id, number(p.Weights[f.Name]))
		} else if p.Weights[f.Name] != 0 {
			foreign = append(foreign, f.Name)
		}
	}
	if foreign != nil {
		return fmt.Errorf("mdptetris cannot express these features: %v", foreign)
	}
	// No reward, and a lost game is the worst outcome.
	fmt.Fprintf(out, "0\n-1\n%d\n%s", count, &lines)
	return nil
}
