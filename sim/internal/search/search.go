// Package search is the beam search that serves preview and hold. It makes the moves of weights.Player's own search,
// in many games at once, on the kernel.
//
// A sequence is a move for the piece in play, and for some of the pieces after it. Its rating is that of its last
// move, plus the move features of the earlier ones: the rows that they cleared still count, while their boards do not.
// At each depth the search rates every move that goes on from each sequence, and keeps each game's best few. That
// number is the beam's width. After the last piece, a game makes the first move of its best sequence.
// It can do so as soon as all the sequences that it has kept begin with the same move.
//
// To the kernel each sequence is a game of its own, so even one game's search fills its lanes.
package search

import (
	"math"
	"slices"

	"stackwright/board"
	"stackwright/sim/internal/kernel"
)

// Beam searches with one kernel. Its other fields may change between calls.
type Beam struct {
	Kernel  *kernel.Kernel
	Preview int
	Hold    bool
	Width   int

	open frontier // the sequences at this depth
	next frontier // and at the next

	kept      *kernel.Outcomes // the moves that go on from open
	keptPaths []path           // the sequence that each of them ends
	keptEnds  []int            // where each game's end

	firsts     []kernel.Game      // each game after each first move that was kept
	firstMoves []kernel.Candidate // and that move
	ranked     []kernel.Candidate // see Rank

	leaves    []kernel.Game // the games after the last known piece, from which each future goes on
	leafPaths []path

	ahead lastStep
}

// frontier is the sequences that go on, each with a piece to play next. One that may also play its
// held piece is there twice. Those of a game are adjacent, and best first.
type frontier struct {
	games []kernel.Game // the position after each sequence
	paths []path
	ends  []int // where each game's sequences end
}

// path is how a sequence came to its board.
type path struct {
	first   int32 // an index into firsts
	carried int32 // the weighted move features of its moves
}

func (f *frontier) clear() {
	f.games = f.games[:0]
	f.paths = f.paths[:0]
	f.ends = f.ends[:0]
}

// add adds a sequence that is to play that piece, and with hold one that swaps it for the held piece.
func (f *frontier) add(g *kernel.Game, piece board.Piece, p path, hold bool) {
	// The piece is set after the copy. A wide load just after a store of one byte would have to wait for that store.
	f.games = append(f.games, *g)
	f.paths = append(f.paths, p)
	f.games[len(f.games)-1].Piece = piece
	if hold && g.Held != piece {
		f.games = append(f.games, *g)
		f.paths = append(f.paths, p)
		swapped := &f.games[len(f.games)-1]
		swapped.Piece = g.Held
		swapped.Held = piece
	}
}

// addEach gives each game one sequence, which is empty, in a frontier that is clear.
func (f *frontier) addEach(games []kernel.Game) {
	f.games = append(f.games, games...)
	f.paths = slices.Grow(f.paths, len(games))[:len(games)]
	clear(f.paths)
	for i := range games {
		f.ends = append(f.ends, i+1)
	}
}

// endGame closes the sequences of one game.
func (f *frontier) endGame() { f.ends = append(f.ends, len(f.games)) }

// Play makes the first move of the best sequence in every game.
func (b *Beam) Play(games []kernel.Game) {
	for some := range slices.Chunk(games, b.gamesAtOnce()) {
		b.search(some)
	}
}

func (b *Beam) search(games []kernel.Game) {
	// A beam of 1 is left to the steps below, which stop after the first piece, since it has no choice left by then.
	if b.Preview == 1 && !b.Hold && b.Width > 1 && b.Kernel.CanRateAhead() {
		b.Kernel.PlayAhead(games, b.Width)
		return
	}
	b.begin(games)
	for depth := range b.Preview {
		b.rate(depth)
		if depth == b.Preview-1 && b.Kernel.CanRateAhead() {
			b.finishAhead(games, depth)
			return
		}
		b.keepBest(depth)
		b.extend(games, depth)
	}
	b.finish(games)
}

// gamesAtOnce returns so many that their sequences fill the kernel's lanes, yet stay in the cache.
func (b *Beam) gamesAtOnce() int {
	const movesPerPiece = 32 // about the most
	sequences := 256
	if b.Kernel.Sifts() { // which needs a game for each lane, and not just a move
		sequences = 2048
	}
	if b.Preview == 1 && b.Kernel.CanRateAhead() { // which keeps them as moves, and not as games
		sequences = 8192
	}
	possible := int(math.Pow(movesPerPiece, float64(b.Preview)))
	perGame := min(b.Width, possible)
	return max(1, sequences/perGame)
}

