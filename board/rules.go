package board

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"stackwright/board/objective"
	"stackwright/internal/words"
)

// Objective says what a game is played for.
type Objective string

// The objectives.
const (
	Judge    Objective = "judge"    // fewest pieces to the first row
	Survival Objective = "survival" // most lines a game
	Score    Objective = "score"    // most points in a fixed number of pieces
	Attack   Objective = "attack"   // most attack in a fixed number of pieces; see Streak.After
)

// Limits of the rules.
const (
	PieceLimit = 1_000_000_000_000
	PointLimit = 1_000_000
)

// Rules define a game and what counts in it.
type Rules struct {
	Objective  Objective  `json:"objective"`
	Height     int        `json:"height"`
	Randomizer Randomizer `json:"randomizer"`
	// MaxPieces ends a game; 0 stands for the objective's default. See Cap.
	MaxPieces int64 `json:"max_pieces,omitempty"`
	// Points are earned for clearing 1 to 4 rows at once, under Score.
	Points [4]int64 `json:"points,omitzero"`
	// Preview is how many pieces the player sees ahead, up to MaxPreview.
	Preview int `json:"preview,omitempty"`
	// Hold lets the player play a held piece in place of the dealt one, and hold that.
	Hold bool `json:"hold,omitempty"`
	// TopOut says when a game is lost; the default is Fit.
	TopOut TopOut `json:"top_out,omitempty"`
	// Movement is the way to move; the default is StraightDrop.
	Movement Movement `json:"moves,omitempty"`
	// RowFrames and KeyFrames are the frames that a piece takes to fall a row, and the player to press a key.
	// Only NESMoves have them, and 0 stands for the default. See Frames.
	RowFrames int `json:"row_frames,omitempty"`
	KeyFrames int `json:"key_frames,omitempty"`
	// Garbage is how many rows rise from the floor after a move, on average, up to MaxGarbage. See Supply.Garbage.
	Garbage float64 `json:"garbage,omitempty"`
}

// DefaultPoints returns the usual points for 1 to 4 rows.
func DefaultPoints() [4]int64 { return [4]int64{100, 300, 500, 800} }

// JudgeRules returns the rules of the judge's game.
func JudgeRules() Rules { return Rules{Objective: Judge, Height: JudgeHeight, Randomizer: Bag} }

// goal returns all that is known of the rules' objective.
func (r Rules) goal() *objective.Objective { return objective.Of(r.Objective) }

// Cap returns the most pieces that a game lasts: MaxPieces, or by default
// 1,000 under Score and Attack, and 10 million otherwise.
func (r Rules) Cap() int64 {
	if r.MaxPieces > 0 {
		return r.MaxPieces
	}
	return r.goal().DefaultCap
}

// Counter returns what tallies the turns of a game under the rules, and says when it is over.
func (r Rules) Counter() objective.Counter { return r.goal().Counter(r.Cap(), r.Points) }

// FigureBounds returns the least and the most that the objective's figure can be in one game.
func (r Rules) FigureBounds() (least, most float64) {
	const cellsInPiece = 4
	pieces := float64(r.Cap())
	switch {
	case r.Endless():
		return 0, math.Inf(1)
	case r.goal().Provable:
		// Until a row is complete, each lacks a cell. One more piece then wins, or fits nowhere.
		longest := float64((Width-1)*r.Height/cellsInPiece + 1)
		return 1, min(pieces, longest)
	case r.goal().IsRace():
		return 1, pieces
	}
	// At best every cell ends in a cleared row, and a row of garbage needs only one.
	rows := pieces * cellsInPiece / Width
	if r.Garbage > 0 {
		rows = pieces * cellsInPiece
	}
	if r.goal().EarnsAttack {
		// No clear earns more for each row than one of a single row that empties the board.
		return 0, min(rows*perfectClearAttack, pieces*MaxAttack)
	}
	// At best every clear is of the size that earns the most for each row.
	for i, earned := range r.goal().WorthWith(r.Points) {
		rowsAtOnce := float64(i + 1)
		most = max(most, rows*float64(earned)/rowsAtOnce)
	}
	return 0, most
}

