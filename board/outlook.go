package board

import (
	"fmt"
	"strings"
)

// Outlook is what a player knows and has beside the piece to play. The zero value is nothing.
type Outlook struct {
	Preview int // how many of Next are known
	Next    [MaxPreview]Piece
	Hold    bool // there is a Held piece
	Held    Piece
	Streak  Streak // of the moves so far
}

// Outlook returns what a supply offers under the rules. A supply knows no Streak.
func (r Rules) Outlook(s Supply) Outlook {
	return Outlook{Preview: r.Preview, Next: s.Next, Hold: r.Hold, Held: s.Held}
}

// Apply returns the rules with the outlook's preview and hold.
func (o Outlook) Apply(r Rules) Rules {
	r.Preview = o.Preview
	r.Hold = o.Hold
	return r
}

// State returns a position as a game in which the piece has just been dealt, and nothing is tallied yet.
// Its later pieces come from a bag that has dealt what the board says.
func (o Outlook) State(b Board, piece Piece) State {
	supply := NewSupply(Bag, 0)
	supply.GiveAll(b.Dealt)
	supply.Piece = piece
	supply.Held = o.Held
	supply.Next = o.Next
	return State{Board: b, Supply: supply, Streak: o.Streak}
}

// EmptyHold stands in place of a held piece's letter when the game has hold, and nothing is held yet.
const EmptyHold = "-"

// ParseOutlook reads the letters of the next pieces, and that of the held one. Either may be empty.
// Held may also be EmptyHold; see WithEmptyHold.
func ParseOutlook(next, held string) (Outlook, error) {
	var o Outlook
	for _, letter := range strings.ToUpper(next) {
		if o.Preview == MaxPreview {
			return o, fmt.Errorf("next is %.20q: a preview has at most %d pieces", next, MaxPreview)
		}
		piece, ok := ParsePiece(string(letter))
		if !ok {
			return o, fmt.Errorf("next has %q: want letters of IJLOSTZ, with nothing between them", letter)
		}
		o.Next[o.Preview] = piece
		o.Preview++
	}
	if held == EmptyHold {
		return o.WithEmptyHold(), nil
	}
	o.Held, o.Hold = ParsePiece(strings.ToUpper(held))
	if held != "" && !o.Hold {
		return o, fmt.Errorf("held is %.20q: want one of I J L O S T Z, %q for an empty hold, or nothing",
			held, EmptyHold)
	}
	return o, nil
}

// WithEmptyHold returns the outlook that stands for this preview and an empty hold. A player then chooses between
// the dealt piece and the next, just as if the next were held, so the next moves from the preview into hold.
// With no preview the next is not known, and there is no hold.
func (o Outlook) WithEmptyHold() Outlook {
	if o.Preview == 0 {
		return Outlook{Streak: o.Streak}
	}
	moved := Outlook{Preview: o.Preview - 1, Hold: true, Held: o.Next[0], Streak: o.Streak}
	copy(moved.Next[:], o.Next[1:])
	return moved
}
