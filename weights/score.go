package weights

import (
	"fmt"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/words"
)

// Score is how well a policy plays, on seeds that its tuning never saw.
type Score struct {
	Mean     float64 `json:"mean"`
	Stderr   float64 `json:"stderr"`
	Games    int64   `json:"games,omitempty"`
	Capped   int64   `json:"capped,omitempty"`   // games that were cut short
	Lost     int64   `json:"lost,omitempty"`     // games without a row, under the judge's objective
	Failed   int64   `json:"failed,omitempty"`   // more games, of a user's own, that gave no score
	Estimate bool    `json:"estimate,omitempty"` // by splitting, not from whole games
	Floor    bool    `json:"floor,omitempty"`    // too few deaths were seen: Mean is only a lower bound
	Lopsided bool    `json:"lopsided,omitempty"` // a few clouds carried most deaths, so Stderr was widened
	Height   int     `json:"height,omitempty"`   // of the shorter board that a Floor was measured on
	Worst    int     `json:"worst,omitempty"`    // the longest game, under the judge's objective
	Proved   bool    `json:"proved,omitempty"`   // Mean and Worst are exact, and no sequence loses
	// TetrisShare is the share of lines that were cleared four at once, where rows earn points.
	TetrisShare *float64 `json:"tetris_share,omitempty"`
}

// Rough reports whether Mean may be off several times over: it is a Floor, or an
// estimate from so few deaths that splitting may have missed the commonest kind.
func (s *Score) Rough() bool { return s.Floor || s.Estimate && s.Stderr > s.Mean/3 }

// Describe states the score under its rules: the mean, its standard error, and how it was got.
func (s *Score) Describe(rules board.Rules) string {
	mean := words.Figure(s.Mean) + " " + rules.Unit()
	withError := words.PlusMinus(s.Mean, s.Stderr) + " " + rules.Unit()
	switch {
	case s.Proved:
		return fmt.Sprintf("%s, at most %d (proved)", mean, s.Worst)
	case s.Floor && s.Mean == 0:
		return "no figure: too little was played"
	case s.Floor:
		return fmt.Sprintf("over %s (%s)", mean, s.whyAFloor(rules))
	case s.Lopsided:
		return withError + " (a lopsided estimate, by splitting: a few clouds carried most deaths, " +
			"so its error is widened, and it may still be too high)"
	case s.Rough():
		return withError + " (a rough estimate, by splitting: it may be several times too high)"
	case s.Estimate:
		return withError + " (estimate, by splitting)"
	case s.Games == 1 && s.Stderr == 0:
		return fmt.Sprintf("%s (1 game, so no error can be given%s)", mean, s.remarks(rules))
	}
	return fmt.Sprintf("%s (%s games%s)", withError, words.Int(s.Games), s.remarks(rules))
}

// whyAFloor says why the mean is only a lower bound.
func (s *Score) whyAFloor(rules board.Rules) string {
	switch {
	case s.Height > 0:
		const why = "a floor, estimated on %d rows: on %d, splitting met too few deaths"
		return fmt.Sprintf(why, s.Height, rules.Height)
	case s.Estimate:
		return "a floor: splitting met too few deaths for an estimate"
	case s.Capped > 0:
		return fmt.Sprintf("a floor: %s of %s games were cut short", words.Int(s.Capped), words.Int(s.Games))
	case s.Games == 0:
		return "no game ended"
	case s.Games == 1:
		return "only 1 game ended"
	}
	return fmt.Sprintf("only %s games ended", words.Int(s.Games))
}

// remarks returns what else there is to say of whole games, with "; " before each remark.
func (s *Score) remarks(rules board.Rules) string {
	totals := objective.Totals{Mean: s.Mean, Games: s.Games, Capped: s.Capped, Lost: s.Lost, Longest: int64(s.Worst)}
	text := ""
	if remark := objective.Of(rules.Objective).Remark(totals, rules.Cap()); remark != "" {
		text += "; " + remark
	}
	if share := s.TetrisShare; share != nil {
		text += fmt.Sprintf("; %.1f%% of lines by tetrises", *share*100)
	}
	return text
}
