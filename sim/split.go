package sim

import (
	"context"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// Splitting follows one endless game, restarted whenever it dies, as a cloud of
// weighted walkers: the weighted ensemble of Huber and Kim (1996). The weights
// are probabilities and always sum to 1. After each move the walkers are sorted
// into levels by how full their boards are. One that is heavy for its level is
// split into clones with fresh futures, and light ones are merged, the survivor
// drawn by weight. Neither changes any expectation, yet the rarest level keeps
// as many walkers as the commonest, so deaths are seen however unlikely they
// are. Lines a game = weighted lines / weighted deaths.

const (
	// A level spans levelCells of aggregate height, which foretells death far
	// better than the tallest column does.
	levelCells = 4
	levels     = board.Width*board.MaxHeight/levelCells + 1
	// A level that holds its usual weight gets walkersPerLevel; one that holds
	// more gets up to crowding times as many, which bounds the memory.
	walkersPerLevel = 3
	crowding        = 4
	// forgetting is the share of a level's usual weight that one step renews.
	forgetting = 0.02
	// A walker splits at heavy times its level's ideal weight, and merges under light times it.
	heavy, light = 2.5, 0.3
)

// expectedWalkers returns about how many walkers a job has on average.
func expectedWalkers(rules board.Rules) int {
	if rules.Randomizer == board.Bag {
		return 4 * rules.Height
	}
	return 8 * rules.Height
}

// leastWarmUp returns the steps that a cloud needs to spread from the empty
// board to the top and forget where it began.
func leastWarmUp(rules board.Rules) int64 { return max(80, 40*int64(rules.Height-6)) }

// warmUp returns the uncounted steps before a job's counted ones. It grows with
// the job, so that its bias fades faster than the noise does.
func warmUp(rules board.Rules, counted int64) int64 { return max(leastWarmUp(rules), counted/4) }

// cloud is one job. Its walkers are adjacent in the worker's pool.
//
// Every product below that feeds a sum is converted to float64, which forbids
// the fused multiply-add that some machines would round differently.
type cloud struct {
	random  board.Seed
	walkers int
	left    int64 // steps; the last job.Size of them count
	usual   [levels]float64
	ideal   [levels]float64
}

func (c *cloud) fork() board.Seed { return board.Seed(c.random.Next()) }

func (w *worker) split(ctx context.Context, jobs []Job, results []Result) {
	clouds := make([]cloud, len(jobs))
	w.games, w.weights = w.games[:0], w.weights[:0]
	for i, job := range jobs {
		clouds[i] = cloud{random: job.Seed, walkers: 1, left: warmUp(w.rules, job.Size) + job.Size}
		results[i].Rarest = 1
		w.games, w.weights = append(w.games, w.newGame(job.Policy, clouds[i].fork())), append(w.weights, 1)
	}
	for len(w.games) > 0 && ctx.Err() == nil {
		w.advance()
		games, weights := w.games, w.weights
		w.nextGames, w.nextWeights = w.nextGames[:0], w.nextWeights[:0]
		for i := range clouds {
			c, r := &clouds[i], &results[i]
			n := c.walkers
			if n == 0 {
				continue
			}
			step := c.survey(w, games[:n], weights[:n])
			if c.left > jobs[i].Size {
				step.Lines, step.Deaths = 0, 0
			}
			r.Pieces, r.Lines, r.Deaths, r.Rarest = r.Pieces+int64(n), r.Lines+step.Lines, r.Deaths+step.Deaths, min(r.Rarest, step.Rarest)
			if c.left, c.walkers = c.left-1, 0; c.left > 0 {
				c.resample(w, games[:n], weights[:n])
			}
			games, weights = games[n:], weights[n:]
		}
		w.games, w.nextGames, w.weights, w.nextWeights = w.nextGames, w.games, w.nextWeights, w.weights
	}
}

// survey counts a step's lines and deaths, restarts the dead, and sets each
// level's ideal weight for a walker.
func (c *cloud) survey(w *worker, games []kernel.Game, weights []float64) (step Result) {
	var mass [levels]float64
	top := uint8(0)
	for i, weight := range weights {
		g := &games[i]
		if g.Lost() {
			step.Deaths += weight
			*g = w.newGame(g.Policy(), c.fork())
		}
		step.Lines += float64(weight * float64(g.Lines))
		mass[g.Area/levelCells] += weight
		top = max(top, g.Area/levelCells)
	}
	for l, m := range mass[:top+1] {
		c.usual[l] += float64((m - c.usual[l]) * forgetting)
		ideal := c.usual[l]
		if m > crowding*ideal {
			ideal = m / crowding
		}
		c.ideal[l] = ideal * (1.0 / walkersPerLevel)
	}
	step.Rarest = mass[top]
	return step
}

// resample appends the cloud's next walkers to the worker's next pool.
func (c *cloud) resample(w *worker, games []kernel.Game, weights []float64) {
	nextGames, next := w.nextGames, w.nextWeights
	var latest [levels]int32 // 1 + the index of each level's last walker in next
	for i, weight := range weights {
		g := &games[i]
		level := g.Area / levelCells
		ideal, other := c.ideal[level], latest[level]-1
		if weight >= heavy*ideal {
			copies := int(weight/ideal + 0.5)
			weight /= float64(copies)
			for range copies - 1 {
				nextGames, next = append(nextGames, *g), append(next, weight)
				nextGames[len(nextGames)-1].Fork(c.fork())
			}
		} else if other >= 0 && (weight < light*ideal || next[other] < light*ideal) {
			both := weight + next[other]
			if chance := float64(int64(c.random.Next()>>11)) * 0x1p-53; chance*both < weight { // 53 random bits, as a fraction
				nextGames[other] = *g
			}
			next[other] = both
			continue
		}
		nextGames, next = append(nextGames, *g), append(next, weight)
		latest[level] = int32(len(next))
	}
	c.walkers = len(next) - len(w.nextWeights)
	w.nextGames, w.nextWeights = nextGames, next
}
