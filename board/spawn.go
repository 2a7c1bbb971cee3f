package board

// TopOut is a rule for when a game is lost.
type TopOut string

// The rules. The empty one is Fit.
const (
	Fit   TopOut = "fit"   // when there is no legal placement
	Spawn TopOut = "spawn" // also when the dealt piece cannot appear
)

// Blocks reports whether a piece would overlap a filled cell as it appears: not
// turned, in the middle of the board or just left of that, with its top in the top row.
func (b *Board) Blocks(p Piece) bool {
	s, overlap := p.Shape(0), uint32(0)
	for j, cells := range s.Cols[:s.Width] {
		overlap |= b.Cols[(Width-s.Width)/2+j] & (cells << (b.Height - s.Height))
	}
	return overlap != 0
}
