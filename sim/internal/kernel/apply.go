package kernel

import "stackwright/weights/network"

// Outcomes are moves, and what each leads to.
type Outcomes struct {
	Moves []Candidate
	Games []Game // after each move, with the supply as it was
	// MoveRatings holds the part of each move's rating that its move features give, if asked for.
	MoveRatings []int32
	// Values holds each move's raw features, in the order of the players' list, if asked for.
	Values []int32
	// Risks holds the critic's verdict on the board after each move, and Inputs what it saw, if asked for.
	Risks  []network.Risk
	Inputs []network.Inputs

	ends []int // see shortlist
}

// Extra is what Apply can give beside the games.
type Extra int

// The extras.
const (
	Nothing Extra = iota
	MoveRatings
	Values
	Risks // and Inputs
)

// Apply plays legal moves that Rate gave for these games, each on a copy of its
// game. The result holds until the next call to Apply.
func (k *Kernel) Apply(games []Game, moves []Candidate, extra Extra) *Outcomes {
	o := &k.outcomes
	o.layOut(moves, extra, len(k.values))
	k.ratings = resize(k.ratings, len(moves)) // commit writes there
	most := longEnough
	if extra == Risks {
		most = mostDescribed
	}
	for class, e := range k.engines {
		next := 0
		for next < len(moves) {
			next = k.listForEngine(uint32(class), games, moves, next, most)
			if extra == Risks {
				k.criticize(e, games)
			} else {
				k.rateList(e, games, k.modeFor(extra))
			}
			k.noteExtra(games, extra)
			k.commitToCopies(games)
			k.listed = 0
		}
	}
	if k.tracksStreaks() {
		for i, move := range moves {
			o.Games[i].extendStreak(k.reach.spinOf(move))
		}
	}
	return o
}

// modeFor returns the least that the rater must do to play moves and give that extra.
func (k *Kernel) modeFor(extra Extra) raterMode {
	switch {
	case extra == Values:
		return raterMode{placed: true, withValues: true}
	case extra == MoveRatings && k.hasMoveFormula:
		return raterMode{placed: true, withValues: true, onlyOfMove: true}
	default:
		return raterMode{placed: true, light: true}
	}
}

// layOut makes room for the outcomes of the moves.
func (o *Outcomes) layOut(moves []Candidate, extra Extra, featureCount int) {
	o.Moves = append(o.Moves[:0], moves...) // a copy, since they may lie among the candidates
	o.Games = resize(o.Games, len(moves))
	o.MoveRatings = resize(o.MoveRatings, len(moves))
	o.Values = o.Values[:0]
	if extra == Values {
		o.Values = resize(o.Values, len(moves)*featureCount)
	}
	if extra == Risks {
		o.Risks = resize(o.Risks, len(moves))
		o.Inputs = resize(o.Inputs, len(moves))
	}
}

// noteExtra fills in that extra for the moves that were just rated.
func (k *Kernel) noteExtra(games []Game, extra Extra) {
	o := &k.outcomes
	switch extra {
	case MoveRatings:
		for i, place := range k.places {
			g := &games[o.Moves[place].Game()]
			o.MoveRatings[place] = int32(k.outRow(outRating)[i])
			if k.hasMoveFormula {
				o.MoveRatings[place] = k.moveRating(g, i)
			}
			if k.seesFacts {
				o.MoveRatings[place] += k.rateEvent(g.vector, k.listedEvent(games, i)).ofMove
			}
		}
	case Values:
		for i, place := range k.places {
			for j, f := range k.ofEvent {
				k.values[f.index][i] = uint32(k.valuesOf(k.listedEvent(games, i)).values[j])
			}
			for f, row := range k.values {
				o.Values[place*len(k.values)+f] = int32(row[i])
			}
		}
	case Risks:
		k.noteRisks(o)
	case Nothing:
	}
}

// commitToCopies plays each move that was just rated on a copy of its game, among the outcomes.
func (k *Kernel) commitToCopies(games []Game) {
	o := &k.outcomes
	for i, place := range k.places {
		entry := k.entries[i]
		o.Games[place] = games[entry>>entryMoveBits]
		k.entries[i] = uint32(place)<<entryMoveBits | entry&placementMask // it now names the copy
		k.winners[i] = uint64(i)
	}
	k.commit(o.Games, k.winners[:k.listed])
}

// moveRating weighs the move features of entry i of the last list, but for those that are event features.
func (k *Kernel) moveRating(g *Game, i int) (sum int32) {
	vector := k.vectors[g.vector]
	for _, f := range k.ofMove {
		sum += int32(vector[f]) * int32(k.values[f][i])
	}
	return sum
}
