package watch

import (
	"stackwright/board"
	"stackwright/internal/inspect/picture"
)

// travel is a move as a run of frames: the piece appears, each key and each fall moves it, and it lands.
// A straight drop has only the last.
type travel struct {
	move       board.Move
	background picture.Frame // without the piece
	stops      []stop        // that are still to be shown, before the piece lands
	lastKey    board.Key
}

// stop is a place that the piece passes, and the key that took it there. It has none if it appeared or fell there.
type stop struct {
	at  board.Landing
	key board.Key
}

// follow adds the stops of the move's path.
func (t *travel) follow(path []board.Step) {
	for i, step := range path {
		if i == 0 || step.From != path[i-1].To {
			t.stops = append(t.stops, stop{at: step.From})
		}
		if step.Key == board.HardDrop {
			t.lastKey = step.Key
		} else if step.Key != board.Wait { // which shows as the fall after it
			t.stops = append(t.stops, stop{at: step.To, key: step.Key})
		}
	}
}

// nextFrame returns the next frame, the key that led to it, and whether the piece is yet to land.
func (t *travel) nextFrame() (next picture.Frame, key board.Key, inFlight bool) {
	next = t.background
	if len(t.stops) == 0 {
		next.Place(&t.move)
		return next, t.lastKey, false
	}
	next.Paint(t.move.Piece, t.stops[0].at)
	key = t.stops[0].key
	t.stops = t.stops[1:]
	return next, key, true
}
