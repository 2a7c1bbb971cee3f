package sim

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim/internal/kernel"
)

// gameTally is what a whole game has done so far, and the job that it counts for.
type gameTally struct {
	objective.Tally
	job              int32
	number           uint32 // in its job
	rows, tetrisRows int64  // where rows earn points
	danger           int64  // where attack is earned
}

// gamesInPlay is games with their tallies, in two lists that run parallel.
type gamesInPlay struct {
	games   []kernel.Game
	tallies []gameTally
}

// gamesWorker is a worker that plays whole games. The tallies run parallel to its pool.
// Between turns, each game already has the piece of its next.
type gamesWorker struct {
	*worker
	tallies []gameTally
}

// dispenser hands a batch's whole games to the workers, and takes their outcomes. When
// no new game is left, an idle worker takes over half of a busy one's games.
type dispenser struct {
	tasks []taskOf[GamesJob]
	pool  int           // games that a worker starts with
	watch func(GameEnd) // or nil
	// A busy worker looks for an idle one after so many turns.
	turnsBetweenHandOvers int

	idle atomic.Int32 // workers that wait for a hand-over

	mu         sync.Mutex // guards the rest
	wake       sync.Cond  // of the idle workers
	results    []GamesResult
	nextJob    int   // the next new game is of this job,
	nextNumber int64 // and has this number
	busy       int   // workers that hold games
	handedOver gamesInPlay
}

func newDispenser(workers *team, tasks []taskOf[GamesJob]) *dispenser {
	equalShare := ceilDiv(workers.batch.Size(), int64(workers.size()))
	// Where moves are slow, a smaller pool keeps a turn short, so that a worker soon sees that it has to stop.
	pool := min(poolSize, movesInAMoment(workers.batch.MoveCost()))
	d := &dispenser{
		tasks:   tasks,
		pool:    int(min(int64(pool), equalShare)),
		watch:   workers.local.watch,
		results: make([]GamesResult, len(tasks)),

		turnsBetweenHandOvers: ceilDiv(pool, 16), // and so fewer where moves are slow
	}
	d.wake.L = &d.mu
	return d
}

// playOn has a worker play games until all are over, or the context ends.
func (d *dispenser) playOn(ctx context.Context, base *worker) {
	w := scratchOf[gamesWorker](base)
	w.worker = base
	w.tallies = w.tallies[:0]
	for ctx.Err() == nil && d.join(w) {
		d.playPool(ctx, w)
		d.leave(w)
	}
}

// playPool plays until the worker has no game left, or the context ends.
func (d *dispenser) playPool(ctx context.Context, w *gamesWorker) {
	room := new(turnRoom)
	countRows := objective.Of(w.rules.Objective).TakesPoints()
	countDanger := objective.Of(w.rules.Objective).EarnsAttack
	uniform := w.rules.Randomizer == board.Uniform
	untilHandOver := d.turnsBetweenHandOvers
	for len(w.games) > 0 && ctx.Err() == nil {
		w.move()
		games := w.games
		tallies := w.tallies[:len(games)]
		over := countTurn(w.counter, games, tallies, room, uniform)
		if !uniform {
			w.draw(games)
		}
		w.queue(games)
		if countRows {
			for i := range games {
				tallies[i].countRows(games[i].Lines)
			}
		}
		if countDanger {
			for i := range games {
				tallies[i].danger += dangerOf(int(games[i].Stack), w.rules.Height)
			}
		}
		if len(over) > 0 {
			d.finish(w, over)
		}
		untilHandOver--
		if untilHandOver > 0 {
			continue
		}
		untilHandOver = d.turnsBetweenHandOvers
		if len(w.games) > 1 && d.idle.Load() > 0 {
			d.handOver(w)
		}
	}
}

// turnRoom has room for the index of every game of a pool.
type turnRoom [poolSize]int

// countTurn enters each game's last turn in its tally. It returns the indexes of those that are over,
// in the room given. With no call in it, this loop keeps all its variables in registers.
//
// Under the uniform randomiser, which needs few registers, it also draws the next pieces, and so saves a pass.
func countTurn(
	counter objective.Counter, games []kernel.Game, tallies []gameTally, room *turnRoom, uniform bool,
) (over []int) {
	tallies = tallies[:len(games)] // which spares the bounds checks
	count := 0
	for i := range games {
		g := &games[i]
		if uniform {
			g.DealUniform()
		}
		if counter.Count(&tallies[i].Tally, counter.Yield(g.Lines, g.Attack), g.Lost()) {
			room[count] = i
			count++
		}
	}
	return room[:count]
}

