package bake

import (
	"cmp"
	"fmt"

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
	RowFrames, KeyFrames  int    // 0 unless the moves are nes
	Garbage               string // as a literal
	Merges                bool   // which is not exported, but follows from the others
}

// HasKeys reports whether a move is made by keys, which a library then returns.
func (r *rules) HasKeys() bool { return r.IsNES() || r.IsSRS() }

// IsNES reports whether the moves are nes.
func (r *rules) IsNES() bool { return r.Moves == string(board.NESMoves) }

// IsSRS reports whether the moves are srs or srs-20g.
func (r *rules) IsSRS() bool { return r.Moves == string(board.SRS) || r.Is20G() }

// Is20G reports whether the moves are srs-20g.
func (r *rules) Is20G() bool { return r.Moves == string(board.SRS20G) }

// checkMoves returns an error unless the language has templates for the rules' way to move.
func checkMoves(lang Language, r board.Rules) error {
	_, isScript := scriptSyntaxes[lang]
	spelt := rulesOf(r)
	if r.Movement == board.StraightDrop || spelt.IsSRS() || (isScript && spelt.IsNES()) {
		return nil
	}
	advice := "bake it with --moves drop, and give it the placements that your game can reach"
	if spelt.IsNES() {
		advice += "; or bake it in Python or JavaScript"
	}
	return fmt.Errorf("a %s library cannot play the moves %.40q: %s", lang, string(r.Movement), advice)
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
		Moves:      r.Movement.String(),
		Garbage:    floatLiteral(r.Garbage),
		Merges:     r.IsVersus(),
	}
	if spelt.IsNES() {
		spelt.RowFrames, spelt.KeyFrames = r.Frames()
	}
	for _, points := range r.Points {
		spelt.Points = append(spelt.Points, int(points))
	}
	return spelt
}
