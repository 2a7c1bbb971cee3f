package bake

import (
	"cmp"

	"stackwright/board"
)

// rules are what a library exports as RULES: those of a weight file, with every default spelt out.
type rules struct {
	Objective, Randomizer string
	Height                int
	MaxPieces             int64
	Points                []int
	Preview               int
	Hold                  bool
	TopOut, Moves         string
}

func rulesOf(r board.Rules) *rules {
	spelt := &rules{
		Objective:  string(r.Objective),
		Randomizer: string(r.Randomizer),
		Height:     r.Height,
		MaxPieces:  r.Cap(),
		Preview:    r.Preview,
		Hold:       r.Hold,
		TopOut:     string(cmp.Or(r.TopOut, board.Fit)),
		Moves:      cmp.Or(string(r.Movement), "drop"),
	}
	for _, points := range r.Points {
		spelt.Points = append(spelt.Points, int(points))
	}
	return spelt
}
