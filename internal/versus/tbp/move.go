package tbp

import (
	"cmp"
	"fmt"
	"slices"

	"stackwright/board"
	"stackwright/internal/versus"
	"stackwright/internal/words"
)

// The names of the facings and of the spins, in the order of their numbers.
var (
	orientations = []string{"north", "east", "south", "west"}
	spins        = []string{"none", "mini", "full"}
)

// move is a move as the protocol has it.
type move struct {
	piece  board.Piece
	centre board.Centre
	spin   board.Spin
}

func moveOf(m versus.Move) move {
	return move{piece: m.Piece, centre: m.Centre(m.Piece), spin: m.Spin}
}

func (m move) placed() versus.Move {
	at := m.centre.Landing(m.piece)
	at.Spin = m.spin
	return versus.Move{Piece: m.piece, Landing: at}
}

// Describe gives a move in the protocol's terms. Of the orientations that fill the same cells, it takes the first.
func Describe(m versus.Move) string {
	at := moveOf(m).encode().Location
	return fmt.Sprintf("%s facing %s at x %d, y %d", at.Type, at.Orientation, at.X, at.Y)
}

// moveJSON is a move that is written.
type moveJSON struct {
	Location locationJSON `json:"location"`
	Spin     string       `json:"spin"`
}

type locationJSON struct {
	Type        string `json:"type"`
	Orientation string `json:"orientation"`
	X           int    `json:"x"`
	Y           int    `json:"y"`
}

func (m move) encode() moveJSON {
	at := locationJSON{Type: m.piece.String(), Orientation: orientations[m.centre.Facing], X: m.centre.X, Y: m.centre.Y}
	return moveJSON{Location: at, Spin: spins[m.spin]}
}

func decodeMove(o object) (m move, err error) {
	var location object
	if err := o.required("location", &location); err != nil {
		return m, err
	}
	var letter, orientation string
	spin := board.NoSpin.String()
	err = cmp.Or(
		location.required("type", &letter),
		location.required("orientation", &orientation),
		location.required("x", &m.centre.X),
		location.required("y", &m.centre.Y),
		o.optional("spin", &spin),
	)
	if err != nil {
		return m, err
	}
	err = cmp.Or(words.OneOf("orientation", orientation, orientations), words.OneOf("spin", spin, spins))
	if err != nil {
		return m, err
	}
	m.centre.Facing = slices.Index(orientations, orientation)
	m.spin = board.Spin(slices.Index(spins, spin))
	m.piece, err = parsePiece(letter)
	return m, err
}

func parsePiece(letter string) (board.Piece, error) {
	piece, ok := board.ParsePiece(letter)
	if !ok {
		return 0, fmt.Errorf("%.20q is no piece: want one of I J L O S T Z", letter)
	}
	return piece, nil
}
