package sim

import (
	"context"
	"slices"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// This file follows the clouds of Splitting, which split.go describes.
//
// Every product that feeds a sum is converted to float64, which forbids
// the fused multiply-add that some machines would round differently.

// density says how many walkers a cloud keeps.
type density struct {
	// A cell that holds its usual weight gets perCell; one that holds
	// more gets up to crowding times as many, which bounds the memory.
	perCell, crowding float64
	// forgetting is the share of a cell's usual weight that one step renews.
	forgetting float64
}

// Most deaths come from surges, when a cell holds far more than its usual weight.
// A thorough cloud puts its walkers there.
var (
	leanDensity     = density{perCell: 3, crowding: 4, forgetting: 0.02}
	thoroughDensity = density{perCell: 2, crowding: 14, forgetting: 0.005}
)

// A walker splits at heavy times its cell's ideal weight, and merges under light times it.
const (
	heavy = 2.5
	light = 0.3
)

// cloud is one job in progress. Its walkers are adjacent in the worker's pool.
type cloud struct {
	density
	job     SplittingJob
	random  board.Seed
	walkers int
	left    int64 // steps; the last job.Steps of them count
	top     int   // the last cell in use
	// share is how much of its density the cloud can afford. In its steps so far, the whole of it would have
	// cost about fullCost pieces.
	share, fullCost float64
	steps           int64
	// By cell: the running average of its whole weight, and what one walker there should weigh.
	usual, ideal [cells]float64
}

// splittingWorker is a worker that follows clouds. The weights run parallel to its pool.
type splittingWorker struct {
	*worker
	weights, nextWeights []float64

	// These are of the cloud that is taking its step.
	places []uint16       // each walker's cell
	mass   [cells]float64 // each cell's whole weight
	latest [cells]int32   // 1 + the index of each cell's last walker in nextWeights, or 0
}

// follow plays a cloud for each task. They share the pool, so that they fill the kernel's lanes between them.
func (w *splittingWorker) follow(ctx context.Context, tasks []taskOf[SplittingJob], results []SplittingResult) {
	w.games = w.games[:0]
	w.weights = w.weights[:0]
	clouds := make([]cloud, len(tasks))
	for i, task := range tasks {
		c := &clouds[i]
		c.start(w.rules, task)
		w.games = append(w.games, w.newGame(task.Player, c.fork()))
		w.weights = append(w.weights, 1)
		results[i].Rarest = 1
	}
	for len(w.games) > 0 && ctx.Err() == nil {
		w.advance()
		w.nextGames = w.nextGames[:0]
		w.nextWeights = w.nextWeights[:0]
		from := 0
		for i := range clouds {
			to := from + clouds[i].walkers
			if to > from {
				clouds[i].step(w, from, to, &results[i])
			}
			from = to
		}
		w.games, w.nextGames = w.nextGames, w.games
		w.weights, w.nextWeights = w.nextWeights, w.weights
	}
}

// start makes the cloud one of a single walker.
func (c *cloud) start(rules board.Rules, task taskOf[SplittingJob]) {
	c.density = leanDensity
	if task.Job.Thorough {
		c.density = thoroughDensity
	}
	c.job = task.Job
	c.random = task.Seed
	c.walkers = 1
	c.share = 1
	c.left = warmUp(rules, task.Job.Steps, task.Job.Brief) + task.Job.Steps
}

// step counts the move that the cloud's walkers have just made, and appends its next walkers to the next pool.
// The walkers lie between from and to in the pool.
func (c *cloud) step(w *splittingWorker, from, to int, r *SplittingResult) {
	games := w.games[from:to]
	weights := w.weights[from:to]
	var safeties []int32
	if c.job.Levels == ByRisk {
		safeties = w.safeties[from:to]
	}
	w.places = slices.Grow(w.places[:0], len(games))[:len(games)]
	c.job.Levels.sortIntoCells(w.places, games, safeties, c.job.Thorough)

	lines, deaths, rarest := c.survey(w, games, weights, w.places)
	r.Pieces += int64(len(games))
	r.Rarest = min(r.Rarest, rarest)
	if c.left <= c.job.Steps {
		r.Lines += lines
		r.Deaths += deaths
	}

	c.left--
	c.walkers = 0
	if c.left == 0 {
		return
	}
	c.resample(w, games, weights, w.places)
	if c.job.MostPieces > 0 {
		c.keepWithin(w, c.job.MostPieces-r.Pieces)
	}
}

// keepWithin thins the cloud, so that its remaining steps take about that many pieces at most. It ends the cloud only
// as a last resort: those with the most walkers, and so the most deaths, would end first, which flatters the player.
func (c *cloud) keepWithin(w *splittingWorker, pieces int64) {
	const leastShare = 0.25 // every cell keeps a walker, so less would save nothing
	if int64(c.walkers) > pieces {
		c.endEarly(w)
		return
	}
	c.steps++
	c.fullCost += float64(c.walkers) / c.share
	wanted := c.fullCost / float64(c.steps) * float64(c.left)
	c.share = min(max(float64(pieces)/wanted, leastShare), 1)
}

// survey restarts the dead, and sets each cell's ideal weight for a walker.
// It returns the step's weighted lines and deaths, and the weight of the last cell in use.
func (c *cloud) survey(
	w *splittingWorker, games []kernel.Game, weights []float64, places []uint16,
) (lines, deaths, rarest float64) {
	// Equal lengths spare the bounds checks, and so does the remainder below, which changes no cell.
	games = games[:len(weights)]
	places = places[:len(weights)]
	mass := &w.mass
	top := uint16(0)
	for i, weight := range weights {
		g := &games[i]
		lines += float64(weight * float64(g.Lines)) // they count even if garbage then ends the game
		if g.Lost() {
			deaths += weight
			*g = w.newGame(g.Player(), c.fork())
		}
		mass[places[i]%cells] += weight
		top = max(top, places[i])
	}

	perWalker := 1 / (c.perCell * c.share)
	for cell, held := range mass[:top+1] {
		c.usual[cell] += float64((held - c.usual[cell]) * c.forgetting)
		ideal := c.usual[cell]
		if held > c.crowding*ideal {
			ideal = held / c.crowding
		}
		c.ideal[cell] = ideal * perWalker
	}
	c.top = int(top)
	rarest = mass[top]
	clear(mass[:top+1])
	return lines, deaths, rarest
}

// resample splits the heavy walkers and merges the light ones, and appends the outcome to the worker's next pool.
func (c *cloud) resample(w *splittingWorker, games []kernel.Game, weights []float64, places []uint16) {
	nextGames := w.nextGames
	nextWeights := w.nextWeights
	latest := &w.latest
	clear(latest[:c.top+1])
	stratified := c.job.Thorough
	for i, weight := range weights {
		g := &games[i]
		cell := places[i] % cells
		ideal := c.ideal[cell]
		other := latest[cell] - 1 // the walker that this one may merge with

		if weight >= heavy*ideal {
			// Split. The walker itself is copy 0, and is appended below.
			copies := int(weight/ideal + 0.5)
			weight /= float64(copies)
			for k := 1; k < copies; k++ {
				nextGames = append(nextGames, *g)
				nextWeights = append(nextWeights, weight)
				clone := &nextGames[len(nextGames)-1]
				if stratified {
					clone.Fork(c.forkWithin(k, copies))
				} else {
					clone.Fork(c.fork())
				}
			}
			if stratified {
				g.Fork(c.forkWithin(0, copies))
			}
		} else if other >= 0 && (weight < light*ideal || nextWeights[other] < light*ideal) {
			// Merge. The survivor is drawn by weight, and takes the weight of both.
			both := weight + nextWeights[other]
			if fraction(&c.random)*both < weight {
				nextGames[other] = *g
			}
			nextWeights[other] = both
			continue
		}
		nextGames = append(nextGames, *g)
		nextWeights = append(nextWeights, weight)
		latest[cell] = int32(len(nextWeights))
	}
	c.walkers = len(nextWeights) - len(w.nextWeights)
	w.nextGames = nextGames
	w.nextWeights = nextWeights
}

// endEarly drops the cloud's walkers, which are the last in the worker's next pool.
func (c *cloud) endEarly(w *splittingWorker) {
	others := len(w.nextGames) - c.walkers
	w.nextGames = w.nextGames[:others]
	w.nextWeights = w.nextWeights[:others]
	c.walkers = 0
}

// fork returns a seed for a walker's future pieces.
func (c *cloud) fork() board.Seed { return board.Seed(c.random.Next()) }

// forkWithin returns a seed whose first draw lies in one of so many equal parts of its range. Clones that take a part
// each have fair pieces between them, yet cannot all miss the one that does harm, as independent ones often do.
func (c *cloud) forkWithin(part, parts int) board.Seed {
	for {
		seed := c.fork()
		// A supply picks a piece by the high 32 bits of a draw, as a fraction. A copy leaves the seed as it is.
		copied := seed
		share := copied.Next() >> 32
		if int(share*uint64(parts)>>32) == part {
			return seed
		}
	}
}

// fraction returns 53 random bits, which is all that a float64 holds, as a number from 0 to under 1.
func fraction(random *board.Seed) float64 {
	return float64(int64(random.Next()>>11)) * 0x1p-53 // from int64, the conversion is one instruction
}
