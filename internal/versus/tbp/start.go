package tbp

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"stackwright/board"
	"stackwright/internal/versus"
)

// This file has the start message, which holds a whole position.

// The randomizers that say what is left in a bag. The others tell a bot nothing that it uses.
const (
	sevenBag   = "seven_bag"
	generalBag = "general_bag"
)

type startJSON struct {
	header
	Hold       *string                                `json:"hold"`
	Queue      []string                               `json:"queue"`
	Combo      int                                    `json:"combo"`
	BackToBack bool                                   `json:"back_to_back"`
	Board      [board.TallHeight][board.Width]*string `json:"board"` // from the floor up
	Randomizer sevenBagJSON                           `json:"randomizer"`
}

type sevenBagJSON struct {
	Type     string   `json:"type"`
	BagState []string `json:"bag_state"`
}

// encodeStart describes a position whose pieces come in bags.
func encodeStart(p *versus.Position) startJSON {
	start := startJSON{
		header: header{startKind}, Combo: p.Streak.Combo, BackToBack: p.Streak.BackToBack,
		Randomizer: sevenBagJSON{Type: sevenBag},
	}
	if p.Holding {
		start.Hold = new(p.Held.String())
	}
	for _, piece := range p.Queue {
		start.Queue = append(start.Queue, piece.String())
	}
	for piece := range board.Piece(board.Pieces) {
		if !p.Dealt.Has(piece) {
			start.Randomizer.BagState = append(start.Randomizer.BagState, piece.String())
		}
	}
	garbage := "G" // a board does not remember which piece filled a cell
	for x, column := range p.Board {
		for y := range board.TallHeight {
			if column>>y&1 != 0 {
				start.Board[y][x] = &garbage
			}
		}
	}
	return start
}

func decodeStart(start object) (*versus.Position, error) {
	var p versus.Position
	var held string
	var queue []string
	var rows [][]*string
	var randomizer object
	err := cmp.Or(
		start.optional("hold", &held),
		start.required("queue", &queue),
		start.optional("combo", &p.Streak.Combo),
		start.optional("back_to_back", &p.Streak.BackToBack),
		start.required("board", &rows),
		start.optional("randomizer", &randomizer),
	)
	if err != nil {
		return nil, err
	}
	if p.Streak.Combo < 0 || p.Streak.Combo > math.MaxInt32 {
		return nil, fmt.Errorf("combo must be 0 to %d, not %d", math.MaxInt32, p.Streak.Combo)
	}
	p.Holding = start.has("hold")
	if p.Holding {
		p.Held, err = parsePiece(held)
		if err != nil {
			return nil, fmt.Errorf("hold: %w", err)
		}
	}
	p.Queue, err = parsePieces(queue)
	if err != nil {
		return nil, fmt.Errorf("queue: %w", err)
	}
	p.Board, err = parseBoard(rows)
	if err != nil {
		return nil, err
	}
	left, err := decodeBag(randomizer)
	if err != nil {
		return nil, fmt.Errorf("randomizer: %w", err)
	}
	p.HasBag = left != 0
	if p.HasBag {
		p.Dealt = board.FullSet &^ left
	}
	return &p, nil
}

func parsePieces(letters []string) (pieces []board.Piece, err error) {
	for _, letter := range letters {
		piece, err := parsePiece(letter)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
	}
	return pieces, nil
}

// parseBoard reads rows from the floor up. Any string is a filled cell.
func parseBoard(rows [][]*string) (b board.Tall, err error) {
	if len(rows) != board.TallHeight {
		return b, fmt.Errorf("the board must have %d rows, not %d", board.TallHeight, len(rows))
	}
	for y, row := range rows {
		if len(row) != board.Width {
			return b, fmt.Errorf("the board's row at y = %d must have %d cells, not %d", y, board.Width, len(row))
		}
		for x, cell := range row {
			if cell != nil {
				b[x] |= 1 << y
			}
		}
	}
	if full := b.FullRows(); full != 0 {
		y := bits.TrailingZeros64(full)
		return b, fmt.Errorf("the board's row at y = %d is full, so it would have been cleared", y)
	}
	return b, nil
}

// decodeBag returns the pieces that are left in a bag of seven, or none if the randomizer is of another kind.
func decodeBag(randomizer object) (left board.Set, err error) {
	var name string
	if err := randomizer.optional("type", &name); err != nil {
		return 0, err
	}
	switch name {
	case sevenBag:
		return decodeSevenBag(randomizer)
	case generalBag:
		return decodeGeneralBag(randomizer)
	default:
		return 0, nil
	}
}

func decodeSevenBag(randomizer object) (left board.Set, err error) {
	var letters []string
	if err := randomizer.optional("bag_state", &letters); err != nil {
		return 0, err
	}
	pieces, err := parsePieces(letters)
	for _, piece := range pieces {
		left |= 1 << piece
	}
	return cmp.Or(left, board.FullSet), err // some frontends give an empty bag when a new one comes next
}

// decodeGeneralBag is decodeBag for a bag of any pieces, which may be the usual seven.
func decodeGeneralBag(randomizer object) (left board.Set, err error) {
	var current, filled map[string]int
	err = cmp.Or(randomizer.required("current_bag", &current), randomizer.required("filled_bag", &filled))
	if err != nil {
		return 0, err
	}
	for piece := range board.Piece(board.Pieces) {
		if filled[piece.String()] != 1 {
			return 0, nil
		}
		if current[piece.String()] > 0 {
			left |= 1 << piece
		}
	}
	return cmp.Or(left, board.FullSet), nil // an empty bag is about to be filled
}
