package sim

import (
	"context"
	"math"
	"slices"

	"stackwright/board"
	"stackwright/board/objective"
)

// Splitting is the method that estimates lines a game, even where no game could be played out.
//
// It follows one endless game, restarted whenever it dies, as a cloud of
// weighted walkers: the weighted ensemble of Huber and Kim (1996). The weights
// are probabilities and always sum to 1. After each move the walkers are sorted
// into levels by how near their boards are to death. One that is heavy for its level is
// split into clones with fresh futures, and light ones are merged, the survivor
// drawn by weight. Neither changes any expectation, yet the rarest level keeps
// as many walkers as the commonest, so deaths are seen however unlikely they
// are. Lines a game = weighted lines / weighted deaths.
//
// This file holds its jobs and its score, cloud.go follows a cloud, and levels.go sorts the boards.
const Splitting Method = "splitting"

func init() { register[SplittingJob, SplittingResult](Splitting, splittingMethod{}) }

// SplittingJob is one cloud.
type SplittingJob struct {
	// Steps are counted, after others that warm the cloud up.
	Steps int64 `json:"steps"`
	// Levels, Thorough, Brief and MostPieces are as in a Plan.
	Levels     Levels `json:"levels,omitempty"`
	Thorough   bool   `json:"thorough,omitempty"`
	Brief      bool   `json:"brief,omitempty"`
	MostPieces int64  `json:"most_pieces,omitempty"`
}

// Size implements Job.
func (j SplittingJob) Size() int64 { return j.Steps }

// SplittingResult is the outcome of a SplittingJob. Its floats come from correctly rounded
// operations in a fixed order, so they are the same to the last bit on every machine.
type SplittingResult struct {
	Pieces int64 `json:"pieces"` // every piece simulated
	// Lines and Deaths are those expected in the counted steps.
	Lines  float64 `json:"lines,omitempty"`
	Deaths float64 `json:"deaths,omitempty"`
	// Rarest is the least probability that the cloud resolved.
	Rarest float64 `json:"rarest,omitempty"`
}

// Cost implements Result.
func (r SplittingResult) Cost() int64 { return r.Pieces }

// Ratio implements Result.
func (r SplittingResult) Ratio() (figures, games float64) { return r.Lines, r.Deaths }

// Plan returns a plan of splitting that spends about that many pieces on a player,
// in that many parts, or the least that gives a sound estimate.
func (l Levels) Plan(rules board.Rules, seed board.Seed, parts int, pieces int64) Plan {
	return Plan{Method: Splitting, Seed: seed, Parts: parts, Levels: l}.sizedFor(rules, pieces)
}

// BriefPlan is like Levels.Plan, for an estimate that only has to rank players. Its least cost is half as much.
func BriefPlan(rules board.Rules, parts int, pieces int64) Plan {
	return Plan{Method: Splitting, Parts: parts, Levels: ByHeight, Brief: true}.sizedFor(rules, pieces)
}

// sizedFor returns the Splitting plan with the Size that spends about that many pieces, or with the least.
func (p Plan) sizedFor(rules board.Rules, pieces int64) Plan {
	steps := pieces / int64(p.Parts*expectedWalkers(rules, p.Levels, p.Thorough))
	// This undoes warmUp, which adds its least or a quarter, whichever is more.
	least := warmUp(rules, 0, p.Brief)
	counted := min(steps-least, steps*4/5)
	p.Size = max(counted, least)
	return p
}

// Cost returns about how many pieces a Splitting plan spends on a player.
func (p Plan) Cost(rules board.Rules) int64 {
	walkers := p.Parts * expectedWalkers(rules, p.Levels, p.Thorough)
	return int64(walkers) * (p.Size + warmUp(rules, p.Size, p.Brief))
}

// expectedWalkers returns about how many walkers a cloud has on average.
func expectedWalkers(rules board.Rules, by Levels, thorough bool) int {
	switch {
	case thorough:
		return 2 * rules.Height * rules.Height
	case by != ByHeight:
		return 12 * rules.Height
	case rules.Randomizer == board.Bag:
		return 4 * rules.Height
	}
	return 8 * rules.Height
}

// leastWarmUp returns the steps that a cloud needs to spread from the empty
// board to the top and forget where it began.
func leastWarmUp(rules board.Rules) int64 { return max(80, 40*int64(rules.Height-6)) }

