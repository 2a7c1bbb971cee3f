package train

import (
	"fmt"
	"math"

	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// Comparisons are what a final test sets a champion beside. Either may be nil.
type Comparisons struct {
	// Start is what the run began with.
	Start *Comparison `json:"start,omitempty"`
	// Shipped is the best shipped policy for the run's rules, if our simulator plays the game.
	Shipped *Comparison `json:"shipped,omitempty"`
}

// All lists those that there are.
func (c Comparisons) All() []*Comparison {
	var all []*Comparison
	for _, comparison := range []*Comparison{c.Start, c.Shipped} {
		if comparison != nil {
			all = append(all, comparison)
		}
	}
	return all
}

// Comparison is another policy's score, and how the champion stands to it.
type Comparison struct {
	Role Role `json:"role"`
	// Name is that of a shipped policy.
	Name  string         `json:"name,omitempty"`
	Score *weights.Score `json:"score"`
	// Recorded says that the score is from a shipped file, and not from the final test.
	Recorded bool `json:"recorded,omitempty"`
	// Difference is the champion's mean less this one, and Interval its 95% interval.
	// Without an Interval, the scores are too rough for the difference to mean anything.
	Difference float64       `json:"difference"`
	Interval   *sim.Interval `json:"interval"`
	Verdict    Verdict       `json:"verdict"`
	// DecidedBy says what the verdict rests on, if not on the difference.
	DecidedBy string `json:"decided_by,omitempty"`
}

// Role says why a policy is compared with the champion.
type Role string

// The roles. All but the last are kinds of start.
const (
	GivenStart    Role = "given"          // the weights of --from
	FirstChampion Role = "first_champion" // of a run that began with no policy
	WeightsAlone  Role = "weights_alone"  // a critic's weights, without it
	BestShipped   Role = "shipped"
)

// Verdict is how the champion stands to another policy.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Level   Verdict = "level"   // any difference is within the noise
	Same    Verdict = "same"    // the champion is that policy, so it was measured once
	Unknown Verdict = "unknown" // the scores are too rough to rank
)

// SameAs returns the comparison of a champion with itself, in another role.
func SameAs(role Role, champion *weights.Score) *Comparison {
	return &Comparison{Role: role, Score: champion, Interval: &sim.Interval{}, Verdict: Same}
}

// VerdictOf returns the verdict on a difference that lies in an interval.
func VerdictOf(difference sim.Interval, lowerIsBetter bool) Verdict {
	isHigher := difference[0] > 0
	isLower := difference[1] < 0
	switch {
	case !isHigher && !isLower:
		return Level
	case isLower == lowerIsBetter:
		return Better
	}
	return Worse
}

// Label names the policy, at the start of a line.
func (c *Comparison) Label() string {
	return map[Role]string{
		GivenStart:    "Its start",
		FirstChampion: "Its start, the first generation's champion",
		WeightsAlone:  "The weights without the critic",
		BestShipped:   "The best shipped policy for these rules, " + c.Name,
	}[c.Role]
}

// Describe states the policy's score and then the verdict, without a last full stop.
func (c *Comparison) Describe(game Game) string {
	if c.Verdict == Same && c.Role != BestShipped {
		return "the same. The champion still is the start: nothing better than the start was found"
	}
	if c.Verdict != Same && c.Score.Floor && c.Score.Mean == 0 && c.Score.Failed == 0 {
		return "not measured, as the final test had too little to spare"
	}
	score := game.Describe(c.Score)
	if c.Recorded {
		score += ", as its file records"
	}
	return score + ". " + c.describeVerdict()
}

func (c *Comparison) describeVerdict() string {
	switch {
	case c.Verdict == Same:
		return "The champion is that policy"
	case c.Verdict == Unknown:
		return "The figures are too rough to rank"
	case c.Verdict == Level && c.isExact() && c.Difference == 0:
		return "The champion scores just the same"
	case c.Verdict == Level:
		return "The champion is level with it, within the noise: the difference is " + c.describeDifference(1)
	}
	verdict := "The champion is " + string(c.Verdict)
	switch {
	case c.DecidedBy != "":
		return verdict + ", by " + c.DecidedBy
	case c.Interval == nil:
		return verdict + ", by far"
	}
	return verdict + ", by " + c.describeDifference(math.Copysign(1, c.Difference))
}

// isExact reports whether the difference has no error.
func (c *Comparison) isExact() bool { return c.Interval[0] == c.Interval[1] }

// describeDifference states the difference and its interval, both multiplied by a sign.
func (c *Comparison) describeDifference(sign float64) string {
	a := sign * c.Interval[0]
	b := sign * c.Interval[1]
	write := words.ScaleOf(max(math.Abs(a), math.Abs(b))).Figure
	if c.isExact() {
		return write(sign * c.Difference)
	}
	return fmt.Sprintf("%s (95%% interval: %s to %s)", write(sign*c.Difference), write(min(a, b)), write(max(a, b)))
}
