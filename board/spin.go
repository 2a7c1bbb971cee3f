package board

// Spin says whether a T was turned into a tight place as its last movement. Only SRS has spins.
// A greater one is better.
type Spin uint8

// The spins.
const (
	NoSpin   Spin = iota
	MiniSpin      // three of the four cells diagonal to the T's centre are filled, wall or floor
	FullSpin      // also, both of those that it points to are, or the turn took its last kick
)

// String returns "none", "mini" or "full".
func (s Spin) String() string { return [...]string{"none", "mini", "full"}[s] }

// spinRows returns the rows in which a T with that SRS facing and column has three of its corners filled, and those
// in which both of the corners that it points to are.
func (b *Board) spinRows(facing, column int) (three, front uint32) {
	corner := srsFacings[T][facing].corner
	left := b.columnOrWall(column - corner.x - 1)
	right := b.columnOrWall(column - corner.x + 1)
	// Shift each column so that a corner's cell comes to the row of the T's box. The floor comes in as a 1.
	centre := -corner.y & 1 // the centre's row in the box
	corners := [Turns]uint32{
		left >> 1 >> centre, right >> 1 >> centre, // above the centre
		(right<<1 | 1) >> centre, (left<<1 | 1) >> centre, // below it
	}
	// The corners are in clockwise order, so those that the T points to start at its facing.
	a, c := corners[facing], corners[(facing+1)%Turns]
	d, e := corners[(facing+2)%Turns], corners[(facing+3)%Turns]
	front = a & c
	return front&(d|e) | d&e&(a|c), front
}

func (b *Board) columnOrWall(x int) uint32 {
	if x < 0 || x >= Width {
		return ^uint32(0)
	}
	return b.Cols[x]
}

// spinAt returns the spin of a T that comes to rest by a turn.
func (b *Board) spinAt(facing, column, row int, byLastKick bool) Spin {
	three, front := b.spinRows(facing, column)
	switch {
	case three>>row&1 == 0:
		return NoSpin
	case byLastKick || front>>row&1 != 0:
		return FullSpin
	}
	return MiniSpin
}
