package sim

import (
	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// branch is a node of the tree of first-bag orders: orders that begin alike
// are played once.
type branch struct {
	left   board.Set // in the first bag
	order  uint64    // the pieces so far, as digits in base 7
	dealer board.Dealer
}

func (w *worker) playOrders(rules board.Rules, job Job) (r Result) {
	w.games = append(w.games[:0], kernel.Game{Policy: uint32(job.Policy)})
	w.branches = append(w.branches[:0], branch{left: board.FullSet})
	orders := int64(BagOrders) // that share a branch
	for depth := int64(1); len(w.games) > 0; depth++ {
		if depth <= board.Pieces {
			orders /= board.Pieces + 1 - depth
			w.branchOut()
		} else {
			for i := range w.games {
				b := &w.branches[i]
				if depth == board.Pieces+1 {
					b.dealer = board.NewDealer(board.Bag, job.Seed.Derive(b.order))
				}
				w.games[i].Piece = b.dealer.Next()
			}
		}
		w.play()
		r.Pieces += int64(len(w.games))
		open := 0
		for i := range w.games {
			g := &w.games[i]
			if g.Lines == 0 && !g.Lost && depth < rules.Cap() {
				w.games[open], w.branches[open] = *g, w.branches[i]
				open++
				continue
			}
			r.record(orders, depth, depth)
			if g.Lines == 0 {
				r.Lost += orders
			}
			if g.Lines == 0 && !g.Lost {
				r.Capped += orders
			}
		}
		w.games, w.branches = w.games[:open], w.branches[:open]
	}
	w.tally.games.Add(BagOrders)
	return r
}

// branchOut replaces each game with one for each piece left in its bag.
func (w *worker) branchOut() {
	games, branches := w.nextGames[:0], w.nextBranch[:0]
	for i, b := range w.branches {
		for p := range board.Piece(board.Pieces) {
			if b.left.Has(p) {
				games = append(games, w.games[i])
				games[len(games)-1].Piece = p
				branches = append(branches, branch{left: b.left.Take(p), order: b.order*board.Pieces + uint64(p)})
			}
		}
	}
	w.games, w.nextGames, w.branches, w.nextBranch = games, w.games, branches, w.branches
}
