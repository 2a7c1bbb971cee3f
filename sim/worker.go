package sim

import (
	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/sim/internal/kernel"
	"stackwright/sim/internal/search"
	"stackwright/weights"
)

// poolSize is how many games a worker plays at once: enough that few lanes idle
// when they are sorted by piece, and few enough to stay in the cache.
const poolSize = 1024

// worker is the memory of one goroutine. It moves a pool of games on together, on the kernel.
//
// The rules of a turn are board.Rules' Deal and Play. A worker takes their steps for the whole pool, one after
// another, which is what makes it fast. The tests in rules_test.go hold the two equal.
type worker struct {
	kind   kernel.Kind
	kernel *kernel.Kernel
	search search.Beam

	// load sets these.
	rules     board.Rules
	counter   objective.Counter
	hasCritic bool

	// games is the pool. A method may build its next pool in nextGames, and swap the two.
	games, nextGames []kernel.Game
	// safeties holds, with a critic, the risk that each game's last move left, negated.
	safeties []int32
	blocked  []blockedGame
	// scratch is the memory of the method that played last: see scratchOf.
	scratch any

	// All workers contend for the progress, so pieces are added to it only once countAt of them are uncounted.
	progress           *progress
	uncounted, countAt int
}

// scratchOf returns a method's own memory in a worker. It lasts from batch to batch, until another method plays.
func scratchOf[T any](w *worker) *T {
	scratch, ok := w.scratch.(*T)
	if !ok {
		scratch = new(T)
		w.scratch = scratch
	}
	return scratch
}

// setKind has the worker use a kernel of that kind from its next load.
func (w *worker) setKind(kind kernel.Kind) {
	if w.kind != kind {
		w.kind = kind
		w.kernel = nil
	}
}

// load empties the pool, and sets the rules and the players, which all have the same features and play alike.
func (w *worker) load(rules board.Rules, players []*weights.Player) {
	if w.kernel == nil {
		w.kernel = kernel.New(w.kind)
	}
	w.kernel.Load(rules.Height, players)
	w.kernel.Follow(rules)
	w.rules = rules
	w.counter = rules.Counter()
	w.games = w.games[:0]
	if len(players) == 0 {
		return
	}
	first := players[0]
	w.search.Kernel = w.kernel
	w.search.Preview = rules.Preview
	w.search.Hold = rules.Hold
	w.search.Width = first.Beam.Width()
	// Choose, which returns no error, goes by the weights alone where a critic does not suit the position.
	w.hasCritic = first.Critic != nil && first.Critic.Check(rules) == nil
	w.countAt = movesInAMoment(MoveCost(rules, first))
}

// newGame returns an empty board for the player of that index.
func (w *worker) newGame(player int, seed board.Seed) kernel.Game {
	return kernel.NewGame(player, w.rules.NewSupply(seed))
}

// advance takes every game of the pool through one turn.
func (w *worker) advance() {
	w.draw(w.games)
	w.queue(w.games)
	w.move()
}

// draw deals each of some games a piece.
func (w *worker) draw(games []kernel.Game) {
	if w.rules.Randomizer == board.Uniform {
		for i := range games {
			games[i].DealUniform()
		}
		return
	}
	for i := range games {
		games[i].Deal()
	}
}

// queue passes the pieces that were just drawn through the preview, if there is one.
func (w *worker) queue(games []kernel.Game) {
	if preview := w.rules.Preview; preview > 0 {
		for i := range games {
			games[i].Queue(preview)
		}
	}
}

// move is the rest of a turn, once every game of the pool has its piece.
func (w *worker) move() {
	w.playUnlessBlocked()
	if w.rules.Garbage > 0 {
		w.raiseGarbage()
	}
}

// raiseGarbage ends the turn of every game that has made a move.
func (w *worker) raiseGarbage() {
	chance := w.rules.BatchChance()
	for i := range w.games {
		g := &w.games[i]
		batch := g.Garbage(chance)
		if batch.Rows > 0 && !g.Lost() {
			g.Raise(w.rules.Height, batch.Holes[:batch.Rows])
		}
	}
}

// blockedGame is a game whose piece cannot appear, and its index in the pool.
type blockedGame struct {
	index int
	game  kernel.Game
}

// playUnlessBlocked is play, but a game whose piece cannot appear is lost.
// The kernel cannot leave a game out, so that one plays along with the rest, and is then put back as it was.
func (w *worker) playUnlessBlocked() {
	w.findBlocked()
	w.play()
	for _, b := range w.blocked {
		w.games[b.index] = b.game
		w.games[b.index].Lose()
	}
}

func (w *worker) findBlocked() {
	const spawnRows = 2 // a piece appears in the top two rows, so no lower stack can block it
	w.blocked = w.blocked[:0]
	if w.rules.TopOut != board.Spawn {
		return
	}
	for i := range w.games {
		g := &w.games[i]
		if int(g.Stack) <= w.rules.Height-spawnRows {
			continue
		}
		field := g.Board(w.rules.Height)
		if field.Blocks(g.Piece) {
			w.blocked = append(w.blocked, blockedGame{index: i, game: *g})
		}
	}
}

// play makes a move in every game, with the pieces that it has.
func (w *worker) play() {
	switch {
	case w.rules.Searches():
		w.search.Play(w.games)
	case w.hasCritic:
		w.safeties = w.kernel.PlaySafest(w.games)
	default:
		w.kernel.Play(w.games)
	}
	w.countPieces(len(w.games))
}

func (w *worker) countPieces(pieces int) {
	w.uncounted += pieces
	if w.uncounted >= w.countAt {
		w.flushProgress()
	}
}

func (w *worker) flushProgress() {
	w.progress.pieces.Add(int64(w.uncounted))
	w.uncounted = 0
	w.progress.boards.Add(w.kernel.Weighed)
	w.kernel.Weighed = 0
}
