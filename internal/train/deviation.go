package train

import (
	"math"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
	"stackwright/weights"
)

// Deviations returns how much each feature varies between the moves of a position: the root of its
// variance there, averaged over that many turns of fixed games by a bot, with uniform pieces and no search.
func Deviations(list []*features.Feature, bot *weights.Player, rules board.Rules, turns int) []float64 {
	empty := board.Board{Height: rules.Height}
	endsWithFirstRow := objective.Of(rules.Objective).Provable
	supply := board.NewSupply(board.Uniform, 0)
	plain := board.Outlook{}.Apply(rules) // the same way to move, with no preview and no hold

	variances := make([]float64, len(list))
	position := empty
	for range turns {
		piece := supply.Deal()
		position.Dealt = position.Dealt.Deal(piece)
		state := board.Outlook{}.State(position, piece)
		sequence := bot.Search(plain, state)
		if len(sequence) == 0 {
			position = empty
			continue
		}
		for i, variance := range variancesAmongMoves(list, bot, plain.Moves(state, piece)) {
			variances[i] += variance / float64(turns)
		}
		best := sequence[0]
		position = best.After
		if endsWithFirstRow && best.Lines > 0 {
			position = empty
		}
	}

	deviations := make([]float64, len(list))
	for i, variance := range variances {
		deviations[i] = math.Sqrt(variance)
	}
	return deviations
}

// variancesAmongMoves returns each feature's variance over some moves, of which there is at least one.
func variancesAmongMoves(list []*features.Feature, bot *weights.Player, moves []board.Move) []float64 {
	sums := make([]float64, len(list))
	squares := make([]float64, len(list))
	count := float64(len(moves))
	for _, move := range moves {
		for i, feature := range list {
			value := feature.Value(bot.Timing.View(&move))
			sums[i] += value
			squares[i] += value * value
		}
	}
	variances := make([]float64, len(list))
	for i := range variances {
		variances[i] = max(squares[i]/count-sums[i]*sums[i]/(count*count), 0) // rounding can make it negative
	}
	return variances
}
