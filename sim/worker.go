package sim

import (
	"stackwright/board"
	"stackwright/internal/base/objective"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// worker is the memory of one goroutine.
type worker struct {
	kind   kernel.Kind
	kernel *kernel.Kernel
	tally  *tally
	// untallied pieces are added to the tally in bulk, since all workers contend for it.
	untallied int

	rules   board.Rules
	counter objective.Counter
	// games is the pool; the slice for the method in use runs parallel to it.
	games, nextGames     []kernel.Game
	cards                []card
	branches, nextBranch []branch
	weights, nextWeights []float64
}

// load empties the pool, and sets the rules and the players, which all list the same features.
func (w *worker) load(rules board.Rules, players []*weights.Player) {
	if w.kernel == nil {
		w.kernel = kernel.New(w.kind)
	}
	w.rules, w.counter = rules, objective.Of(rules.Objective).Counter(rules.Cap(), rules.Points)
	w.kernel.Load(rules.Height, players)
	w.games = w.games[:0]
}

func (w *worker) newGame(policy int, seed board.Seed) kernel.Game {
	return kernel.NewGame(policy, w.rules.NewSupply(seed))
}

// advance takes every game of the pool through one turn. Whole games, splitting
// and single games all move on this way.
func (w *worker) advance() {
	for i := range w.games {
		w.games[i].Deal()
	}
	w.play()
}

// play makes a move in every game, with the pieces that it has.
func (w *worker) play() {
	w.kernel.Play(w.games)
	if w.untallied += len(w.games); w.untallied >= 1<<16 {
		w.flushTally()
	}
}

func (w *worker) flushTally() {
	w.tally.pieces.Add(int64(w.untallied))
	w.untallied = 0
}
