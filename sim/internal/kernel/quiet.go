package kernel

import (
	"unsafe"

	"stackwright/board"
)

// quietMove is a game's best move that clears no row. The sieve has told all that is needed to play it.
type quietMove struct {
	game    uint32 // an entry without a placement
	score   int32
	landing uint32 // see siftedLanding
}

// footprint is a move's cells, as four columns from its first, two to a word.
type footprint struct {
	columns [2]uint64
	height  uint32
}

var footprints = func() (table [1 << entryMoveBits]footprint) {
	for p := range board.Piece(board.Pieces) {
		for _, at := range p.Placements() {
			f, s := &table[int(p)<<6|at.Turn<<4|at.Column], p.Shape(at.Turn)
			*(*[4]uint32)(unsafe.Pointer(&f.columns)), f.height = s.Cols, uint32(s.Height)
		}
	}
	return table
}()

// land plays the quiet moves. A game without a legal one is lost, unless a listed move is played over that.
func (k *Kernel) land(games []Game) {
	const pieceCells = 4
	scores := k.scores[:len(games)]
	for _, q := range k.quiet {
		g, move, row := &games[q.game>>entryMoveBits], q.landing>>landingMove&63, q.landing%(1<<landingMove)
		if scores[q.game>>entryMoveBits] = q.score; q.score == Illegal {
			g.Lose()
			continue
		}
		f := &footprints[(q.game|move)%(1<<entryMoveBits)]
		// No cell is shifted out of its column. Columns past the last get no cell, and lie within the game.
		columns := (*[2]uint64)(unsafe.Add(unsafe.Pointer(g), move&15*4))
		columns[0] |= f.columns[0] << row
		columns[1] |= f.columns[1] << row
		g.move, g.Lines, g.Stack = uint8(move), 0, uint8(max(uint32(g.Stack), row+f.height))
		g.Area += uint8(q.landing>>16%(1<<landingGaps)) + pieceCells
	}
	k.quiet = k.quiet[:0]
}
