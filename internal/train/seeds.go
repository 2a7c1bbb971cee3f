package train

import "stackwright/board"

// Purpose keeps the seeds of different uses apart.
type Purpose uint64

// The purposes.
const (
	Training Purpose = iota + 1
	Validation
	FinalTest
	Searching
	// Evaluation is for scores that a user asks for, outside any tuning.
	Evaluation
)

// Seed returns the seed for a purpose and a path, from the user's seed.
func (p Purpose) Seed(seed uint64, path ...uint64) board.Seed {
	return board.Seed(seed).Derive(uint64(p)).Derive(path...)
}
