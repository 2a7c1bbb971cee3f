package board

import (
	"fmt"
	"strings"
)

// MaxPreview is the most pieces that a player can be shown ahead.
const MaxPreview = 5

// Supply is where a game's pieces come from, and those that the player has or
// sees. It is a plain value of 16 bytes, so that a game fits in a cache line.
type Supply struct {
	// These two are a Dealer's, which as a field would bring its padding along.
	seed  Seed
	offer offer

	Piece Piece             // to be played this turn
	Held  Piece             // if the rules have hold
	Next  [MaxPreview]Piece // as many as the rules' preview
}

// NewSupply returns a supply before a game's first turn. With hold, the first piece is held.
func (r Rules) NewSupply(seed Seed) Supply {
	dealer, s := NewDealer(r.Randomizer, seed), Supply{}
	if r.Hold {
		s.Held = dealer.Next()
	}
	for i := range r.Preview {
		s.Next[i] = dealer.Next()
	}
	s.seed, s.offer = dealer.seed, dealer.offer
	return s
}

// Deal begins a turn without a preview. With one, call Queue after it.
func (s *Supply) Deal() { s.Piece = deal(&s.seed, &s.offer) }

// Queue puts the piece just dealt at the back of a preview of that length, and takes the one at its front.
func (s *Supply) Queue(preview int) {
	for i := preview - 1; i >= 0; i-- {
		s.Next[i], s.Piece = s.Piece, s.Next[i]
	}
}

// Dealt returns the pieces that have left the current bag, as Board.Dealt holds them.
func (s *Supply) Dealt() Set {
	if s.offer == anyPiece || s.offer > offer(FullSet) {
		return 0
	}
	return FullSet &^ Set(s.offer)
}

// Odds returns how likely the next Deal is to give each piece, in proportion to the others.
func (s *Supply) Odds() (odds [Pieces]int) {
	for _, o := range s.offer.laidOut() {
		odds[o.piece]++
	}
	return odds
}

// Give is a Deal that gives that piece. If its odds are 0, the randomiser takes no notice of it.
func (s *Supply) Give(p Piece) {
	s.Piece = p
	for _, o := range s.offer.laidOut() {
		if o.piece == p {
			s.offer = o.next
			return
		}
	}
}

// GiveAll gives each of some pieces.
func (s *Supply) GiveAll(pieces Set) {
	for p := range Piece(Pieces) {
		if pieces.Has(p) {
			s.Give(p)
		}
	}
}

// Fork gives the supply a new future. What it has shown, and what is left in its bag, stay.
func (s *Supply) Fork(seed Seed) { s.seed = seed }

// Outlook is what a player knows and has beside the piece to play. The zero value is nothing.
type Outlook struct {
	Preview int // how many of Next are known
	Next    [MaxPreview]Piece
	Hold    bool // there is a Held piece
	Held    Piece
}

// Outlook returns what a supply offers under the rules.
func (r Rules) Outlook(s Supply) Outlook { return Outlook{r.Preview, s.Next, r.Hold, s.Held} }

// ParseOutlook reads the letters of the next pieces, and that of the held one. Either may be empty.
func ParseOutlook(next, held string) (o Outlook, err error) {
	var ok bool
	for _, letter := range strings.ToUpper(next) {
		if o.Preview == MaxPreview {
			return o, fmt.Errorf("next is %.20q: a preview has at most %d pieces", next, MaxPreview)
		}
		if o.Next[o.Preview], ok = ParsePiece(string(letter)); !ok {
			return o, fmt.Errorf("next has %q: want letters of IJLOSTZ, with nothing between them", letter)
		}
		o.Preview++
	}
	if o.Held, o.Hold = ParsePiece(strings.ToUpper(held)); !o.Hold && held != "" {
		return o, fmt.Errorf("held is %.20q: want one of I J L O S T Z, or nothing", held)
	}
	return o, nil
}

// ParseBag reads the letters of the pieces that are left in a bag, and returns the others, for a Board's Dealt.
// No letters stand for a new bag.
func ParseBag(left string) (dealt Set, err error) {
	if left != "" {
		dealt = FullSet
	}
	for _, letter := range strings.ToUpper(left) {
		p, ok := ParsePiece(string(letter))
		if !ok {
			return 0, fmt.Errorf("bag has %q: want letters of IJLOSTZ, with nothing between them", letter)
		}
		dealt &^= 1 << p
	}
	return dealt, nil
}
