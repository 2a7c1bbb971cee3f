package sim

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// seat is what a whole game needs beside its board.
type seat struct {
	dealer         board.Dealer
	pieces, figure int64
	job            int
}

// table hands a batch's games to the workers, and takes their outcomes. When
// no new game is left, an idle worker takes over half of a busy one's games.
type table struct {
	batch *Batch
	pool  int // games that a worker starts with

	mu      sync.Mutex
	results []Result
	job     int   // the next game is of this job,
	game    int64 // and has this number

	busy  int // workers that hold games
	idle  atomic.Int32
	wake  sync.Cond
	games []kernel.Game // handed over, with their seats
	seats []seat
}

func newTable(b *Batch, results []Result, workers int) *table {
	var total int64
	for _, j := range b.Jobs {
		total += j.Size
	}
	t := &table{batch: b, results: results, pool: int(min(poolSize, ceilDiv(total, int64(workers))))}
	t.wake.L = &t.mu
	return t
}

// deal tops up a worker's pool with new games. The caller holds the lock.
func (t *table) deal(w *worker) {
	for len(w.games) < t.pool && t.job < len(t.batch.Jobs) {
		job := &t.batch.Jobs[t.job]
		s := seat{dealer: board.NewDealer(t.batch.Rules.Randomizer, job.Seed.Derive(uint64(t.game))), job: t.job}
		w.games = append(w.games, kernel.Game{Policy: uint32(job.Policy), Piece: s.dealer.Next()})
		w.seats = append(w.seats, s)
		if t.game++; t.game == job.Size {
			t.job, t.game = t.job+1, 0
		}
	}
}

// join gives games to a worker that has none, waiting for a hand-over if need
// be. It reports false when all games are over.
func (t *table) join(w *worker) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.deal(w); len(w.games) == 0; {
		switch {
		case len(t.games) > 0:
			w.games, w.seats = append(w.games, t.games...), append(w.seats, t.seats...)
			t.games, t.seats = t.games[:0], t.seats[:0]
		case t.busy == 0:
			return false
		default:
			t.idle.Add(1)
			t.wake.Wait()
			t.idle.Add(-1)
		}
	}
	t.busy++
	return true
}

// leave takes a worker from the table. It holds games only if it was stopped early.
func (t *table) leave(w *worker) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.abandon(w.seats)
	t.busy--
	t.wake.Broadcast()
}

// abandon records games that will not be finished.
func (t *table) abandon(seats []seat) {
	for _, s := range seats {
		t.results[s.job].add(Result{Pieces: s.pieces, Unfinished: 1, UnfinishedSum: uint64(s.figure)})
	}
}

func (t *table) handOver(w *worker) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if half := len(w.games) / 2; len(t.games) == 0 && t.idle.Load() > 0 {
		t.games, t.seats = append(t.games, w.games[half:]...), append(t.seats, w.seats[half:]...)
		w.games, w.seats = w.games[:half], w.seats[:half]
		t.wake.Signal()
	}
}

// finish records the games at the given rising indexes, and deals new ones.
func (t *table) finish(w *worker, over []int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	judge := t.batch.Rules.Objective == board.Judge
	w.tally.games.Add(int64(len(over)))
	for _, i := range slices.Backward(over) {
		g, s := &w.games[i], &w.seats[i]
		r, won := &t.results[s.job], judge && g.Lines > 0
		r.Pieces += s.pieces
		if judge {
			s.figure = s.pieces
		}
		r.record(1, s.figure, s.pieces)
		if judge && !won {
			r.Lost++
		}
		if !g.Lost && !won {
			r.Capped++
		}
		last := len(w.games) - 1
		*g, *s = w.games[last], w.seats[last]
		w.games, w.seats = w.games[:last], w.seats[:last]
	}
	t.deal(w)
}

func (w *worker) playGames(ctx context.Context, t *table) {
	rules := t.batch.Rules
	limit, enough, worth := rules.Cap(), int64(1<<62), [8]int64{0, 1, 2, 3, 4}
	switch rules.Objective {
	case board.Score:
		copy(worth[1:], rules.Points[:])
	case board.Judge:
		enough = 1
	case board.Survival:
	}
	over := make([]int, 0, poolSize)
	w.games, w.seats = w.games[:0], w.seats[:0]
	for ctx.Err() == nil && t.join(w) {
		for step := 1; len(w.games) > 0 && ctx.Err() == nil; step++ {
			w.play()
			over = over[:0]
			for i := range w.games {
				g, s := &w.games[i], &w.seats[i]
				s.pieces++
				s.figure += worth[g.Lines&7]
				g.Piece = s.dealer.Next()
				if g.Lost || s.pieces >= limit || s.figure >= enough {
					over = append(over, i)
				}
			}
			if len(over) > 0 {
				t.finish(w, over)
			}
			if step%64 == 0 && len(w.games) > 1 && t.idle.Load() > 0 {
				t.handOver(w)
			}
		}
		t.leave(w)
	}
}
