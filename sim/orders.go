package sim

import (
	"context"

	"stackwright/board"
	"stackwright/board/objective"
)

// Orders is the method that plays to the first row through every order of the first bag, each continued by seeded
// bags. The orders form a tree, so those that begin alike share their first moves.
const Orders Method = "orders"

func init() { register[OrdersJob, OrdersResult](Orders, ordersMethod{}) }

// BagOrders is the number of orders of one bag.
const BagOrders = 5040

// LeastOrderSets is how many sets of orders it takes to measure the error
// between sets. With fewer, a score's error is larger than it need be.
const LeastOrderSets = 32

// OrdersJob is one set of orders: a game for each. Its task's seed deals the later bags.
type OrdersJob struct{}

// Size implements Job.
func (OrdersJob) Size() int64 { return BagOrders }

// OrdersResult is the outcome of an OrdersJob. Its Pieces count a shared move once.
type OrdersResult struct{ GameTotals }

type ordersMethod struct{}

func (ordersMethod) AppliesTo(b *Batch) bool { return b.Rules.Provable() }

func (ordersMethod) CheckJob(*Batch, OrdersJob) error { return nil }

func (ordersMethod) ResultBytes() int { return figuresBytes }

func (ordersMethod) CheckResult(_ *Batch, _ OrdersJob, r OrdersResult) error {
	if !r.possible(BagOrders) {
		return impossible(r)
	}
	return nil
}

func (ordersMethod) Play(ctx context.Context, workers *team, tasks []taskOf[OrdersJob]) []OrdersResult {
	results := make([]OrdersResult, len(tasks))
	endsWithBag := workers.batch.Rules.Cap() <= board.Pieces
	workers.inChunks(ctx, len(tasks), 1, func(base *worker, i, _ int) {
		w := scratchOf[ordersWorker](base)
		w.worker = base
		results[i] = w.playSet(tasks[i].Player, tasks[i].Seed, endsWithBag)
	})
	return results
}

func (ordersMethod) job(Plan, int64) Job { return OrdersJob{} }

// score takes the error from the differences between sets, if there are enough. Only games that
// outlast the first bag differ between sets, and those can be so rare that a few sets agree by chance.
func (ordersMethod) score(_ Plan, parts []Result) Score {
	total := sumOfGames(parts)
	s := total.score()
	s.samples = int64(len(parts))
	fewSets := len(parts) < LeastOrderSets
	if fewSets {
		s.samples = total.Games
	}
	switch {
	case total.Longest <= board.Pieces: // no game saw a second bag, so the mean is exact
		s.Stderr = 0
	case fewSets: // as if the first bags were random too, which errs on the safe side
		s.Stderr = total.standardError()
	default:
		s.Stderr = max(standardError(residuals(parts, s.Mean)), leastErrorOfOrders(total.Games))
	}
	return s
}

// leastErrorOfOrders is what one more piece in one game would add to the mean.
func leastErrorOfOrders(games int64) float64 { return 1 / float64(games) }

// branch is a node of the tree of orders.
type branch struct {
	order uint64 // the pieces so far, as digits in base 7
	paths int64  // how many sequences of those pieces it stands for
	tally objective.Tally
}

// firstBagPosition is all that the rest of a game depends on, while its first bag lasts.
type firstBagPosition struct {
	columns [board.Width]uint32
	dealt   board.Set
}

// ordersWorker is a worker that walks the tree of orders, a depth at a time. The branches run parallel to its pool.
type ordersWorker struct {
	*worker
	branches, nextBranches []branch
	seen                   map[firstBagPosition]int // the index of each one's branch
}

func (w *ordersWorker) playSet(player int, seed board.Seed, endsWithBag bool) (r OrdersResult) {
	w.games = append(w.games[:0], w.newGame(player, 0))
	w.branches = append(w.branches[:0], branch{paths: 1})

	// The first bag: every branch goes on with every piece that is left.
	orders := int64(BagOrders) // that share a path
	for left := int64(board.Pieces); left > 0 && len(w.games) > 0; left-- {
		orders /= left
		w.branchOut()
		w.play()
		w.countTurn(&r, orders)
		if endsWithBag {
			w.mergeTranspositions()
		}
	}

	// The later bags: each order that is still open has pieces of its own.
	for i := range w.games {
		w.games[i].Fork(seed.Derive(w.branches[i].order))
	}
	for len(w.games) > 0 {
		w.advance()
		w.countTurn(&r, 1)
	}
	w.progress.games.Add(BagOrders)
	return r
}

// branchOut replaces each game with one for each piece left in its bag.
func (w *ordersWorker) branchOut() {
	games := w.nextGames[:0]
	branches := w.nextBranches[:0]
	for i, parent := range w.branches {
		dealt := w.games[i].Dealt()
		for p := range board.Piece(board.Pieces) {
			if dealt.Has(p) {
				continue
			}
			games = append(games, w.games[i])
			games[len(games)-1].Give(p)
			child := parent
			child.order = parent.order*board.Pieces + uint64(p)
			branches = append(branches, child)
		}
	}
	w.games, w.nextGames = games, w.games
	w.branches, w.nextBranches = branches, w.branches
}

// mergeTranspositions joins the branches that reached one position by different sequences, which saves
// about half of the moves. It is only for games that end with the first bag: later, each order has its own pieces.
func (w *ordersWorker) mergeTranspositions() {
	if w.seen == nil {
		w.seen = map[firstBagPosition]int{}
	}
	clear(w.seen)
	kept := 0
	for i := range w.games {
		position := firstBagPosition{columns: w.games[i].Cols, dealt: w.games[i].Dealt()}
		if first, found := w.seen[position]; found {
			w.branches[first].paths += w.branches[i].paths
			continue
		}
		w.seen[position] = kept
		w.games[kept] = w.games[i]
		w.branches[kept] = w.branches[i]
		kept++
	}
	w.games = w.games[:kept]
	w.branches = w.branches[:kept]
}

// countTurn counts the last move of every branch.
// One that is over leaves the pool, and each of its paths counts as so many orders.
func (w *ordersWorker) countTurn(r *OrdersResult, orders int64) {
	games := w.games
	branches := w.branches[:len(games)] // which spares the bounds checks
	r.Pieces += int64(len(games))
	open := 0
	for i := range games {
		g, b := &games[i], &branches[i]
		if w.counter.Count(&b.tally, g.Lines, g.Lost()) {
			r.record(orders*b.paths, &w.counter, b.tally, g.Lost())
			continue
		}
		games[open] = *g
		branches[open] = *b
		open++
	}
	w.games = games[:open]
	w.branches = branches[:open]
}
