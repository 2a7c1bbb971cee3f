package versus

import (
	"stackwright/board"
	"stackwright/sim"
	"stackwright/weights"
)

const (
	// A future has futurePieces pieces.
	futurePieces = 4
	// A search has a future for every beamPerFuture of its beam, up to mostFutures.
	beamPerFuture, mostFutures = 4, 32
	// With fewer than fewestFutures it has none, since their beams would be too narrow to help.
	fewestFutures = 8
)

// futures returns guesses at the pieces that follow so many of the queue. They begin with the rest of the queue,
// and go on as the randomizer might. They depend on the position alone, so a bot always chooses alike.
func (p *Position) futures(seen int, beam weights.Beam) []sim.Future {
	count := min(beam.Width()/beamPerFuture, mostFutures)
	if count < fewestFutures {
		return nil
	}
	known := p.Queue[seen:]
	if len(known) >= futurePieces {
		return []sim.Future{known[:futurePieces]}
	}

	randomizer := board.Uniform
	if p.HasBag {
		randomizer = board.Bag
	}
	seed := board.Seed(0).Derive(p.Board[:]...)
	futures := make([]sim.Future, count)
	for i := range futures {
		supply := board.NewSupply(randomizer, seed.Derive(uint64(i)))
		supply.GiveAll(p.Dealt)
		futures[i] = append(futures[i], known...)
		for len(futures[i]) < futurePieces {
			futures[i] = append(futures[i], supply.Deal())
		}
	}
	return futures
}
