package kernel

import (
	"math"
	"slices"

	"stackwright/board"
	"stackwright/weights"
)

// Illegal is the rating of a move that sticks out at the top. No legal move's is as low.
const Illegal = math.MinInt32

// The list of moves holds at most outStride entries. Its room is the next power of two, so that i%listRoom is a mask,
// and spares a bounds check.
const (
	listBits = 11
	listRoom = 1 << listBits
)

// Kernel holds the players' vectors and the working memory of one worker.
type Kernel struct {
	// out holds the rater's results. A Kernel is large enough to begin on a page, so as its first field this begins
	// on a cache line, and no register's store spans two.
	out [outRows * outStride]uint32

	// Weighed counts the moves that have been rated, for a caller to read and reset.
	Weighed int64

	vectorSet
	shortcuts uint64 // see shortcutsOf
	height    int
	hold      bool // the games have a held piece
	merges    bool // Keep merges equal positions
	engines   [engineCount]*engine
	queues    []uint32           // see sortGames
	queueEnds [queueCount]uint32 // where each of those ends

	entries     [listRoom]uint32    // the list of moves that wait for the rater
	listed      int                 // its length
	places      []int               // where each came from: see listForEngine
	listedGames []int               // the games on the list: see rateListed
	quiet       []quietGroup        // the moves that need no rater, but must wait until it has read their boards
	winners     [listRoom]uint64    // see leaders
	lanes       [mostLanes]uint32   // the entries of a group that does not lie in a queue
	clearing    [mostLanes]clearing // see listClears

	reach  reach
	events *eventCache // if seesFacts
	merger merger
	ahead  lookahead

	listFormulas  listFormulas
	sieveFormulas [engineCount]sieveFormulas
	sifting       *sieveFormulas // the one at work

	assess assessRoutine
	risks  []uint32 // what that gives: a register for each board, with its risk in every word

	// The results of the exported methods, kept so that those do not allocate.
	ratings    []int32
	candidates Candidates
	outcomes   Outcomes
}

// New returns a kernel of a kind that this CPU can run.
func New(kind Kind) *Kernel { return newKernel(kind.target()) }

func newKernel(t target) *Kernel {
	return &Kernel{
		engines: [engineCount]*engine{lowEngine: newEngine(t.low), tallEngine: newEngine(t.tall)},
		assess:  t.assess,
		risks:   aligned(assessedBoards * t.low.words),
	}
}

// Load sets the board's height, and the players, which count from 0.
// They must all have the same features and the same timing.
func (k *Kernel) Load(height int, players []*weights.Player) {
	k.height = height
	k.hold = false
	k.merges = false
	k.reach.list = nil
	k.loadVectors(players)
	if k.seesFacts {
		k.events = &eventCache{values: map[event]*eventValues{}}
	}
	k.shortcuts = shortcutsOf(k.blocks)
	for _, e := range k.engines {
		e.fill(e.frame[e.heightAt:], uint32(height))
	}
	if len(players) == 1 && !k.switching {
		k.gatherWeightsOnce()
	}
	for i, e := range k.engines {
		k.sieveFormulas[i].load(k, e)
	}
	if len(k.formulas) > 0 {
		k.listFormulas.load(k)
	}
}

// shortcutsOf returns the bits that sum up the blocks in use, so that a routine can skip several with one test.
func shortcutsOf(blocks uint64) (bits uint64) {
	const further = 1<<totalsBit - 1<<(wellsBlock+1) | 1<<jointBit
	if blocks>>wellsBlock&1 == 0 {
		bits |= 1 << noWellsBit
	}
	if blocks&further != 0 {
		bits |= 1 << furtherBit
	}
	return bits
}

// Follow has the kernel move, hold and merge by the rules, until the next Load.
func (k *Kernel) Follow(rules board.Rules) {
	k.hold = rules.Hold
	k.merges = rules.IsVersus()
	if rules.Movement != board.StraightDrop {
		k.Under(rules.Lister())
	}
}

// tracksStreaks reports whether moves set their games' streak and Attack. They do only where those can matter.
func (k *Kernel) tracksStreaks() bool { return k.merges || k.seesFacts }

