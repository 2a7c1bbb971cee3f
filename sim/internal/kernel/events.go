package kernel

import (
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/features/formula"
)

// Formulas may read facts that no board shows, such as a move's attack or the piece in hold. All of those follow from
// the move's event: what was played and held, how it cleared, and the streak before it. There are few events, and
// most moves of a position have the same one, since they clear nothing and spin nothing. So a formula that depends on
// the event alone is not run for each move. Its value is computed once, by the plain interpreter, and kept.

// event is what a move does, apart from where it leaves the cells. It is one number, with a byte for each part, so
// that it is built in a register. A struct would be stored a byte at a time, and a load of the whole would then stall.
type event uint64

// The shifts of an event's parts.
const (
	eventPiece   = 8 * iota
	eventHeld    // the board.Set in hold after the move
	eventStreak  // before the move
	eventLines   // cleared
	eventSpin    // a board.Spin
	eventEmptied // 1 if the move leaves no cell on the board
	eventBits    // of all the parts
)

// part returns the byte at one of those shifts.
func (e event) part(shift int) uint8 { return uint8(e >> shift) }

// quietEvent returns the event of a game's moves that clear nothing and spin nothing.
func (k *Kernel) quietEvent(g *Game) event {
	e := event(g.Piece)<<eventPiece | event(g.streak)<<eventStreak
	if k.hold {
		e |= event(board.Set(1)<<g.Held) << eventHeld
	}
	return e
}

// listedEvent returns the event of the move at that place of the list, which the rater has just played.
func (k *Kernel) listedEvent(games []Game, place int) event {
	entry := k.entries[place]
	facts := k.outRow(outFacts)[place]
	row := k.outRow(outPlacedRow)[place]

	e := k.quietEvent(&games[entry>>entryMoveBits])
	e |= event(facts%(1<<factsStack)) << eventLines
	if row != dropped { // no drop is a spin
		e |= event(k.reach.spinOf(placedCandidate(entry, int(row)))) << eventSpin
	}
	if facts>>factsArea == 0 {
		e |= 1 << eventEmptied
	}
	return e
}

// move returns a move on a board of that height which has this event, and nothing else in common with a real one.
func (e event) move(height int) board.Move {
	before := streak(e.part(eventStreak)).unpack()
	m := board.Move{
		Piece:         board.Piece(e.part(eventPiece)),
		Shape:         &board.Shape{},
		Spin:          board.Spin(e.part(eventSpin)),
		After:         board.Board{Height: height},
		Lines:         int(e.part(eventLines)),
		Held:          board.Set(e.part(eventHeld)),
		WasBackToBack: before.BackToBack,
	}
	m.Attack, m.Streak = before.After(m.Lines, m.Spin, e.part(eventEmptied) == 1)
	for x := range m.Before.Cols { // formulas count the lines as the full rows of the board with the piece
		m.Before.Cols[x] = 1<<m.Lines - 1
	}
	return m
}

// readsFacts reports whether a feature's formula reads a fact.
func readsFacts(f *features.Feature) bool {
	isFact := func(n *formula.Node) bool { return n.Op == formula.MoveFact }
	return slices.ContainsFunc(formula.Steps(f.Formula().Result), isFact)
}

// dependsOnEventAlone reports whether a feature's formula sees nothing of the boards but how many lines are cleared.
func dependsOnEventAlone(f *features.Feature) bool {
	lines := features.ByName("lines").Formula().Result // equal steps are one node, even in a user's formulas
	result := f.Formula().Result
	seesBoards := map[*formula.Node]bool{}
	for _, n := range formula.Steps(result) {
		isOfBoards := isInput(n.Op) && n.Op != formula.MoveFact
		seesBoards[n] = n != lines && (isOfBoards || seesBoards[n.A] || seesBoards[n.B])
	}
	return !seesBoards[result]
}

// eventFeature is a feature that depends on the event alone.
type eventFeature struct {
	*features.Feature
	index int // in the players' list of features
}

// eventValues is what formulas make of an event.
type eventValues struct {
	facts  [formula.Facts]int
	values []int32 // of each event feature
}

// eventRating is the part of a move's rating that the event features give.
type eventRating struct {
	total  int32
	ofMove int32 // from the move features among them
}

// eventCache keeps what is known of the events that have come up since the last Load.
type eventCache struct {
	values map[event]*eventValues
	// ratings has one place for each hash of a vector and an event, which holds the latest that was asked for.
	ratings [1 << cachedRatingBits]cachedRating
}

type cachedRating struct {
	key uint64 // 0 for none
	eventRating
}

// cachedRatingBits sizes the cache to hold the usual events of a few dozen vectors.
const cachedRatingBits = 12

// valuesOf returns what formulas make of an event.
func (k *Kernel) valuesOf(e event) *eventValues {
	if known := k.events.values[e]; known != nil {
		return known
	}
	m := e.move(k.height)
	computed := &eventValues{facts: features.FactsOf(&m)}
	for _, f := range k.ofEvent {
		computed.values = append(computed.values, int32(f.Raw(&m)))
	}
	k.events.values[e] = computed
	return computed
}

// rateEvent weighs the event features by a vector.
func (k *Kernel) rateEvent(vector uint16, e event) eventRating {
	key := ^(uint64(vector)<<eventBits | uint64(e)) // a complement, so that none is 0
	cached := &k.events.ratings[key*hashFactor>>(64-cachedRatingBits)]
	if cached.key != key {
		*cached = cachedRating{key: key, eventRating: k.weighEvent(vector, e)}
	}
	return cached.eventRating
}

func (k *Kernel) weighEvent(vector uint16, e event) (rating eventRating) {
	weights := k.vectors[vector]
	for i, value := range k.valuesOf(e).values {
		f := k.ofEvent[i]
		share := int32(weights[f.index]) * value
		rating.total += share
		if f.OfMove() {
			rating.ofMove += share
		}
	}
	return rating
}
