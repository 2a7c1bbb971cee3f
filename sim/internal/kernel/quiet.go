package kernel

import (
	"slices"
	"unsafe"

	"stackwright/board"
)

// quietRows is the number of rows of the sieve's result that tell of the best quiet move.
const quietRows = siftedEffect + 1

// quietGroup is the best quiet moves of a group of games, a lane for each. The sieve has told all that is needed to
// play them: see siftedRating.
type quietGroup struct {
	games  []uint32                      // entries without a placement, which lie in a queue
	sifted [quietRows * mostLanes]uint32 // the first rows of the sieve's result
}

// addQuietGroup returns the room for the quiet moves of a group, with its games filled in.
func (k *Kernel) addQuietGroup(group []uint32) *quietGroup {
	k.quiet = slices.Grow(k.quiet, 1)[:len(k.quiet)+1]
	q := &k.quiet[len(k.quiet)-1]
	q.games = group
	return q
}

// footprint is a shape's cells. Its four columns are packed as they lie in a Game, two to a 64-bit word,
// so that two products and two unions put the piece on the board.
type footprint [2]uint64

func footprintOf(shape *board.Shape) (f footprint) {
	*(*[pieceCells]uint32)(unsafe.Pointer(&f)) = shape.Cols
	return f
}

// land plays the quiet moves. A game without a legal one is lost, unless a listed move is played over that.
func (k *Kernel) land(e *engine, games []Game) {
	for i := range k.quiet {
		k.quiet[i].land(games, k.ratings, e.lanes)
	}
	k.quiet = k.quiet[:0]
}

func (q *quietGroup) land(games []Game, ratings []int32, lanes int) {
	ratings = ratings[:len(games)] // with the same length, one bounds check serves for both
	quietRatings := q.sifted[siftedRating*lanes:][:len(q.games)]
	units := q.sifted[siftedUnit*lanes:][:len(q.games)]
	effects := q.sifted[siftedEffect*lanes:][:len(q.games)]
	for lane, entry := range q.games {
		game := entry >> entryMoveBits
		g := &games[game]
		ratings[game] = int32(quietRatings[lane])
		if ratings[game] == Illegal {
			g.Lose()
			continue
		}
		effect := effects[lane] // whose lowest byte is the placement
		*(*uint32)(unsafe.Pointer(&g.effect)) = effect
		f := &footprints[(entry|effect)&moveMask]
		// The piece lies within the board, so no cell is moved into the next column. Near the right wall these
		// four columns reach past Cols. That memory is still in the Game, and the footprint has no cell there.
		columns := (*footprint)(unsafe.Add(unsafe.Pointer(g), effect&columnMask*wordBytes))
		unit := uint64(units[lane])
		columns[0] |= f[0] * unit
		columns[1] |= f[1] * unit
	}
}
