package board

// MaxPreview is the most pieces that a player can be shown ahead.
const MaxPreview = 5

// Supply is where a game's pieces come from, and those that the player has or sees. A copy deals the same sequence.
// It takes 16 bytes and must not grow: with a board, it fills the one cache line that the simulator gives a game.
type Supply struct {
	Held  Piece             // if the rules have hold; the simulator reads it with the board, so it comes first
	Piece Piece             // to be played this turn
	Next  [MaxPreview]Piece // as many as the rules' preview

	state dealState
	seed  Seed
}

// NewSupply returns a randomiser's sequence of pieces, with no preview and nothing held.
func NewSupply(r Randomizer, seed Seed) Supply { return Supply{seed: seed, state: r.start()} }

// NewSupply returns a supply before a game's first turn. With hold, the first piece is held.
func (r Rules) NewSupply(seed Seed) Supply {
	s := NewSupply(r.Randomizer, seed)
	if r.Hold {
		s.Held = s.Deal()
	}
	for i := range r.Preview {
		s.Next[i] = s.Deal()
	}
	s.Piece = 0 // there is none to play yet
	return s
}

// Deal draws a piece, makes it the one to play, and returns it. With a preview, call Queue after it.
//
// The simulator calls it for every piece, and it is just small enough for the compiler to inline:
// one more variable would be too many.
func (s *Supply) Deal() Piece {
	span := allDeals.spans[s.state]
	// The top 32 random bits, read as a fraction of the count, pick one of the span's deals. That saves a division.
	dealt := allDeals.deals[(span.first+(s.seed.Next()>>32*span.count)>>32)%dealTableSize]
	s.state = dealt.next
	s.Piece = dealt.piece
	return dealt.piece
}

// DealUniform is a quicker Deal for a supply whose randomiser is Uniform, which remembers nothing.
func (s *Supply) DealUniform() { s.Piece = Piece(s.seed.below(Pieces)) }

// Queue puts the piece just dealt at the back of a preview of that length, and takes the one at its front.
func (s *Supply) Queue(preview int) {
	for i := preview - 1; i >= 0; i-- {
		s.Next[i], s.Piece = s.Piece, s.Next[i]
	}
}

// Dealt returns the pieces that have left the current bag, as Board.Dealt holds them.
func (s *Supply) Dealt() Set {
	if !s.state.isBag() {
		return 0
	}
	return FullSet &^ Set(s.state)
}

// deals returns what the next Deal picks from.
func (s *Supply) deals() []deal {
	span := allDeals.spans[s.state]
	return allDeals.deals[span.first:][:span.count]
}

// Odds returns how likely the next Deal is to give each piece, in proportion to the others.
func (s *Supply) Odds() (odds [Pieces]int) {
	for _, d := range s.deals() {
		odds[d.piece]++
	}
	return odds
}

// Give is a Deal that gives that piece. If its odds are 0, the randomiser takes no notice of it.
func (s *Supply) Give(p Piece) {
	s.Piece = p
	for _, d := range s.deals() {
		if d.piece == p {
			s.state = d.next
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