// begin opens the empty sequence of each game. The vector that its stack calls for now serves for the whole search.
func (b *Beam) begin(games []kernel.Game) {
	b.Kernel.PickVectors(games)
	b.open.clear()
	if !b.Hold { // each game is one sequence, as it stands
		b.open.addEach(games)
		return
	}
	for i := range games {
		b.open.add(&games[i], games[i].Piece, path{}, b.Hold)
		b.open.endGame()
	}
}

// rate rates those moves of the open sequences that could be kept.
func (b *Beam) rate(depth int) {
	rated := b.Kernel.RateBest(b.open.games, b.Width)
	if depth > 0 { // before that, nothing is carried
		for i, p := range b.open.paths {
			kernel.Raise(rated.Of(i, i+1), p.carried)
		}
	}
}

// keepBest keeps and plays the best moves of each game, among those that were just rated.
func (b *Beam) keepBest(depth int) {
	b.kept, b.keptEnds = b.Kernel.Keep(b.open.games, b.open.ends, b.Width)
	if depth == 0 {
		b.firsts = append(b.firsts[:0], b.kept.Games...)
		b.firstMoves = append(b.firstMoves[:0], b.kept.Moves...)
	}
	b.keptPaths = b.keptPaths[:0]
	for i, move := range b.kept.Moves {
		p := b.open.paths[move.Game()]
		p.carried += b.kept.MoveRatings[i]
		if depth == 0 {
			p.first = int32(i)
		}
		b.keptPaths = append(b.keptPaths, p)
	}
}

// extend makes the sequences that were kept the open ones. A game whose move is settled makes it, and has no more.
func (b *Beam) extend(games []kernel.Game, depth int) {
	b.next.clear()
	start := 0
	openStart := 0
	for i, end := range b.keptEnds {
		paths := b.keptPaths[start:end]
		switch {
		case openStart == b.open.ends[i]: // it has stopped already
		case len(paths) == 0:
			b.stop(&games[i], depth, openStart)
		case beginAlike(paths):
			games[i] = b.firsts[paths[0].first]
		default:
			for j, p := range paths {
				g := &b.kept.Games[start+j]
				b.next.add(g, g.Next[depth], p, b.Hold)
			}
		}
		b.next.endGame()
		start = end
		openStart = b.open.ends[i]
	}
	b.open, b.next = b.next, b.open
}

// beginAlike reports whether all the sequences have the same first move.
func beginAlike(paths []path) bool {
	return !slices.ContainsFunc(paths, func(p path) bool { return p.first != paths[0].first })
}

// stop ends the search of a game none of whose sequences can go on. It makes the first move of the one that leads.
func (b *Beam) stop(g *kernel.Game, depth, leader int) {
	if depth == 0 {
		g.Lose()
	} else {
		*g = b.firsts[b.open.paths[leader].first]
	}
}

// finish rates the last piece, where only each sequence's best move matters, and makes each game's move.
func (b *Beam) finish(games []kernel.Game) {
	open := &b.open
	var ratings []int32
	if b.Preview == 0 { // the last piece is also the first, and has to be played
		ratings = b.Kernel.Play(open.games)
	} else {
		ratings = b.Kernel.BestRatings(open.games)
	}
	start := 0
	for i, end := range open.ends {
		best := open.best(ratings, start, end)
		switch {
		case start == end: // it has stopped already
		case best < 0:
			b.stop(&games[i], b.Preview, start)
		case b.Preview == 0:
			games[i] = open.games[best]
		default:
			games[i] = b.firsts[open.paths[best].first]
		}
		start = end
	}
}

// best returns the first of the best sequences from start to before end, given the rating of each one's last move.
// It returns -1 if all of those are illegal.
func (f *frontier) best(ratings []int32, start, end int) int {
	best := -1
	bestRating := int64(math.MinInt64)
	for n := start; n < end; n++ {
		rating := int64(ratings[n]) + int64(f.paths[n].carried)
		if rating > bestRating && ratings[n] != kernel.Illegal {
			best = n
			bestRating = rating
		}
	}
	return best
}
