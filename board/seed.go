package board

// Seed names a stream of random numbers (SplitMix64, by Steele, Lea and Flood).
type Seed uint64

// seedStep is 2^64 divided by the golden ratio. It is odd, so a stream visits every state before it repeats.
const seedStep = 0x9e3779b97f4a7c15

// Next advances the stream and returns its next number.
func (s *Seed) Next() uint64 {
	*s += seedStep
	// The state merely counts. SplitMix64's finaliser spreads each of its bits over the whole result.
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Derive returns the seed of an unrelated stream, the same for the same path.
func (s Seed) Derive(path ...uint64) Seed {
	for _, step := range path {
		s = Seed(s.Next() ^ step)
		s = Seed(s.Next()) // mix again, so that neighbouring steps give distant seeds
	}
	return s
}

// below advances the stream and returns a number from 0 to n-1: its top 32 bits, read as a fraction of n.
func (s *Seed) below(n uint64) int { return int((s.Next() >> 32) * n >> 32) }
