package scoring

import (
	"fmt"
	"strings"
	"time"

	"stackwright/internal/progress"
	"stackwright/internal/words"
	"stackwright/sim"
)

// describeWork describes a group's play to a progress meter. The time limit counts from began; 0 is none.
func describeWork(group *sim.Group, began time.Time, limit time.Duration) progress.Work {
	status := func() (text string, done float64) {
		done = -1 // not known
		if limit > 0 {
			done = float64(time.Since(began)) / float64(limit)
		}
		p := group.Progress()
		if group.Method() == sim.Splitting {
			return "estimating: " + describeEstimates(p), done
		}
		text = fmt.Sprintf("%s of %s games", words.Int(p.Games), words.Int(p.PlannedGames))
		return text, max(done, p.Share)
	}
	return progress.Work{Status: status, Pieces: func() int64 { return group.Progress().Pieces }}
}

func describeEstimates(p sim.GroupProgress) string {
	const mostShown = 4 // that fit in a line
	if len(p.SoFar) > mostShown {
		return fmt.Sprintf("%d of %d are done", p.Done, len(p.SoFar))
	}
	var figures []string
	for _, s := range p.SoFar {
		if s == nil || s.Floor {
			figures = append(figures, "no figure yet")
		} else {
			figures = append(figures, words.PlusMinus(s.Mean, s.Stderr))
		}
	}
	return strings.Join(figures, " and ")
}
