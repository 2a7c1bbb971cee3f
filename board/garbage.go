package board

import "fmt"

// Garbage is rows that rise from the floor, each full but for one hole. It comes in batches.
// All its draws are in whole numbers, so that every machine agrees on them.

const (
	// MaxBatch is the most rows that rise after one move under Rules.Garbage. Each size from 1 is as likely.
	MaxBatch = 4
	// MaxGarbage is the mean size of a batch, and so the rate at which one rises after every move.
	MaxGarbage = (1 + MaxBatch) / 2.0

	// newHoleTenths is the chance, in tenths, that the hole is drawn again after a row.
	newHoleTenths = 3
	// garbageStream sets the garbage's random numbers apart from the pieces'. Any large number would do.
	garbageStream = 0x6761726261676521
)

// Batch is the garbage that rises after a move. The zero value is none.
type Batch struct {
	Rows int
	// Holes has the empty column of each row, in the order in which they rise: the last ends on the floor.
	Holes [MaxBatch]int
}

// BatchChance is the chance that a batch rises after a move, in steps of 2^-32.
type BatchChance uint64

// BatchChance returns the chance that gives the rules' rate of garbage.
func (r Rules) BatchChance() BatchChance { return BatchChance(r.Garbage / MaxGarbage * (1 << 32)) }

func (r Rules) checkGarbage() error {
	if r.Garbage >= 0 && r.Garbage <= MaxGarbage { // which NaN is not
		return nil
	}
	return fmt.Errorf("garbage must be 0 to %v rows a move, not %v", MaxGarbage, r.Garbage)
}

// Garbage returns the batch that rises after this turn's move. It is a hash of the supply's seed, which it does not
// advance. So the pieces are the same with and without garbage, and each Deal brings another draw.
func (s *Supply) Garbage(chance BatchChance) (batch Batch) {
	seed := s.seed.Derive(garbageStream)
	if BatchChance(seed.Next()>>32) >= chance {
		return batch
	}
	batch.Rows = 1 + seed.below(MaxBatch)
	DrawHoles(seed, batch.Holes[:batch.Rows])
	return batch
}

// DrawHoles fills a list with the empty columns of a batch of that many rows, in the order in which they rise.
// A hole that is drawn again may fall in the same column.
func DrawHoles(seed Seed, holes []int) {
	column := seed.below(Width)
	for i := range holes {
		holes[i] = column
		if seed.below(10) < newHoleTenths {
			column = seed.below(Width)
		}
	}
}

// Raise lifts the stack by a row of garbage for each of the holes, in order. It reports whether that pushed
// a cell off the top of the board, which loses the game. Such cells are gone.
func (b *Board) Raise(holes []int) (overflowed bool) {
	overflowed = b.Stack()+len(holes) > b.Height
	raise(b.Cols[:], b.Height, holes)
	return overflowed
}

// raise lifts columns of that height by a row of garbage for each of the holes.
func raise[Column uint32 | uint64](columns []Column, height int, holes []int) {
	onBoard := Column(1)<<height - 1
	for _, hole := range holes {
		for x, column := range columns {
			columns[x] = (column<<1 | 1) & onBoard
		}
		columns[hole] &^= 1
	}
}
