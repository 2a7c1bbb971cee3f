package board

import "fmt"

// Randomizer is a rule for choosing the next piece.
type Randomizer string

// The randomisers.
const (
	Bag     Randomizer = "bag"     // each run of seven pieces is a shuffle of all seven
	Uniform Randomizer = "uniform" // each piece is drawn independently
)

// Check returns an error unless r is a known randomiser.
func (r Randomizer) Check() error {
	if r != Bag && r != Uniform {
		return fmt.Errorf("unknown randomizer %.40q: use bag or uniform", string(r))
	}
	return nil
}

// Set is a set of pieces, such as those left in a bag.
type Set uint8

// FullSet holds all seven pieces.
const FullSet Set = 1<<Pieces - 1

// Has reports whether p is in the set.
func (s Set) Has(p Piece) bool { return s>>p&1 != 0 }

// Take returns what a bag offers after it has dealt p: the set without p, or
// a full one if p was the last.
func (s Set) Take(p Piece) Set {
	if s &^= 1 << p; s == 0 {
		return FullSet
	}
	return s
}

// Seed names a stream of random numbers (SplitMix64, by Steele, Lea and Flood).
type Seed uint64

const seedStep = 0x9e3779b97f4a7c15

// Next advances the stream and returns its next number.
func (s *Seed) Next() uint64 {
	*s += seedStep
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Derive returns the seed of an unrelated stream, the same for the same path.
func (s Seed) Derive(path ...uint64) Seed {
	for _, step := range path {
		s = Seed(s.Next() ^ step)
		s = Seed(s.Next())
	}
	return s
}

// Dealer deals a seeded sequence of pieces. A copy deals the same sequence.
type Dealer struct {
	seed Seed
	// offer indexes the draws table: the pieces left in the bag, or 0 for uniform.
	offer Set
}

// NewDealer returns a dealer at the start of a game.
func NewDealer(r Randomizer, seed Seed) Dealer {
	if r == Bag {
		return Dealer{seed, FullSet}
	}
	return Dealer{seed, 0}
}

// Fork returns a dealer with the same pieces left in its bag and a new future.
func (d Dealer) Fork(seed Seed) Dealer { return Dealer{seed, d.offer} }

// Next deals a piece.
func (d *Dealer) Next() Piece { return deal(&d.seed, &d.offer) }

func deal(seed *Seed, offer *Set) Piece {
	row := &draws[*offer&FullSet]
	k := (seed.Next() >> 32 * uint64(row.count) >> 32) & 7 // a 32-bit fraction of the count
	*offer = row.next[k]
	return row.piece[k]
}

// draws lists, for each offer, its pieces and the offer that follows each, so
// that dealing takes no branch.
var draws = func() (table [FullSet + 1]struct {
	count uint8
	piece [8]Piece
	next  [8]Set
}) {
	for offer := range FullSet + 1 {
		row := &table[offer]
		for p := range Piece(Pieces) {
			if offer != 0 && !offer.Has(p) {
				continue
			}
			row.piece[row.count] = p
			if offer != 0 {
				row.next[row.count] = offer.Take(p)
			}
			row.count++
		}
	}
	return table
}()
