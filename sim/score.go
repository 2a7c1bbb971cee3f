package sim

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"stackwright/board"
	"stackwright/weights"
)

// Score is a policy's measured figure.
type Score struct {
	// Mean is the objective's figure a game, and Stderr its standard error.
	// Stderr is 0 where it is unknown, as after a single game.
	Mean, Stderr float64
	// Estimate says that Mean comes from splitting and not from whole games.
	Estimate bool
	// Floor says that splitting met no death, so Mean is only a rough lower bound.
	Floor  bool
	Pieces int64 // every piece simulated
	// Of whole games: how many, how many hit the cap on pieces, how many ended
	// without a row under the judge's objective, and the most pieces in one.
	Games, Capped, Lost, Longest int64

	method Method
	parts  []Result // independent of each other
}

// share returns a part's numerator and denominator of the mean.
func (s *Score) share(r Result) (figure, games float64) {
	if s.Estimate {
		return r.Lines, r.Deaths
	}
	return float64(r.Sum), float64(r.Games)
}

func newScore(method Method, parts []Result) Score {
	var total Result
	rarest := 1.0
	for _, r := range parts {
		total.add(r)
		rarest = min(rarest, r.Rarest)
	}
	s := Score{
		Estimate: method == Splitting, Pieces: total.Pieces, method: method, parts: parts,
		Games: total.Games, Capped: total.Capped, Lost: total.Lost, Longest: total.Longest,
	}
	figure, games := s.share(total)
	if games == 0 {
		s.Mean, s.Floor = figure/rarest, true
		s.Stderr = s.Mean
		return s
	}
	s.Mean = figure / games
	if method != Games {
		s.Stderr = standardError(s.residuals())
	} else if games > 1 {
		squares := math.Ldexp(float64(total.Squares[0]), 64) + float64(total.Squares[1])
		s.Stderr = math.Sqrt(max(0, squares/games-s.Mean*s.Mean) / (games - 1))
	}
	return s
}

// residuals returns each part's pull on the mean, which is a ratio of sums.
func (s *Score) residuals() []float64 {
	pulls, total := make([]float64, len(s.parts)), 0.0
	for _, r := range s.parts {
		_, games := s.share(r)
		total += games
	}
	for i, r := range s.parts {
		if figure, games := s.share(r); total > 0 && figure/games != s.Mean {
			pulls[i] = (figure - s.Mean*games) / total
		}
	}
	return pulls
}

func standardError(pulls []float64) float64 {
	n, sum := float64(len(pulls)), 0.0
	if n < 2 {
		return 0
	}
	for _, p := range pulls {
		sum += p * p
	}
	return math.Sqrt(sum * n / (n - 1))
}

// Pool returns the score of both measurements together. They must be of the
// same policy, rules and method, on different seeds.
func (s Score) Pool(o Score) Score { return newScore(s.method, slices.Concat(s.parts, o.parts)) }

// margin returns the half width of a 95% interval from Student's t.
func margin(stderr float64, samples int64) float64 {
	if samples < 2 {
		return math.Inf(1)
	}
	return stderr * distuv.StudentsT{Sigma: 1, Nu: float64(samples - 1)}.Quantile(0.975)
}

// Margin returns the half width of Mean's 95% interval: infinite after one game.
func (s Score) Margin() float64 {
	if s.method == Games {
		return margin(s.Stderr, s.Games)
	}
	return margin(s.Stderr, int64(len(s.parts)))
}

// Difference returns a.Mean - b.Mean and the half width of its 95% interval.
// The scores must be measured on the same seed. If they have the same parts,
// those are paired, so that the luck they share cancels.
func Difference(a, b Score) (difference, halfWidth float64) {
	pulls, others := a.residuals(), b.residuals()
	if len(pulls) != len(others) || a.method != b.method || a.Floor || b.Floor {
		return a.Mean - b.Mean, math.Hypot(a.Margin(), b.Margin())
	}
	for i := range pulls {
		pulls[i] -= others[i]
	}
	return a.Mean - b.Mean, margin(standardError(pulls), int64(len(pulls)))
}

// Summary returns the score as a weight file keeps it.
func (s Score) Summary(rules board.Rules) *weights.Score {
	summary := &weights.Score{
		Mean: s.Mean, Stderr: s.Stderr, Games: s.Games, Capped: s.Capped, Lost: s.Lost, Estimate: s.Estimate, Floor: s.Floor,
	}
	if rules.Objective == board.Judge {
		summary.Worst = int(s.Longest)
	}
	return summary
}
