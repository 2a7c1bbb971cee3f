package foreign

import (
	"fmt"
	"regexp"
	"strconv"
)

// This file reads the weight files of mdptetris, Thiery and Scherrer's simulator. Their first three lines are
// the id of a reward, a game-over mode and the number of features. Each other line is "id weight [variance]".

// MdptetrisIDs gives the number that mdptetris has for each feature that it shares with us.
var MdptetrisIDs = map[string]int{
	"landing_height":     1,
	"eroded_cells":       2,
	"row_transitions":    3,
	"column_transitions": 4,
	"holes":              5,
	"well_sums":          6,
	"max_height":         7,
	"lines":              13,
	"bumpiness":          17,
	"hole_depth":         -1,
	"rows_with_holes":    -2,
	"diversity":          -14,
}

// mdptetrisStart matches the first three lines, and the start of the fourth.
var mdptetrisStart = regexp.MustCompile(`^\s*-?\d+\s*\n\s*-?\d+\s*\n\s*\d+\s*\n\s*-?\d+[ \t]+\S`)

func parseMdptetris(text string) (*node, error) {
	rows, err := splitRows(text, ' ')
	if err != nil {
		return nil, err
	}
	reward, mode := rows[0].cell(0), rows[1].cell(0)
	promised := rows[2].cell(0)
	rows = rows[3:]
	switch {
	case promised != strconv.Itoa(len(rows)):
		return nil, fmt.Errorf("the mdptetris file promises %s features and has %d", promised, len(rows))
	case reward != "0" && reward != "2": // which are the same for every legal move
		return nil, fmt.Errorf("mdptetris reward %s adds to a move's score: "+
			"set it to 0, and weigh lines (id 13) instead", reward)
	case mode != "-1":
		return nil, fmt.Errorf("mdptetris game-over mode %s can prefer a move that loses, and we never do: "+
			"to play the weights our way, set line 2 to -1", mode)
	}
	names := map[string]string{}
	for name, id := range MdptetrisIDs {
		names[strconv.Itoa(id)] = name
	}
	set, variances := group("weights"), group("variance")
	for _, r := range rows {
		if names[r.cell(0)] == "" || len(r.cells) > 3 {
			return nil, fmt.Errorf("expected the id of an mdptetris feature that we have, and a weight; "+
				"found id %.20q", r.cell(0))
		}
		set.add(leaf(names[r.cell(0)], r.cell(1), r.line))
		variances.add(leaf("", r.cell(2), r.line))
	}
	return group("", set, variances), nil
}
