package kernel

import (
	"stackwright/board"
)

// pieceCells is the number of cells in a piece, and so also the most columns or rows that it can span.
const pieceCells = 4

// placementCode returns a placement as the low bits of an entry.
func placementCode(at board.Placement) uint32 { return uint32(at.Turn<<entryTurnShift | at.Column) }

// entryOf returns the entry of a game that is to play that piece, without a placement.
func entryOf(game int, p board.Piece) uint32 {
	return uint32(game)<<entryMoveBits | uint32(p)<<placementBits
}

// placementOf returns the placement that an entry names.
func placementOf(entry uint32) board.Placement {
	return board.Placement{Turn: int(entry & placementMask >> entryTurnShift), Column: int(entry & columnMask)}
}

// pieceMoves lists the codes of each piece's placements, in rising order.
var pieceMoves [board.Pieces][]uint32

// allDrops has a bit for each of those codes, as board.Reachable has.
var allDrops [board.Pieces]uint64

// These tables are indexed by a move: an entry's piece and placement.
var (
	moveOrder   [1 << entryMoveBits]uint8                   // its place in pieceMoves
	moveRecords [1 << entryMoveBits][moveRecordWords]uint32 // for the rater
	footprints  [1 << entryMoveBits]footprint               // for quiet moves
)

func init() {
	for p := range board.Piece(board.Pieces) {
		for i, at := range p.Placements() {
			code := placementCode(at)
			pieceMoves[p] = append(pieceMoves[p], code)
			allDrops[p] |= 1 << code

			move := uint32(p)<<placementBits | code
			shape := p.Shape(at.Turn)
			moveOrder[move] = uint8(i)
			moveRecords[move] = recordOf(shape, at.Column)
			footprints[move] = footprintOf(shape)
		}
	}
}

// recordOf describes a shape that is dropped in a column. See recordFacts for the layout.
func recordOf(shape *board.Shape, column int) (record [moveRecordWords]uint32) {
	const nibble = 4
	for j, cells := range shape.Cols[:shape.Width] {
		x := column + j
		record[x/recordNibbles] |= cells << (x % recordNibbles * nibble)
	}
	var lowDigits, highDigits uint32
	for y := range shape.Height {
		var inRow uint32
		for _, cells := range shape.Cols {
			inRow += cells >> y & 1
		}
		extra := inRow - 1 // from 0 to 3, which takes two binary digits
		lowDigits |= extra % 2 << y
		highDigits |= extra / 2 << y
	}
	record[recordFacts] = uint32(shape.Height) | lowDigits<<nibble | highDigits<<(2*nibble)
	return record
}
