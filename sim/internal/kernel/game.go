package kernel

import (
	"math/bits"
	"unsafe"

	"stackwright/board"
)

// Game is the state of one game: its board, and its supply of pieces.
type Game struct {
	Cols [board.Width]uint32
	board.Supply
	vector uint16 // twice the player's number, plus 1 while its second vector plays

	// A move sets these if the kernel tracks streaks.
	streak streak
	Attack uint8 // earned by the last move

	effect
}

// effect is what every move sets, and is one word. Stack and Area are read too, so use SetBoard to load a board.
type effect struct {
	move  uint8
	Lines uint8 // cleared by the last move
	Stack uint8 // height of the tallest column
	Area  uint8 // sum of the columns' heights
}

// An index other than 0 is out of range, so these do not compile unless Game is laid out as the routines read it.
var (
	_ = [1]struct{}{}[unsafe.Sizeof(Game{})-gameBytes]
	_ = [1]struct{}{}[unsafe.Offsetof(Game{}.vector)-gameVectorAt]
	_ = [1]struct{}{}[unsafe.Offsetof(Game{}.Held)-(heldRow-boardRow)*wordBytes]
)

// MaxPlayers is the most players that a kernel can hold.
const MaxPlayers = 1 << 15

// noMove is the move of a game that is lost.
const noMove = 0xff

// NewGame returns an empty board, to be played by the kernel's player of that number.
func NewGame(player int, supply board.Supply) Game {
	return Game{Supply: supply, vector: 2 * uint16(player)}
}

// Player returns the number of the game's player.
func (g *Game) Player() int { return int(g.vector / 2) }

// SetBoard loads a board.
func (g *Game) SetBoard(b *board.Board) {
	g.Cols = b.Cols
	g.Stack = uint8(b.Stack())
	g.Area = 0
	for _, c := range &g.Cols {
		g.Area += uint8(bits.Len32(c))
	}
}

// Board returns the game's board, which has that height.
func (g *Game) Board(height int) board.Board {
	return board.Board{Cols: g.Cols, Height: height, Dealt: g.Dealt()}
}

// Lose ends the game, and leaves its board as it is.
func (g *Game) Lose() {
	g.move = noMove
	g.Lines = 0
	g.Attack = 0
}

// Raise lifts the stack by rows of garbage, on a board of that height. If that pushes a cell off the top, the game is
// lost, but its last move keeps what it earned.
func (g *Game) Raise(height int, holes []int) {
	b := g.Board(height)
	if b.Raise(holes) {
		g.move = noMove
	}
	g.SetBoard(&b)
}

// Lost reports whether the last turn had no legal move.
func (g *Game) Lost() bool { return g.move == noMove }

// Placement returns the last move.
func (g *Game) Placement() board.Placement { return placementOf(uint32(g.move)) }

// Streak returns what the game's earlier moves add to the attack of the next.
func (g *Game) Streak() board.Streak { return g.streak.unpack() }

// SetStreak loads a streak.
func (g *Game) SetStreak(s board.Streak) { g.streak = packStreak(s) }

// extendStreak sets the attack of the move that was just made with that spin, and the streak that follows it.
func (g *Game) extendStreak(spin board.Spin) {
	attack, next := g.Streak().After(int(g.Lines), spin, g.Stack == 0)
	g.Attack = uint8(attack)
	g.SetStreak(next)
}

// streak is a board.Streak in one byte: twice the combo, plus 1 for back-to-back.
type streak uint8

// longestCombo is where a streak stops counting. Neither attack nor a formula tells longer combos apart. Nor does
// merging: of two sequences in a search, either both have kept up the game's combo, or one has begun a short new one.
const longestCombo = 31

func packStreak(s board.Streak) streak {
	packed := streak(2 * min(s.Combo, longestCombo))
	if s.BackToBack {
		packed++
	}
	return packed
}

func (s streak) unpack() board.Streak { return board.Streak{Combo: int(s / 2), BackToBack: s%2 == 1} }
