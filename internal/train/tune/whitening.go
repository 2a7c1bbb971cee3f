package tune

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
	"stackwright/weights"
)

// Whitening undoes the overlap of features. Holes, rows with holes and column transitions mostly rise together,
// so trading one's weight for another's changes few moves, and a search with the same step for every weight
// creeps along that valley. In whitened genes a step of one length changes about as many moves in any direction.
//
// It is the lower triangle L, by rows, of the Cholesky factor of the features' covariance among good moves.
// The genes are Lᵀ times the scaled weights. An empty one changes nothing.
type Whitening [][]float64

// apply turns scaled weights into genes, for each vector in turn.
func (l Whitening) apply(scaled []float64) []float64 {
	genes := slices.Clone(scaled)
	if len(l) == 0 {
		return genes
	}
	for vector := range slices.Chunk(genes, len(l)) {
		for i := range vector {
			sum := 0.0
			for k := i; k < len(l); k++ {
				sum += l[k][i] * vector[k]
			}
			vector[i] = sum
		}
	}
	return genes
}

// undo is the inverse of apply, by back substitution.
func (l Whitening) undo(genes []float64) []float64 {
	scaled := slices.Clone(genes)
	if len(l) == 0 {
		return scaled
	}
	for vector := range slices.Chunk(scaled, len(l)) {
		for i := range slices.Backward(vector) {
			for k := i + 1; k < len(l); k++ {
				vector[i] -= l[k][i] * vector[k]
			}
			vector[i] /= l[i][i]
		}
	}
	return scaled
}

// fits reports whether a stored whitening is empty, or sound for so many features.
func (l Whitening) fits(features int) bool {
	for i, row := range l {
		if len(row) != i+1 || row[i] <= 0 {
			return false
		}
	}
	return len(l) == 0 || len(l) == features
}

// misleadingOnShortBoards are the features that a short board cannot tell from plain heights. A search there would
// trade them freely against those, and might end with a reward for height that only they make up for.
// On a tall board they come into play far higher up, and such a bot builds towers.
var misleadingOnShortBoards = []string{"landing_squared", "top2_cells", "top3_cells", "top4_cells", "top5_cells"}

// findWhitening sets Whitening. The scales must have been found.
func (s *Settings) findWhitening() error {
	// Fixed weights and ranges are of single weights, and a textbook's genes are the weights themselves.
	if s.Bounded() || s.Algorithm.IsTextbook() {
		return nil
	}
	// A race is over before the board looks like those that the covariance is taken from.
	goal := objective.Of(s.Rules.Objective)
	if goal.IsRace() || goal.Unwhitened {
		return nil
	}
	all, err := s.Formulas.All()
	if err != nil {
		return err
	}
	list := make([]*features.Feature, len(s.Features))
	for _, f := range all {
		if i := slices.Index(s.Features, f.Name); i >= 0 {
			list[i] = f
		}
	}
	positions, err := goodMoves()
	if err != nil {
		return err
	}
	covariance := s.covariance(list, positions)

	// The ridge bounds the steps in directions that changed none of those moves, and keeps the matrix positive.
	const ridgeShare = 0.1
	ridge := 1e-9
	for i, row := range covariance {
		ridge += ridgeShare * row[i] / float64(len(list))
	}
	for i, row := range covariance {
		row[i] += ridge
	}

	// The taller the real board is than the first, the smaller are the steps of the misleading features.
	taller := float64(s.Rules.Height) / float64(s.firstStage().Height)
	for i, name := range s.Features {
		if slices.Contains(misleadingOnShortBoards, name) {
			covariance[i][i] *= math.Pow(taller, 4) // so a step shrinks by its square
		}
	}
	s.Whitening = cholesky(covariance)
	return nil
}

// goodMoves returns the best few moves, best first, in each position of some fixed games.
// Dellacherie's controller plays those, so that the boards are like a sound bot's.
var goodMoves = sync.OnceValues(func() ([][]board.Move, error) {
	const turns, height = 1000, 10
	policy, err := weights.Shipped("dellacherie")
	if err != nil {
		return nil, err
	}
	bot, err := policy.Player()
	if err != nil {
		return nil, err
	}
	var positions [][]board.Move
	supply := board.NewSupply(board.Uniform, 0)
	position := board.Board{Height: height}
	for range turns {
		piece := supply.Deal()
		position.Dealt = position.Dealt.Deal(piece)
		moves := bot.Shortlist(&position, piece)
		if len(moves) == 0 {
			position = board.Board{Height: height}
			continue
		}
		positions = append(positions, moves)
		position = moves[0].After
	}
	return positions, nil
})

// covariance returns the lower triangle of the summed products of the scaled features' differences,
// between the best move of each position and its others.
func (s *Settings) covariance(list []*features.Feature, positions [][]board.Move) [][]float64 {
	covariance := make([][]float64, len(list))
	for i := range covariance {
		covariance[i] = make([]float64, i+1)
	}
	valuesOf := func(move board.Move) []float64 {
		values := make([]float64, len(list))
		for i, f := range list {
			values[i] = f.Value(s.Timing.View(&move)) / s.scaleOf(f.Name)
		}
		return values
	}
	for _, moves := range positions {
		// Games are lost from tall stacks, so a position counts twice as much for each row of its mean height.
		weight := math.Exp2(meanHeight(&moves[0].Before))
		best := valuesOf(moves[0])
		for _, move := range moves[1:] {
			other := valuesOf(move)
			for i, row := range covariance {
				for j := range row {
					row[j] += weight * (other[i] - best[i]) * (other[j] - best[j])
				}
			}
		}
	}
	return covariance
}

func meanHeight(b *board.Board) float64 {
	sum := 0
	for _, column := range b.Cols {
		sum += bits.Len32(column)
	}
	return float64(sum) / board.Width
}

// cholesky factors the lower triangle of a positive definite matrix, in place.
// gonum's would do, but its last bits may depend on where the matrix lies in memory.
func cholesky(a [][]float64) Whitening {
	for i, row := range a {
		for j := range row {
			for k := range j {
				row[j] -= row[k] * a[j][k]
			}
			if j < i {
				row[j] /= a[j][j]
			}
		}
		row[i] = math.Sqrt(row[i])
	}
	return a
}
