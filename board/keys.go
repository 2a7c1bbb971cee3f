package board

import "slices"

// Key is what a player presses to move a piece.
type Key string

// The keys.
const (
	Clockwise        Key = "cw"
	Counterclockwise Key = "ccw"
	Left             Key = "left"
	Right            Key = "right"
	Down             Key = "down" // under SRS: a soft drop to the floor
	Wait             Key = "wait" // under NESMoves: the time of a key passes
	HardDrop         Key = "drop" // the piece falls and locks
)

// Step is a key, and where the piece is just before and just after it. The piece may fall between two steps.
// From and To need not be at rest, and may stick out at the top of the board.
type Step struct {
	Key      Key
	From, To Landing
}

// pose is a piece on its way down.
type pose struct {
	facing      int
	column, row int // of its box
	keys        int // pressed so far; counted only where time matters
}

// controls are the keys of a way to move, for one piece on one board.
type controls interface {
	// keys lists all but HardDrop, the preferred one first.
	keys() []Key
	// spawn returns where the piece appears, and whether it can.
	spawn() (pose, bool)
	// beforeKey lets the piece fall until the next key is due. It reports false if the piece locks first.
	beforeKey(at pose) (pose, bool)
	// press returns where a key takes the piece, its spin if it is then dropped, and whether the key takes effect.
	press(from pose, key Key) (to pose, spin Spin, ok bool)
	// fallen returns where the piece would fall to.
	fallen(at pose) pose
	// landing describes a pose by the piece's own turns.
	landing(at pose) Landing
}

// Keys returns the keys of the move's Path.
func (r Rules) Keys(m *Move) (keys []Key) {
	for _, step := range r.Path(m) {
		keys = append(keys, step.Key)
	}
	return keys
}

// Path returns the fewest steps that make a move with its spin, after any hold. The last is a HardDrop.
// Of equally short paths it is the first in dictionary order, where the keys are in the order of their constants.
// It returns nil if the way to move has no keys, as StraightDrop has none, or if it does not allow the move.
//
// It takes far longer than listing the moves does, so it is for a move that is shown.
func (r Rules) Path(m *Move) []Step {
	newControls := movements[r.Movement].controls
	if newControls == nil {
		return nil
	}
	c := newControls(r, &m.Before, m.Piece)
	start, ok := c.spawn()
	if !ok {
		return nil
	}
	makesMove := func(at pose, spin Spin) bool {
		end := c.landing(c.fallen(at))
		end.Spin = spin
		return end == m.Landing()
	}

	// This is a breadth-first search.
	queue := []*pathEnd{{at: start}}
	if makesMove(start, NoSpin) {
		return queue[0].steps(c, m)
	}
	seen := map[pose]bool{start: true}
	for i := 0; i < len(queue); i++ {
		from, inPlay := c.beforeKey(queue[i].at)
		if !inPlay {
			continue
		}
		for _, key := range c.keys() {
			to, spin, ok := c.press(from, key)
			if !ok {
				continue
			}
			end := &pathEnd{at: to, key: key, from: from, previous: queue[i]}
			// A pose that was seen is tested again, as this key may bring the piece there with another spin.
			if makesMove(to, spin) {
				return end.steps(c, m)
			}
			if !seen[to] {
				seen[to] = true
				queue = append(queue, end)
			}
		}
	}
	return nil
}

// pathEnd is a pose that the search has come to, and how.
type pathEnd struct {
	at       pose
	key      Key
	from     pose     // where the key was pressed
	previous *pathEnd // nil where the piece appears
}

// steps returns the path to here, and then the drop that ends a move.
func (end *pathEnd) steps(c controls, m *Move) []Step {
	steps := []Step{{Key: HardDrop, From: c.landing(end.at), To: m.Landing()}}
	for ; end.previous != nil; end = end.previous {
		steps = append(steps, Step{Key: end.key, From: c.landing(end.from), To: c.landing(end.at)})
	}
	slices.Reverse(steps)
	return steps
}

// field is a piece on a board, with the movements that all controls share.
type field struct {
	board   *Board
	piece   Piece
	facings []facing
	room    places
}

func newField(b *Board, p Piece, facings []facing) field {
	f := field{board: b, piece: p, facings: facings}
	f.room.findRoom(b, p, facings)
	return f
}

func (f *field) fits(at pose) bool { return f.room.has(at.facing, at.column, at.row) }

func (f *field) fallen(at pose) pose {
	at.row = restRow(f.room[slot(at.facing, at.column)], at.row)
	return at
}

func (f *field) landing(at pose) Landing {
	return Landing{Placement: Placement{Turn: f.facings[at.facing].turn, Column: at.column}, Row: at.row}
}

// shifted returns where Left or Right takes the piece, and whether it fits there.
func (f *field) shifted(at pose, key Key) (pose, bool) {
	if key == Left {
		at.column--
	} else {
		at.column++
	}
	return at, f.fits(at)
}

// turned returns where Clockwise or Counterclockwise takes the piece, by which of its kicks, and whether any fits.
func (f *field) turned(from pose, key Key) (to pose, kick int, ok bool) {
	direction := clockwise
	if key == Counterclockwise {
		direction = counterclockwise
	}
	old := &f.facings[from.facing]
	for kick, step := range old.kicks[direction] {
		to = pose{facing: old.next[direction], column: from.column + step.x, row: from.row + step.y, keys: from.keys}
		if f.fits(to) {
			return to, kick, true
		}
	}
	return from, 0, false
}