// warmUp returns the uncounted steps before a job's counted ones. It grows with
// the job, so that its bias fades faster than the noise does.
func warmUp(rules board.Rules, counted int64, brief bool) int64 {
	least := leastWarmUp(rules)
	if brief {
		least /= 2
	}
	return max(least, counted/4)
}

type splittingMethod struct{}

func (splittingMethod) AppliesTo(b *Batch) bool { return objective.Of(b.Rules.Objective).Endless }

func (splittingMethod) CheckJob(b *Batch, job SplittingJob) error { return job.Levels.Check(b.Critic) }

func (splittingMethod) ResultBytes() int { return figuresBytes }

func (splittingMethod) CheckResult(_ *Batch, _ SplittingJob, r SplittingResult) error {
	sane := func(x float64) bool { return x >= 0 && x < math.MaxInt64 } // which NaN is not
	if r.Pieces < 1 || !sane(r.Lines) || !sane(r.Deaths) || !sane(r.Rarest) || r.Rarest == 0 {
		return impossible(r)
	}
	return nil
}

// Play cuts the clouds into equal chunks that about fill a pool, a whole number of them for each worker.
func (splittingMethod) Play(ctx context.Context, workers *team, tasks []taskOf[SplittingJob]) []SplittingResult {
	walkers := 0
	for _, task := range tasks {
		walkers += expectedWalkers(workers.batch.Rules, task.Job.Levels, task.Job.Thorough)
	}
	chunksEach := ceilDiv(walkers, workers.size()*poolSize)
	chunkSize := ceilDiv(len(tasks), max(1, chunksEach*workers.size()))

	results := make([]SplittingResult, len(tasks))
	workers.inChunks(ctx, len(tasks), chunkSize, func(base *worker, from, to int) {
		w := scratchOf[splittingWorker](base)
		w.worker = base
		w.follow(ctx, tasks[from:to], results[from:to])
	})
	return results
}

func (splittingMethod) job(plan Plan, _ int64) Job {
	return SplittingJob{
		Steps:      max(plan.Size, 1),
		Levels:     plan.Levels,
		Thorough:   plan.Thorough,
		Brief:      plan.Brief,
		MostPieces: plan.MostPieces,
	}
}

func (splittingMethod) score(plan Plan, parts []Result) Score {
	total := sumOfClouds(parts)
	s := Score{Estimate: true, Pieces: total.Pieces, samples: int64(len(parts))}
	if total.Deaths == 0 { // so a death is less likely than the rarest thing that was seen
		s.Floor = true
		s.Mean = total.Lines / total.Rarest
		s.Stderr = s.Mean
		return s
	}
	s.Mean = total.Lines / total.Deaths
	pulls := residuals(parts, s.Mean)
	s.Stderr = standardError(pulls)
	if plan.Levels != ByHeight && lopsided(parts, total.Deaths) {
		s.Lopsided = true
		s.Stderr *= widening(pulls)
	}
	return s
}

func sumOfClouds(parts []Result) SplittingResult {
	total := SplittingResult{Rarest: 1}
	for _, part := range parts {
		r := part.(SplittingResult)
		total.Pieces += r.Pieces
		total.Lines += r.Lines
		total.Deaths += r.Deaths
		total.Rarest = min(total.Rarest, r.Rarest)
	}
	return total
}

// lopsided reports whether a tenth of the clouds hold more than half of all the deaths.
func lopsided(parts []Result, allDeaths float64) bool {
	if len(parts) <= 2 {
		return false
	}
	deaths := make([]float64, len(parts))
	for i, part := range parts {
		deaths[i] = part.(SplittingResult).Deaths
	}
	slices.Sort(deaths)
	tenth := max(len(deaths)/10, 1)
	heaviest := 0.0
	for _, d := range deaths[len(deaths)-tenth:] {
		heaviest += d
	}
	return 2*heaviest > allDeaths
}

// widening returns what to multiply a lopsided estimate's error by. That error is known only about
// as well as from a sample of the few clouds that carry it, and so small a sample has a wider interval.
func widening(residuals []float64) float64 {
	var squares, fourths float64
	for _, r := range residuals {
		squares += float64(r * r)
		fourths += float64(r * r * r * r)
	}
	freedom := max(int64(squares*squares/fourths), 2) // Satterthwaite's degrees of freedom
	return max(1, HalfWidth(1, freedom+1)/HalfWidth(1, int64(len(residuals))))
}
