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

type walker struct {
	dealer board.Dealer
	weight float64
}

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

func (w *worker) split(ctx context.Context, rules board.Rules, jobs []Job, results []Result) {
	clouds := make([]cloud, len(jobs))
	w.games, w.walkers = w.games[:0], w.walkers[:0]
	for i, job := range jobs {
		clouds[i] = cloud{random: job.Seed, walkers: 1, left: warmUp(rules, job.Size) + job.Size}
		results[i].Rarest = 1
		w.games = append(w.games, kernel.Game{Policy: uint32(job.Policy)})
		w.walkers = append(w.walkers, walker{board.NewDealer(rules.Randomizer, clouds[i].fork()), 1})
	}
	for len(w.games) > 0 && ctx.Err() == nil {
		for i := range w.games {
			w.games[i].Piece = w.walkers[i].dealer.Next()
		}
		w.play()
		games, walkers := w.games, w.walkers
		w.nextGames, w.nextWalkers = w.nextGames[:0], w.nextWalkers[:0]
		for i := range clouds {
			c, r := &clouds[i], &results[i]
			n := c.walkers
			if n == 0 {
				continue
			}
			step := c.survey(rules.Randomizer, games[:n], walkers[:n])
			if c.left > jobs[i].Size {
				step.Lines, step.Deaths = 0, 0
			}
			r.Pieces, r.Lines, r.Deaths, r.Rarest = r.Pieces+int64(n), r.Lines+step.Lines, r.Deaths+step.Deaths, min(r.Rarest, step.Rarest)
			if c.left, c.walkers = c.left-1, 0; c.left > 0 {
				c.resample(w, games[:n], walkers[:n])
			}
			games, walkers = games[n:], walkers[n:]
		}
		w.games, w.nextGames, w.walkers, w.nextWalkers = w.nextGames, w.games, w.nextWalkers, w.walkers
	}
}

// survey counts a step's lines and deaths, restarts the dead, and sets each
// level's ideal weight for a walker.
func (c *cloud) survey(randomizer board.Randomizer, games []kernel.Game, walkers []walker) (step Result) {
	var mass [levels]float64
	top := uint8(0)
	for i := range games {
		g, k := &games[i], &walkers[i]
		if g.Lost {
			step.Deaths += k.weight
			*g, k.dealer = kernel.Game{Policy: g.Policy}, board.NewDealer(randomizer, c.fork())
		}
		step.Lines += float64(k.weight * float64(g.Lines))
		mass[g.Area/levelCells] += k.weight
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
func (c *cloud) resample(w *worker, games []kernel.Game, walkers []walker) {
	nextGames, next := w.nextGames, w.nextWalkers
	var latest [levels]int32 // 1 + the index of each level's last walker in next
	for i := range games {
		g, k := &games[i], &walkers[i]
		level := g.Area / levelCells
		ideal, other := c.ideal[level], latest[level]-1
		if k.weight >= heavy*ideal {
			copies := int(k.weight/ideal + 0.5)
			k.weight /= float64(copies)
			for range copies - 1 {
				nextGames, next = append(nextGames, *g), append(next, walker{k.dealer.Fork(c.fork()), k.weight})
			}
		} else if other >= 0 && (k.weight < light*ideal || next[other].weight < light*ideal) {
			both := k.weight + next[other].weight
			if float64(int64(c.random.Next()>>11))*0x1p-53*both < k.weight {
				nextGames[other], next[other].dealer = *g, k.dealer
			}
			next[other].weight = both
			continue
		}
		nextGames, next = append(nextGames, *g), append(next, *k)
		latest[level] = int32(len(next))
	}
	c.walkers = len(next) - len(w.nextWalkers)
	w.nextGames, w.nextWalkers = nextGames, next
}
