package board

// Supply is where a game's pieces come from, and the piece in hand. It is a
// plain value of 16 bytes, so that a game fits in a cache line.
type Supply struct {
	// These two are a Dealer's, which as a field would bring its padding along.
	seed  Seed
	offer Set

	Piece Piece // to be played this turn
}

// NewSupply returns a supply before a game's first turn.
func (r Rules) NewSupply(seed Seed) Supply {
	dealer := NewDealer(r.Randomizer, seed)
	return Supply{seed: dealer.seed, offer: dealer.offer}
}

// Deal begins a turn.
func (s *Supply) Deal() { s.Piece = deal(&s.seed, &s.offer) }

// Fork gives the supply a new future. What is left in its bag stays.
func (s *Supply) Fork(seed Seed) { s.seed = seed }
