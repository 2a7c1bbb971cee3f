package board

import (
	"slices"

	"stackwright/internal/words"
)

// Randomizer is a rule for choosing the next piece.
type Randomizer string

// The randomisers.
const (
	Bag     Randomizer = "bag"     // each run of seven pieces is a shuffle of all seven
	Uniform Randomizer = "uniform" // each piece is drawn independently
	NES     Randomizer = "nes"     // one of eight; on the eighth, or a repeat, one of the seven
	SZ      Randomizer = "sz"      // S or Z, independently
)

// Randomizers lists the randomisers' names.
func Randomizers() []string { return []string{string(Bag), string(Uniform), string(NES), string(SZ)} }

// Check returns an error unless r is a known randomiser.
func (r Randomizer) Check() error { return words.OneOf("randomizer", string(r), Randomizers()) }

// dealState says both which randomiser deals and what it remembers, in the one byte that a Supply has to spare.
// From 1 to FullSet, it is the Set of pieces left in a bag.
type dealState uint8

const (
	anyPiece dealState = 0
	onlySZ             = dealState(FullSet) + 1
	nesFirst           = onlySZ + 1
	nesAfter           = nesFirst + 1 // plus the last piece

	dealStates = nesAfter + Pieces // how many there are
)

// start returns the randomiser's state before a game's first piece.
func (r Randomizer) start() dealState {
	switch r {
	case Bag:
		return dealState(FullSet)
	case NES:
		return nesFirst
	case SZ:
		return onlySZ
	default:
		return anyPiece
	}
}

func (d dealState) isBag() bool { return d != anyPiece && d <= dealState(FullSet) }

// chances returns how likely a piece is to come next, in proportion to the others.
func (d dealState) chances(p Piece) int {
	switch {
	case d.isBag() && !Set(d).Has(p):
		return 0
	case d == onlySZ && p != S && p != Z:
		return 0
	// The NES rolls one of 8, and on the spare number or a repeat rolls again, one of 7. Of those 56 pairs of
	// rolls, every piece has 2 through the second roll, and all but the last piece have 7 more through the first.
	case d == nesAfter+dealState(p):
		return 2
	case d >= nesAfter:
		return 9
	default:
		return 1
	}
}

// after returns the state once a piece has been dealt.
func (d dealState) after(p Piece) dealState {
	switch {
	case d.isBag():
		return dealState(Set(d).Take(p))
	case d >= nesFirst:
		return nesAfter + dealState(p)
	default:
		return d
	}
}

// deal is a piece that can be dealt, and the state that follows it.
type deal struct {
	piece Piece
	next  dealState
}

// dealTable lists, for every state, its equally likely deals: a piece appears as often as it has chances.
// To deal is then one look-up, with no branch. Both arrays are longer than they need be, so that the compiler
// can see that any byte indexes spans, and any number modulo dealTableSize indexes deals.
type dealTable struct {
	spans [256]struct{ first, count uint64 } // each state's part of deals
	deals [dealTableSize]deal
}

const dealTableSize = 1024

var allDeals = buildDealTable()

func buildDealTable() (table dealTable) {
	used := 0
	for state := range dealStates {
		var deals []deal
		for p := range Piece(Pieces) {
			one := []deal{{piece: p, next: state.after(p)}}
			deals = append(deals, slices.Repeat(one, state.chances(p))...)
		}
		table.spans[state].first = uint64(used)
		table.spans[state].count = uint64(len(deals))
		used += copy(table.deals[used:], deals)
	}
	return table
}
