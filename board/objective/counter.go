package objective

import "math"

// Tally is what a game has come to so far.
type Tally struct {
	Pieces int64 // turns taken, with a last one in which the game was lost
	Earned int64 // lines, points or attack
}

// Ending is how a game ended.
type Ending int

// The endings.
const (
	Won    Ending = iota + 1 // a race reached its target
	Lost                     // there was no legal move
	Capped                   // it reached the cap on pieces
)

// Counter keeps the tallies of games under one set of rules.
type Counter struct {
	worth  [16]int64 // by a move's Yield; the spare places let a mask stand in for a bounds check
	target int64     // out of reach, unless the game is a race
	limit  int64     // the cap on pieces
	race   bool
	attack bool // a move earns its attack
}

// Counter returns the counter for games with that cap on pieces, and those points.
func (o *Objective) Counter(limit int64, points [4]int64) Counter {
	c := Counter{target: math.MaxInt64, limit: limit, race: o.IsRace(), attack: o.EarnsAttack}
	if c.race {
		c.target = o.Target
	}
	if c.attack {
		for attack := range c.worth {
			c.worth[attack] = int64(attack)
		}
		return c
	}
	worth := o.WorthWith(points)
	copy(c.worth[1:], worth[:])
	return c
}

// Yield returns what counts of a move: its attack, if that is what the objective earns, or else the rows it cleared.
func (c *Counter) Yield(rows, attack uint8) uint8 {
	if c.attack {
		return attack
	}
	return rows
}

// Count enters a turn in the tally, by its move's Yield, and reports whether the game is over.
//
// The simulator calls it for every piece, so it has to stay small enough for the compiler to inline.
func (c *Counter) Count(tally *Tally, yield uint8, lost bool) (over bool) {
	tally.Pieces++
	tally.Earned += c.worth[yield&15]
	return lost || tally.Pieces >= c.limit || tally.Earned >= c.target
}

// Close returns the figure of a game that is over, and how it ended.
func (c *Counter) Close(tally Tally, lost bool) (figure int64, ending Ending) {
	figure = tally.Earned
	if c.race {
		figure = tally.Pieces
	}
	switch {
	case tally.Earned >= c.target:
		return figure, Won
	case lost:
		return figure, Lost
	}
	return figure, Capped
}

// Missed reports whether a game with that ending is a race that was not won.
func (c *Counter) Missed(ending Ending) bool { return c.race && ending != Won }