// Endless reports whether games go on until they are lost, so that splitting can estimate their lines.
func (r Rules) Endless() bool { return r.goal().Endless && r.MaxPieces == 0 }

// Provable reports whether every game that the rules allow can be played, as in the judge's game.
func (r Rules) Provable() bool { return r.goal().Provable && r.Randomizer == Bag }

// Searches reports whether a move needs a search: there is a preview, or hold.
func (r Rules) Searches() bool { return r.Preview > 0 || r.Hold }

// IsVersus reports whether the rules are those of versus play: the objective is Attack, or there is garbage.
// A search then merges. It keeps only the best of the sequences that lead to the same board, held piece and Streak.
func (r Rules) IsVersus() bool { return r.goal().EarnsAttack || r.Garbage > 0 }

// Unit names the objective's figure.
func (r Rules) Unit() string { return r.goal().Unit }

// Check returns an error that names the first rule out of range.
func (r Rules) Check() error {
	if err := words.OneOf("objective", string(r.Objective), objective.Names()); err != nil {
		return err
	}
	if r.MaxPieces < 0 || r.MaxPieces > PieceLimit {
		return fmt.Errorf("max-pieces must be 1 to %d, not %d", int64(PieceLimit), r.MaxPieces)
	}
	if err := r.checkPoints(); err != nil {
		return err
	}
	if err := CheckHeight(r.Height); err != nil {
		return err
	}
	if r.Preview < 0 || r.Preview > MaxPreview {
		return fmt.Errorf("preview must be 0 to %d, not %d", MaxPreview, r.Preview)
	}
	if err := r.TopOut.check(); err != nil {
		return err
	}
	if err := r.Movement.Check(); err != nil {
		return err
	}
	if err := r.checkFrames(); err != nil {
		return err
	}
	if err := r.checkGarbage(); err != nil {
		return err
	}
	if variations := r.Variations(); variations != nil && r.goal().Provable {
		return fmt.Errorf("the %s objective's game has no %s: choose another objective, such as survival",
			r.Objective, words.Or(variations))
	}
	return r.Randomizer.Check()
}

func (r Rules) checkPoints() error {
	for _, points := range r.Points {
		if points < 0 || points > PointLimit {
			return fmt.Errorf("points must be 0 to %d, not %d", PointLimit, points)
		}
	}
	if r.goal().TakesPoints() && r.Points == [4]int64{} {
		return errors.New("points must not all be 0")
	}
	return nil
}

// Variations names the rules that depart from the plain game.
func (r Rules) Variations() (names []string) {
	if r.Randomizer == NES || r.Randomizer == SZ {
		names = append(names, "randomizer "+string(r.Randomizer))
	}
	return append(names, r.turnVariations()...)
}

// turnVariations names those of the Variations that change how a turn is played.
func (r Rules) turnVariations() (names []string) {
	if r.Preview > 0 {
		names = append(names, fmt.Sprint("preview ", r.Preview))
	}
	if r.Hold {
		names = append(names, "hold")
	}
	if r.TopOut == Spawn {
		names = append(names, "top-out spawn")
	}
	if r.Movement != StraightDrop {
		names = append(names, "moves "+string(r.Movement))
	}
	if r.Garbage > 0 {
		names = append(names, fmt.Sprint("garbage ", r.Garbage))
	}
	return names
}

// String describes the rules in a few words.
func (r Rules) String() string {
	parts := []string{string(r.Objective), fmt.Sprintf("%dx%d", Width, r.Height), string(r.Randomizer)}
	if r.goal().FixedLength || r.MaxPieces > 0 {
		parts = append(parts, fmt.Sprintf("%d pieces", r.Cap()))
	}
	if r.goal().TakesPoints() {
		p := r.Points
		parts = append(parts, fmt.Sprintf("points %d,%d,%d,%d", p[0], p[1], p[2], p[3]))
	}
	parts = append(parts, r.turnVariations()...)
	if r.Movement == NESMoves {
		row, key := r.Frames()
		parts = append(parts, fmt.Sprint("row-frames ", row), fmt.Sprint("key-frames ", key))
	}
	return strings.Join(parts, ", ")
}
