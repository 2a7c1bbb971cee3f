package kernel

import (
	"math"
	"slices"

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

	vectorSet
	height  int
	engines [engineCount]*engine
	queues  []uint32 // see sortGames

	entries  [listRoom]uint32    // the list of moves that wait for the rater
	listed   int                 // its length
	places   []int               // where each came from: see listForEngine
	quiet    []quietMove         // the moves that need no rater, but must wait until it has read their boards
	winners  [listRoom]uint64    // see leaders
	clearing [mostLanes]clearing // see listClears

	reach reach

	listFormulas  listFormulas
	sieveFormulas [engineCount]sieveFormulas
	sifting       *sieveFormulas // the one at work

	assess       listRoutine
	partialRisks []uint32 // a register for each lane, whose words add up to the lane's risk

	// The results of the exported methods, kept so that those do not allocate.
	ratings    []int32
	candidates Candidates
	outcomes   Outcomes
}

// New returns a kernel of a kind that this CPU can run.
func New(kind Kind) *Kernel { return newKernel(kind.target()) }

func newKernel(t target) *Kernel {
	lanes := 2 * t.low.words // at most
	return &Kernel{
		engines:      [engineCount]*engine{lowEngine: newEngine(t.low), tallEngine: newEngine(t.tall)},
		assess:       t.assess,
		partialRisks: aligned(lanes * t.low.words),
	}
}

// Load sets the board's height, and the players, which count from 0.
// They must all have the same features and the same timing.
func (k *Kernel) Load(height int, players []*weights.Player) {
	k.height = height
	k.reach.list = nil
	k.loadVectors(players)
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
	if k.reach.list != nil {
		return k.playReachable(games)
	}
	k.ratings = resize(k.ratings, len(games))
	k.expand(games, stages{sift: k.siftBest, list: k.listAllToPlay, settle: k.playBest})
	return k.ratings
}

// BestRatings returns the rating of each game's best move, or Illegal, and plays
// none. Like Rate, it goes by the vector that PickVectors last gave the game.
func (k *Kernel) BestRatings(games []Game) []int32 {
	if k.reach.list != nil {
		return k.bestReachable(games)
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
	if k.reach.list != nil {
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

// Best returns up to keep of each game's legal moves, best first, as Apply
// does. Those of game i end at index ends[i].
func (k *Kernel) Best(games []Game, keep int, extra Extra) (moves *Outcomes, ends []int) {
	kept, ends := k.shortlist(games, keep)
	return k.Apply(games, kept, extra), ends
}

// shortlist is Best, without playing the moves.
func (k *Kernel) shortlist(games []Game, keep int) (kept []Candidate, ends []int) {
	k.PickVectors(games)
	rated := k.Rate(games)
	kept = k.outcomes.Moves[:0]
	ends = k.outcomes.ends[:0]
	for i := range games {
		kept = Select(kept, rated.Of(i, i+1), keep)
		ends = append(ends, len(kept))
	}
	k.outcomes.Moves = kept
	k.outcomes.ends = ends
	return kept, ends
}

// resize returns a slice of that length, with any contents, reusing memory if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
