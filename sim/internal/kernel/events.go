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

// event is what a move does, apart from where it leaves the cells.
type event struct {
	piece   board.Piece
	held    board.Set // after the move
	before  streak
	lines   uint8
	spin    board.Spin
	emptied bool
}

// quietEvent returns the event of a game's moves that clear nothing and spin nothing.
func (k *Kernel) quietEvent(g *Game) event {
	e := event{piece: g.Piece, before: g.streak}
	if k.hold {
		e.held = 1 << g.Held
	}
	return e
}

// listedEvent returns the event of the move at that place of the list, which the rater has just played.
func (k *Kernel) listedEvent(games []Game, place int) event {
	entry := k.entries[place]
	facts := k.outRow(outFacts)[place]
	e := k.quietEvent(&games[entry>>entryMoveBits])
	e.lines = uint8(facts % (1 << factsStack))
	e.emptied = facts>>factsArea == 0
	e.spin = k.reach.spinOf(placedCandidate(entry, int(k.outRow(outPlacedRow)[place])))
	return e
}

// move returns a move on a board of that height which has this event, and nothing else in common with a real one.
func (e event) move(height int) board.Move {
	before := e.before.unpack()
	m := board.Move{Piece: e.piece, Shape: &board.Shape{}, Spin: e.spin, Held: e.held, Lines: int(e.lines)}
	m.After.Height = height
	m.WasBackToBack = before.BackToBack
	m.Attack, m.Streak = before.After(m.Lines, e.spin, e.emptied)
	for x := range m.Before.Cols { // formulas count the lines as the full rows of the board with the piece
		m.Before.Cols[x] = 1<<e.lines - 1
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
	ratings []cachedRating
}

type cachedRating struct {
	key uint64 // 0 for none
	eventRating
}

// cachedRatingBits sizes the cache to hold the usual events of a few dozen vectors.
const cachedRatingBits = 12

func (c *eventCache) reset() {
	c.values = map[event]*eventValues{}
	c.ratings = resize(c.ratings, 1<<cachedRatingBits)
	clear(c.ratings)
}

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
	key := e.key(vector)
	cached := &k.events.ratings[key*hashFactor>>(64-cachedRatingBits)]
	if cached.key != key {
		*cached = cachedRating{key: key, eventRating: k.weighEvent(vector, e)}
	}
	return cached.eventRating
}

// key packs an event and a vector into a number other than 0.
func (e event) key(vector uint16) uint64 {
	key := uint64(1)
	if e.emptied {
		key = 2
	}
	key = key<<16 | uint64(vector)
	key = key<<8 | uint64(e.piece)
	key = key<<8 | uint64(e.held)
	key = key<<8 | uint64(e.before)
	key = key<<8 | uint64(e.lines)
	return key<<8 | uint64(e.spin)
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
