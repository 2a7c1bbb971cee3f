package board

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"stackwright/internal/words"
)

// Movement names a way to move: how a piece gets from the top of the board to where it rests.
// Each is one file that registers it, as drop.go does.
type Movement string

// dropName is what users call StraightDrop.
const dropName = "drop"

// String returns the name that users know the way to move by.
func (m Movement) String() string { return cmp.Or(string(m), dropName) }

// UnmarshalText reads a name as String gives it. Check says whether it is a known one.
func (m *Movement) UnmarshalText(name []byte) error {
	*m = Movement(name)
	if *m == dropName {
		*m = StraightDrop
	}
	return nil
}

// Reach is all that a way to move has to supply. It appends to a list the landings that a piece can reach on a board,
// each once, and the piece must fit at all of them (see Board.Fits). A shape must have the lowest turn that gives
// it, and the order must be by turn, then column, then row: of two equally good moves, a player takes the earlier.
type Reach func(list []Landing, r Rules, b *Board, p Piece) []Landing

// way is a registered way to move.
type way struct {
	reach    Reach
	lister   func(r Rules) Lister                      // a quicker form of reach; nil if it has none
	controls func(r Rules, b *Board, p Piece) controls // nil if it has no keys
}

var movements = map[Movement]way{}

// RegisterMovement adds a way to move, and returns the name by which Rules ask for it.
// Call it only while the program starts, to initialise a package's variable.
func RegisterMovement(name Movement, reach Reach) Movement { return register(name, way{reach: reach}) }

func register(name Movement, w way) Movement {
	if _, taken := movements[name]; taken {
		panic(fmt.Sprintf("board: two ways to move are called %q", name))
	}
	movements[name] = w
	return name
}

// Movements lists the ways to move, StraightDrop first.
func Movements() []Movement { return slices.Sorted(maps.Keys(movements)) }

// Check returns an error unless the way to move is registered.
func (m Movement) Check() error {
	if _, ok := movements[m]; ok {
		return nil
	}
	var known []string
	for _, other := range Movements() {
		known = append(known, other.String())
	}
	return fmt.Errorf("moves must be %s, not %.40q", words.Or(known), m)
}

// HasSpins reports whether a move can be a spin.
func (m Movement) HasSpins() bool { return m == SRS || m == SRS20G }
