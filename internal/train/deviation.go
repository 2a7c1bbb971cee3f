package train

import (
	"math"
	"slices"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
	"stackwright/sim"
	"stackwright/weights"
)

// Deviations returns how much each feature varies between the moves of a position: the root of its
// variance there, averaged over that many turns of fixed games by a bot.
func Deviations(list []*features.Feature, bot *weights.Player, rules board.Rules, turns int) []float64 {
	play := plainTurns
	if rules.IsVersus() {
		play = versusTurns
	}
	variances := make([]float64, len(list))
	for _, moves := range play(bot, rules, turns) {
		for i, variance := range variancesAmongMoves(list, bot, moves) {
			variances[i] += variance / float64(turns)
		}
	}
	deviations := make([]float64, len(list))
	for i, variance := range variances {
		deviations[i] = math.Sqrt(variance)
	}
	return deviations
}

// plainTurns returns the moves on offer in each turn that has any, with uniform pieces and no search.
func plainTurns(bot *weights.Player, rules board.Rules, turns int) (offered [][]board.Move) {
	empty := board.Board{Height: rules.Height}
	endsWithFirstRow := objective.Of(rules.Objective).Provable
	supply := board.NewSupply(board.Uniform, 0)
	plain := board.Outlook{}.Apply(rules) // the same way to move, with no preview and no hold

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
		offered = append(offered, plain.Moves(state, piece))
		best := sequence[0]
		position = best.After
		if endsWithFirstRow && best.Lines > 0 {
			position = empty
		}
	}
	return offered
}

// versusTurns is plainTurns in whole games of the rules. Without their garbage, hold and streaks,
// the features of those would never vary.
func versusTurns(bot *weights.Player, rules board.Rules, turns int) (offered [][]board.Move) {
	quick := *bot
	quick.Beam = weights.Beam(min(bot.Beam.Width(), weights.DefaultBeam.Width())) // a wide search would take long
	ranker, err := sim.NewRanker(&quick)
	if err != nil { // a bot that cannot play has no turns
		return nil
	}
	state := rules.NewState(0)
	for turn := range turns {
		state = rules.Deal(state)
		if state.Over() {
			state = rules.NewState(board.Seed(turn + 1))
			continue
		}
		moves := slices.Clone(ranker.Rank(rules, state, nil).Moves)
		offered = append(offered, moves)
		state = rules.Play(state, moves[0]).State
	}
	return offered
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
