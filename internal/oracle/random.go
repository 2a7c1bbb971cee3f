package oracle

import (
	"math/rand/v2"
	"slices"

	"stackwright/board"
	"stackwright/weights"
	"stackwright/weights/network"
)

// This file makes random inputs for tests.

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// RandomBoard returns a board of one of the kinds that break kernels: low,
// ragged, full of holes, touching the top, with a slot for a T, or with a deep
// shaft through rows that one piece can clear, adjacent or not.
func RandomBoard(r *rand.Rand, height int) board.Board {
	g := make(Grid, height)
	top := oneOf(r, r.IntN(height+1), height, min(height, 12), r.IntN(5))
	raggedness := r.IntN(1 + oneOf(r, 1, 3, top)) // how far under the top a column may end
	density := oneOf(r, 1, 1, 0.95, 0.8, 0.4)
	for x := range board.Width {
		for y := range max(0, top-r.IntN(raggedness+1)) {
			g[y][x] = r.Float64() < density
		}
	}

	shaftLeft := r.IntN(board.Width)
	shaftWidth := 1 + r.IntN(2)*r.IntN(4) // most often 1
	shaftFloor := r.IntN(top + 1)
	if r.IntN(4) == 0 { // four rows beside the shaft are full, but for a cell here and there
		shaftFloor = min(shaftFloor, height-4)
		for y := shaftFloor; y < shaftFloor+4; y++ {
			for x := range board.Width {
				g[y][x] = r.IntN(30) > 0
			}
		}
	}
	for y := shaftFloor; y < height; y++ {
		clear(g[y][shaftLeft:min(shaftLeft+shaftWidth, board.Width)])
	}

	if r.IntN(6) == 0 {
		g.carveSlot(r, min(top, height-3))
	}

	for y := range g {
		if !slices.Contains(g[y][:], false) { // no real board has a full row
			g[y][r.IntN(board.Width)] = false
		}
	}
	return g.Board()
}

// carveSlot makes a T slot with its stem in that row. Its rows may lack a cell, and it may lack its overhang.
func (g Grid) carveSlot(r *rand.Rand, stemRow int) {
	for y := stemRow; y < stemRow+2; y++ {
		for x := range board.Width {
			g[y][x] = r.IntN(20) > 0
		}
	}
	stem := 1 + r.IntN(board.Width-2)
	g[stemRow][stem] = false
	for y := stemRow + 1; y < len(g); y++ {
		clear(g[y][stem-1 : stem+2])
	}
	g[stemRow+2][stem+oneOf(r, -1, 1)] = r.IntN(4) > 0
}

// RandomMove returns a move under SRS on a random board, after a random streak and perhaps with hold, and the
// model's account of it. It prefers clears and spins, which are rare among all moves.
func RandomMove(r *rand.Rand) (board.Move, *Move) {
	for {
		rules := board.Rules{Movement: board.SRS, Hold: r.IntN(4) > 0}
		outlook := board.Outlook{Held: oneOf(r, board.T, randomPiece(r)), Streak: RandomStreak(r)}
		position := RandomBoard(r, 4+r.IntN(21))
		if r.IntN(50) == 0 { // a slot for a T-spin triple, which chance would hardly make
			slot := []string{"##........", "#.........", "#.########", "#..#######", "#.########"}
			position, _ = board.Parse(20, slot)
		}
		state := outlook.State(position, oneOf(r, board.T, randomPiece(r), randomPiece(r)))
		moves := rules.LegalMoves(state)
		if len(moves) == 0 {
			continue
		}
		r.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
		m := moves[0]
		if r.IntN(4) > 0 {
			rarity := func(m board.Move) int { return m.Lines + int(m.Spin) }
			m = slices.MaxFunc(moves, func(a, b board.Move) int { return rarity(a) - rarity(b) })
		}
		return m, ModelOf(rules, state, &m)
	}
}

func randomPiece(r *rand.Rand) board.Piece { return board.Piece(r.IntN(board.Pieces)) }

// RandomStreak returns a streak whose combo is most often short, but may be longer than any that counts.
func RandomStreak(r *rand.Rand) board.Streak {
	return board.Streak{Combo: r.IntN(oneOf(r, 1, 4, 25)), BackToBack: r.IntN(2) == 0}
}