func (t *gameTally) countRows(lines uint8) {
	t.rows += int64(lines)
	t.tetrisRows += int64(lines & 4) // of 0 to 4 lines, only 4 has this bit
}

// topUp fills a worker's pool with new games. The caller holds the lock.
func (d *dispenser) topUp(w *gamesWorker) {
	firstNew := len(w.games)
	for len(w.games) < d.pool && d.nextJob < len(d.tasks) {
		task := &d.tasks[d.nextJob]
		seed := task.Seed.Derive(uint64(d.nextNumber))
		w.games = append(w.games, w.newGame(task.Player, seed))
		w.tallies = append(w.tallies, gameTally{job: int32(d.nextJob), number: uint32(d.nextNumber)})
		d.nextNumber++
		if d.nextNumber == task.Job.Games {
			d.nextJob++
			d.nextNumber = 0
		}
	}
	w.draw(w.games[firstNew:])
	w.queue(w.games[firstNew:])
}

// join gives games to a worker that has none, waiting for a hand-over if need
// be. It reports false when all games are over.
func (d *dispenser) join(w *gamesWorker) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.topUp(w)
	for len(w.games) == 0 {
		switch {
		case len(d.handedOver.games) > 0:
			w.games = append(w.games, d.handedOver.games...)
			w.tallies = append(w.tallies, d.handedOver.tallies...)
			d.handedOver.games = d.handedOver.games[:0]
			d.handedOver.tallies = d.handedOver.tallies[:0]
		case d.busy == 0:
			return false
		default:
			d.idle.Add(1)
			d.wake.Wait()
			d.idle.Add(-1)
		}
	}
	d.busy++
	return true
}

// leave marks a worker as no longer busy. It still holds games only if it was stopped early.
func (d *dispenser) leave(w *gamesWorker) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.abandon(w.tallies)
	d.busy--
	d.wake.Broadcast()
}

// abandon records games that will not be finished.
func (d *dispenser) abandon(tallies []gameTally) {
	for _, tally := range tallies {
		r := &d.results[tally.job]
		r.Pieces += tally.Pieces
		r.Unfinished++
		r.UnfinishedSum += uint64(tally.Earned)
	}
}

// handOver gives half of a worker's games to an idle worker, unless another has just done so.
func (d *dispenser) handOver(w *gamesWorker) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.handedOver.games) > 0 || d.idle.Load() == 0 {
		return
	}
	half := len(w.games) / 2
	d.handedOver.games = append(d.handedOver.games, w.games[half:]...)
	d.handedOver.tallies = append(d.handedOver.tallies, w.tallies[half:]...)
	w.games = w.games[:half]
	w.tallies = w.tallies[:half]
	d.wake.Signal()
}

// finish records the games at the given rising indexes, and starts new ones.
func (d *dispenser) finish(w *gamesWorker, over []int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	w.progress.games.Add(int64(len(over)))
	// The last game of the pool fills each gap. Going backward, that is never one that has yet to be recorded.
	for _, i := range slices.Backward(over) {
		d.record(&w.counter, &w.tallies[i], w.games[i].Lost())
		last := len(w.games) - 1
		w.games[i] = w.games[last]
		w.tallies[i] = w.tallies[last]
		w.games = w.games[:last]
		w.tallies = w.tallies[:last]
	}
	d.topUp(w)
}

// record adds a game that is over to its job's result. The caller holds the lock.
func (d *dispenser) record(counter *objective.Counter, tally *gameTally, lost bool) {
	r := &d.results[tally.job]
	r.Pieces += tally.Pieces
	r.Rows += tally.rows
	r.TetrisRows += tally.tetrisRows
	r.Danger += tally.danger
	r.record(1, counter, tally.Tally, lost)
	if d.watch == nil {
		return
	}
	figure, ending := counter.Close(tally.Tally, lost)
	d.watch(GameEnd{
		Job:    int(tally.job),
		Number: int64(tally.number),
		Figure: figure,
		Pieces: tally.Pieces,
		Won:    ending == objective.Won,
		Lost:   ending == objective.Lost,
	})
}
