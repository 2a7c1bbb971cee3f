package sim

import (
	"math"
	"math/bits"

	"stackwright/board/objective"
)

// GameTotals are sums over whole games. They are integers, so the order in which games end cannot change them.
type GameTotals struct {
	Pieces  int64 `json:"pieces"` // every piece simulated
	Games   int64 `json:"games,omitempty"`
	Capped  int64 `json:"capped,omitempty"`
	Lost    int64 `json:"lost,omitempty"`    // games without a row, under the judge's objective
	Longest int64 `json:"longest,omitempty"` // the most pieces in one game

	// Sum is that of the games' figures. Squares is that of their squares: the high 64 bits, then the low.
	Sum     uint64    `json:"sum,omitempty"`
	Squares [2]uint64 `json:"squares,omitzero"`

	// Where rows earn points: the rows cleared, and those of them in tetrises.
	Rows       int64 `json:"rows,omitempty"`
	TetrisRows int64 `json:"tetris_rows,omitempty"`

	// Where attack is earned: the sum of dangerOf the stack after every turn.
	Danger int64 `json:"danger,omitempty"`
}

// fullDanger is the danger of a stack that reaches the top row.
const fullDanger = 1 << 12

// dangerOf returns the danger of a stack on a board of that height. It halves with each empty row above the stack.
func dangerOf(stack, height int) int64 { return fullDanger >> max(height-stack, 0) }

// Cost implements Result.
func (t GameTotals) Cost() int64 { return t.Pieces }

// Ratio implements Result.
func (t GameTotals) Ratio() (figures, games float64) { return float64(t.Sum), float64(t.Games) }

// wholeGames is a Result that embeds GameTotals.
type wholeGames interface{ totals() GameTotals }

func (t GameTotals) totals() GameTotals { return t }

// sumOfGames returns the totals of the results of whole games.
func sumOfGames(parts []Result) (sum GameTotals) {
	for _, part := range parts {
		sum.add(part.(wholeGames).totals())
	}
	return sum
}

// record adds so many games that ended alike. It leaves their pieces to the caller, since games may share moves.
func (t *GameTotals) record(games int64, counter *objective.Counter, tally objective.Tally, lost bool) {
	figure, ending := counter.Close(tally, lost)
	ended := GameTotals{Games: games, Longest: tally.Pieces, Sum: uint64(figure * games)}
	ended.Squares[0], ended.Squares[1] = bits.Mul64(ended.Sum, uint64(figure))
	if counter.Missed(ending) {
		ended.Lost = games
	}
	if ending == objective.Capped {
		ended.Capped = games
	}
	t.add(ended)
}

func (t *GameTotals) add(other GameTotals) {
	t.Pieces += other.Pieces
	t.Games += other.Games
	t.Capped += other.Capped
	t.Lost += other.Lost
	t.Longest = max(t.Longest, other.Longest)
	t.Sum += other.Sum
	t.Rows += other.Rows
	t.TetrisRows += other.TetrisRows
	t.Danger += other.Danger

	low, carry := bits.Add64(t.Squares[1], other.Squares[1], 0)
	t.Squares[1] = low
	t.Squares[0] += other.Squares[0] + carry
}

// possible reports whether these can be the totals of that many games.
func (t GameTotals) possible(games int64) bool {
	noneNegative := min(t.Capped, t.Lost, t.Longest, t.TetrisRows, t.Danger) >= 0
	withinWhole := max(t.Capped, t.Lost) <= games && t.TetrisRows <= t.Rows
	return t.Games == games && t.Pieces >= 1 && noneNegative && withinWhole
}

// score returns a Score with the counts and the mean of the games, and no error yet. With no game, it is a Floor of 0.
func (t GameTotals) score() Score {
	s := Score{
		Pieces:      t.Pieces,
		Games:       t.Games,
		Capped:      t.Capped,
		Lost:        t.Lost,
		Longest:     t.Longest,
		TetrisShare: float64(t.TetrisRows) / float64(max(t.Rows, 1)),
		Danger:      float64(t.Danger) / fullDanger,
		Floor:       t.Games == 0,
	}
	if t.Games > 0 {
		s.Mean = float64(t.Sum) / float64(t.Games)
	}
	return s
}

// standardError returns that of the mean, if the games are independent.
func (t GameTotals) standardError() float64 {
	if t.Games < 2 {
		return 0
	}
	games := float64(t.Games)
	mean := float64(t.Sum) / games
	squares := math.Ldexp(float64(t.Squares[0]), 64) + float64(t.Squares[1])
	variance := max(0, squares/games-float64(mean*mean)) // rounding could take it under 0
	return math.Sqrt(variance / (games - 1))
}
