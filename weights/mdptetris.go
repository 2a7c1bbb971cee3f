package weights

import (
	"bytes"
	"fmt"

	"stackwright/weights/internal/foreign"
)

// mdptetris is Thiery and Scherrer's simulator. Its weight file holds a reward
// id, a game-over mode, the number of features, and then "id weight" lines.

func (p *Policy) writeMdptetris(out *bytes.Buffer) error {
	if p.High != nil {
		return fmt.Errorf("mdptetris cannot express a second vector (high_weights)")
	}
	var lines bytes.Buffer
	var lacking []string
	count := 0
	for _, f := range p.Weights.Features() {
		if id, ok := foreign.MdptetrisIDs[f.Name]; ok {
			count++
			fmt.Fprintln(&lines, id, number(p.Weights[f.Name]))
		} else if p.Weights[f.Name] != 0 {
			lacking = append(lacking, f.Name)
		}
	}
	if lacking != nil {
		return fmt.Errorf("mdptetris cannot express these features: %v", lacking)
	}
	// No reward, and a lost game is the worst outcome.
	fmt.Fprintf(out, "0\n-1\n%d\n%s", count, &lines)
	return nil
}