// gatherWeightsOnce puts the only vector in every lane of the frames, and tells later gathers to leave it there.
func (k *Kernel) gatherWeightsOnce() {
	for _, e := range k.engines {
		entries := make([]uint32, e.lanes) // all of game 0
		k.gather(e, make([]Game, 1), &entries[0])
	}
	k.groups = 0
}

// Play makes the best move in every game. It returns those moves' ratings, which hold until the kernel's next call.
func (k *Kernel) Play(games []Game) []int32 {
	k.PickVectors(games)
	if k.reach.list != nil || k.tracksStreaks() {
		return k.playByCandidates(games)
	}
	k.ratings = resize(k.ratings, len(games))
	if len(games) == 1 && !k.engines[engineOf(&games[0])].paysToSift(1) {
		k.playAlone(games)
	} else {
		k.expand(games, stages{sift: k.siftBest, list: k.listAllToPlay, settle: k.playBest})
	}
	return k.ratings
}

// BestRatings returns the rating of each game's best move, or Illegal, and plays
// none. Like Rate, it goes by the vector that PickVectors last gave the game.
func (k *Kernel) BestRatings(games []Game) []int32 {
	if k.reach.list != nil || k.seesFacts {
		return k.bestByCandidates(games)
	}
	k.ratings = resize(k.ratings, len(games))
	for i := range games {
		k.ratings[i] = Illegal
	}
	k.expand(games, stages{sift: k.siftRatings, list: k.listAll, settle: k.raiseBestRatings})
	return k.ratings
}

// Rate rates every move of each game's piece, by the vector that
// PickVectors last gave the game. The result holds until the next call to Rate.
func (k *Kernel) Rate(games []Game) *Candidates {
	switch {
	case !k.Sifts():
		return k.rateListed(games)
	case k.reach.list != nil:
		return k.rateReachable(games)
	}
	k.candidates.layOut(games)
	k.rateDrops(games)
	return &k.candidates
}

// rateDrops rates every straight drop, as the first of its game's candidates.
func (k *Kernel) rateDrops(games []Game) {
	k.expand(games, stages{sift: k.siftAll, list: k.listAll, settle: k.noteCandidates})
}

// Keep plays up to keep of the best candidates of each group of the games that were last rated, as Apply does. Group i
// ends before the game groupEnds[i], and its moves, best first, end at the index ends[i].
//
// Under rules that merge, it leaves out a move that leads to the same board, held piece and streak as a better one.
func (k *Kernel) Keep(games []Game, groupEnds []int, keep int) (moves *Outcomes, ends []int) {
	if k.merges {
		return k.keepDistinct(games, groupEnds, keep)
	}
	kept, ends := k.Select(groupEnds, keep)
	return k.Apply(games, kept, MoveRatings), ends
}

// Select is Keep without playing the moves, and so without merging.
func (k *Kernel) Select(groupEnds []int, keep int) (kept []Candidate, ends []int) {
	kept = k.outcomes.Moves[:0]
	ends = k.outcomes.ends[:0]
	start := 0
	for _, end := range groupEnds {
		kept = k.candidates.appendBest(kept, start, end, keep)
		ends = append(ends, len(kept))
		start = end
	}
	k.outcomes.Moves = kept
	k.outcomes.ends = ends
	return kept, ends
}

// Best returns up to keep of each game's legal moves, best first, as Apply
// does. Those of game i end at index ends[i].
func (k *Kernel) Best(games []Game, keep int, extra Extra) (moves *Outcomes, ends []int) {
	kept, ends := k.shortlist(games, keep)
	return k.Apply(games, kept, extra), ends
}

// shortlist is Best, without playing the moves.
func (k *Kernel) shortlist(games []Game, keep int) (kept []Candidate, ends []int) {
	k.PickVectors(games)
	rated := k.RateBest(games, keep)
	kept = k.outcomes.Moves[:0]
	ends = k.outcomes.ends[:0]
	for i := range games {
		kept = rated.appendBest(kept, i, i+1, keep)
		ends = append(ends, len(kept))
	}
	k.outcomes.Moves = kept
	k.outcomes.ends = ends
	return kept, ends
}

// resize returns a slice of that length, with any contents, reusing memory if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