// RandomCritic returns a critic of random numbers. They are large enough that sums wrap.
func RandomCritic(r *rand.Rand, height int) *weights.Critic {
	n := network.New(height)
	for i := range n.Rows {
		for u := range n.Rows[i] {
			n.Rows[i][u] = int16(r.IntN(2*network.MaxOutput) - network.MaxOutput)
		}
	}
	// The first unit is linear, and the others have a floor of 0.
	n.Rows[network.FloorRow] = network.Row{network.Linear}
	// These rows must have a 0 after each number.
	for u := 1; u < network.Units; u += 2 {
		n.Rows[network.SecondBiasRow][u] = 0
		n.Rows[network.SecondOutputRow][u] = 0
	}
	return weights.NewCritic(n)
}

// productions are what a symbol of the grammar can become. Only branches hold further symbols.
type productions struct{ leaves, branches []string }

// grammar makes numbers (N), arrays by column (C) and by row (R), grids (G), and grids of 0 and 1 (B).
// @ is any operator. Fractions are of powers of two, which floating point holds exactly.
var grammar = map[rune]productions{
	'N': {
		leaves: []string{
			"board_height", "lines", "3", "0.25", "-2", "3", "attack", "combo", "spin - back_to_back",
			"played_t + held_i - was_back_to_back",
		},
		branches: []string{
			"sum(C)", "sum(G)", "sum(R)", "sum(B)", "sum(B*sum_above(B))", "sum(B*sum_below(B))",
			"sum(run_below(B)*B)", "max(C)", "min(C)", "max(G)", "min(G)", "max(R)", "min(R)", "C[4]", "C[-1]",
			"sum(diff(C))", "max(left(C[2:7]))", "sum(right(G[0:1]))", "sum(per_row(G[3:6]) @ R)", "(N @ N)",
			"abs(N)", "N/4", "pow(N, 2)", "sum(diff(G))", "max(per_row(G[5:6]))",
		},
	},
	'C': {
		leaves: []string{"heights", "x", "heights"},
		branches: []string{
			"(C @ C)", "(C @ N)", "(N @ C)", "per_column(G)", "per_column(B)", "top(B)", "left(C)", "right(C)",
			"abs(C)", "min(C, N)", "max(C, C)", "(-C)", "C/2", "pow(C, 3)",
		},
	},
	'R': {
		leaves: []string{"y", "full", "y"},
		branches: []string{
			"per_row(B)", "per_row(G)", "(R @ R)", "(R @ N)", "above(R)", "sum_below(R)", "G[7]", "max(R, N)",
			"abs(R)", "clear_rows(R, R > N)",
		},
	},
	'G': {
		leaves: []string{"filled", "hole", "piece"},
		branches: []string{
			"B", "(G @ G)", "(B @ C)", "(R @ C)", "(R @ G)", "(G @ N)", "left(G)", "right(G)", "above(G)",
			"below(G)", "sum_above(G)", "sum_below(B)", "run_below(B)", "min(G, C)", "max(G, R)", "abs(G)", "G/2",
			"clear_rows(G, R > N)",
		},
	},
	'B': {
		leaves: []string{"filled", "empty", "hole", "piece", "landed", "previous"},
		branches: []string{
			"(B & B)", "(B | B)", "!B", "left(B)", "right(B)", "above(B)", "below(B)", "(G > N)", "(y < C)",
			"(y >= C)", "(sum_above(B) > 0)", "(sum_below(B) == 0)", "(B & (C > 2))", "(B | (per_row(B) > 0))",
			"clear_rows(B, B[2])",
		},
	},
}

// formulaDepth is how deep a random formula's branches can nest.
const formulaDepth = 4

// RandomFormula returns an expression for a number. It may overflow, and so be refused.
func RandomFormula(r *rand.Rand) string { return expand(r, 'N', formulaDepth) }

func expand(r *rand.Rand, symbol rune, depthLeft int) (text string) {
	choices := grammar[symbol].branches
	endsEarly := depthLeft > 0 && depthLeft < formulaDepth && r.IntN(4) == 0
	if depthLeft == 0 || endsEarly {
		choices = grammar[symbol].leaves
	}
	for _, c := range oneOf(r, choices...) {
		_, isSymbol := grammar[c]
		switch {
		case c == '@':
			text += oneOf(r, "+", "-", "*", "+", "-", "*", "<", "<=", ">", ">=", "==", "!=")
		case isSymbol:
			text += "(" + expand(r, c, depthLeft-1) + ")"
		default:
			text += string(c)
		}
	}
	return text
}
