package kernel

import "stackwright/board"

// outRows is the number of rows in the rater's results.
const outRows = outValues + 2*weightWords

// outRow returns a row of the rater's results.
func (k *Kernel) outRow(row int) []uint32 { return k.out[row*outStride:][:outStride] }

// gather loads the engine's lanes from as many entries.
func (k *Kernel) gather(e *engine, games []Game, entries *uint32) {
	e.gather(&e.frame[0], entries, &games[0].Cols[0], &moveRecords[0][0], &k.packed[0], k.groups)
}

// closeList returns the listed moves, and where their ratings go.
// The routines always fill all their lanes, so it pads the list with copies of the first move.
func (k *Kernel) closeList(e *engine) (entries, ratings []uint32) {
	for i := k.listed; i&(e.lanes-1) != 0; i++ { // up to a multiple of e.lanes, which is a power of two
		k.entries[i] = k.entries[0]
		k.out[outPlacedRow*outStride+i] = dropped
	}
	return k.entries[:k.listed], k.out[outRating*outStride:][:k.listed]
}

// raterMode says what the rater is given, and what it gives.
type raterMode struct {
	placed     bool // the pieces' rows are in outPlacedRow; by default they drop
	withValues bool // the features' values are wanted too
	onlyOfMove bool // no rating is wanted, so only the blocks with a move feature need run
	// light says that the moves are legal, and that a rating need only be what the blocks' move features give.
	light bool
}

// rateList plays the listed moves with the engine's rater. It returns them and their ratings.
// The rest of the results are in k.out, and if asked for in k.values.
func (k *Kernel) rateList(e *engine, games []Game, mode raterMode) (entries, ratings []uint32) {
	rater := e.rate
	if mode.withValues {
		rater = e.rateWithValues
	}
	if mode.light {
		rater = e.play
	}
	blocks := k.blocks
	if mode.onlyOfMove || mode.light {
		blocks = k.moveBlocks | blocks&(1<<beforeBit|1<<landingBit)
	}
	blocks |= k.shortcuts
	if mode.placed {
		blocks |= 1 << placedBit
	}
	entries, ratings = k.closeList(e)
	k.noteBags(games)
	for i := 0; i < len(entries); i += e.lanes {
		k.gather(e, games, &k.entries[i])
		rater(&e.frame[0], &k.out[i], blocks)
	}
	if len(k.formulas) > 0 && !mode.light {
		k.addFormulas(e, games, mode.withValues)
	}
	return entries, ratings
}

// moveResults reaches from a listed move's first result to its rating. As an array, it needs no bounds checks.
type moveResults [outRating*outStride + 1]uint32

func (k *Kernel) resultsAt(place uint) *moveResults { return (*moveResults)(k.out[place%listRoom:]) }

// halfBoard is the number of columns that copyHalf copies.
const halfBoard = board.Width / 2

// copyHalf copies half of the board that a move leaves, from that column on. The compiler unrolls no loop, so the
// columns are written out, and all ten would be too many for it to inline.
func copyHalf(g *Game, r *moveResults, x int) {
	g.Cols[x] = r[x*outStride]
	g.Cols[x+1] = r[(x+1)*outStride]
	g.Cols[x+2] = r[(x+2)*outStride]
	g.Cols[x+3] = r[(x+3)*outStride]
	g.Cols[x+4] = r[(x+4)*outStride]
}

// commit plays some of the moves that were just rated, each on the game that its entry names,
// and notes their ratings. A key's low bits are a place in the list.
func (k *Kernel) commit(games []Game, keys []uint64) {
	ratings := k.ratings[:len(games)] // with the same length, one bounds check serves for both
	for _, key := range keys {
		i := key % listRoom
		entry := k.entries[i]
		results := k.resultsAt(uint(i))
		game := entry >> entryMoveBits
		g := &games[game]
		rating := int32(results[outRating*outStride])
		ratings[game] = rating
		if rating == Illegal {
			g.Lose()
			continue
		}
		facts := results[outFacts*outStride]
		copyHalf(g, results, 0)
		copyHalf(g, results, halfBoard)
		g.move = uint8(entry & placementMask)
		g.Lines = uint8(facts % (1 << factsStack))
		g.Stack = uint8(facts) >> factsStack // the area lies above the low byte
		g.Area = uint8(facts >> factsArea)
	}
}

// noteCandidates rates the listed moves, and puts each in its place among the candidates.
func (k *Kernel) noteCandidates(e *engine, games []Game) {
	entries, ratings := k.rateList(e, games, raterMode{})
	for i, entry := range entries {
		place := k.candidates.starts[entry>>entryMoveBits] + int(moveOrder[entry&moveMask])
		k.candidates.all[place] = newCandidate(ratings[i], entry)
	}
}

// raiseBestRatings rates the listed moves, and notes any that beats its game's best.
func (k *Kernel) raiseBestRatings(e *engine, games []Game) {
	entries, ratings := k.rateList(e, games, raterMode{})
	for i, entry := range entries {
		game := entry >> entryMoveBits
		k.ratings[game] = max(k.ratings[game], int32(ratings[i]))
	}
}
