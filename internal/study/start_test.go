package study

import (
	"fmt"
	"strings"
	"testing"

	"stackwright/internal/train"
)

func TestOnlyALongDefaultBudgetIsAnnounced(t *testing.T) {
	for budget, want := range map[int64]string{500_000: "", 3_000_000: "3,000,000 pieces. That takes roughly 4 minutes"} {
		said := ""
		about := train.About{MoveCost: 600, Game: train.Game{Work: "pieces"}}
		noteLongDefault(about, budget, func(format string, args ...any) { said = fmt.Sprintf(format, args...) })
		if (said == "") != (want == "") || !strings.Contains(said, want) {
			t.Errorf("a budget of %d: %q", budget, said)
		}
	}
}
