package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/internal/words"
)

// Rules are those of board.Rules that a user gave. As there, the usual top-out and way to move are held as "".
type Rules struct {
	Objective  *board.Objective
	Height     int
	Randomizer *board.Randomizer
	MaxPieces  int64
	Points     [4]int64
	Preview    *int
	Hold       *bool
	TopOut     *board.TopOut
	Movement   *board.Movement
	RowFrames  int
	KeyFrames  int
	Garbage    *float64
}

// RulesOf returns Rules that give every one of a game's rules.
func RulesOf(r board.Rules) Rules {
	return Rules{
		Objective:  &r.Objective,
		Height:     r.Height,
		Randomizer: &r.Randomizer,
		MaxPieces:  r.MaxPieces,
		Points:     r.Points,
		Preview:    &r.Preview,
		Hold:       &r.Hold,
		TopOut:     &r.TopOut,
		Movement:   &r.Movement,
		RowFrames:  r.RowFrames,
		KeyFrames:  r.KeyFrames,
		Garbage:    &r.Garbage,
	}
}

// OverDefaults returns the game that has the given rules, and otherwise that objective and the default rules.
func (r Rules) OverDefaults(usual board.Objective) (board.Rules, error) {
	defaults := board.JudgeRules()
	defaults.Objective = usual
	return CompleteRules(r.replace(defaults))
}

// Over returns the game that has the given rules, and otherwise those of a weight file.
func (r Rules) Over(base board.Rules) (board.Rules, error) {
	if r.Objective != nil && *r.Objective != base.Objective {
		// The cap and the points belong to the objective.
		base.MaxPieces = 0
		base.Points = [4]int64{}
		if objective.Of(*r.Objective).Provable && base.Variations() != nil {
			base = board.JudgeRules() // whose game has none of the variations
		}
	}
	if r.Movement != nil && *r.Movement != base.Movement {
		// The frames belong to the way to move.
		base.RowFrames = 0
		base.KeyFrames = 0
	}
	return CompleteRules(r.replace(base))
}

func (r Rules) replace(base board.Rules) board.Rules {
	return board.Rules{
		Objective:  Or(r.Objective, base.Objective),
		Height:     cmp.Or(r.Height, base.Height),
		Randomizer: Or(r.Randomizer, base.Randomizer),
		MaxPieces:  cmp.Or(r.MaxPieces, base.MaxPieces),
		Points:     cmp.Or(r.Points, base.Points),
		Preview:    Or(r.Preview, base.Preview),
		Hold:       Or(r.Hold, base.Hold),
		TopOut:     Or(r.TopOut, base.TopOut),
		Movement:   Or(r.Movement, base.Movement),
		RowFrames:  cmp.Or(r.RowFrames, base.RowFrames),
		KeyFrames:  cmp.Or(r.KeyFrames, base.KeyFrames),
		Garbage:    Or(r.Garbage, base.Garbage),
	}
}

// CompleteRules fills in the default points and frames, and checks the rules.
func CompleteRules(r board.Rules) (board.Rules, error) {
	hasPoints := r.Points != [4]int64{}
	takesPoints := objective.Of(r.Objective).TakesPoints()
	switch {
	case takesPoints && !hasPoints:
		r.Points = board.DefaultPoints()
	case hasPoints && !takesPoints:
		return r, errors.New("--points needs --objective score")
	}
	if r.Movement == board.NESMoves {
		r.RowFrames, r.KeyFrames = r.Frames()
	}
	return r, r.Check()
}

// NoteRules tells the user if a game is valid, but may not be the one that was meant.
func NoteRules(game board.Rules, note func(format string, args ...any)) {
	if objective.Of(game.Objective).EarnsAttack && !game.Movement.HasSpins() {
		note("note: with moves %v, attack comes only from plain clears and combos: spins need --moves srs",
			game.Movement)
	}
}

// RuleFlags returns the flags that give a game's rules, whatever a weight file says.
func RuleFlags(game board.Rules) string {
	rules := RulesOf(game)
	return "--own-rules=false " + rules.Keys(game.Objective).Flags()
}

// Keys returns the rules' keys. The help names usual as the default objective.
// The choices come from board's registries, so a new objective or way to move needs no line here.
func (r *Rules) Keys(usual board.Objective) Keys {
	var objectives []string
	for _, name := range objective.Names() {
		objectives = append(objectives, fmt.Sprintf("%s (%s)", name, objective.Of(name).About))
	}
	keys := Keys{
		{
			Name: "objective", Value: Text[board.Objective](objective.Names()...).Optional(&r.Objective),
			Default: string(usual),
			Help:    words.Or(objectives),
		},
		{
			Name: "height", Value: Count(board.MinHeight, board.MaxHeight).In(&r.Height),
			Default: strconv.Itoa(board.JudgeHeight),
			Help:    "rows of the board",
		},
		{
			Name: "randomizer", Value: Text[board.Randomizer](board.Randomizers()...).Optional(&r.Randomizer),
			Default: string(board.Bag),
			Help:    words.Or(board.Randomizers()),
		},
		{
			Name: "max-pieces", Value: Count[int64](1, board.PieceLimit).In(&r.MaxPieces),
			Help: "most pieces in a game (default 10M; 1000 for score and attack)",
		},
		{
			Name: "points", Value: points().In(&r.Points),
			Help: "points for 1 to 4 rows at once, for score (default 100,300,500,800)",
		},
		{
			Name: "preview", Value: Count(0, board.MaxPreview).Optional(&r.Preview), Default: "0", OmitDefault: true,
			Help: "pieces that the bot sees ahead (default 0)",
		},
		{
			Name: "hold", Value: onOrOff().Optional(&r.Hold), Default: "false", OmitDefault: true,
			Help: "let the bot hold a piece",
		},
		{
			Name: "top-out", Value: option(board.Fit, board.Spawn).Optional(&r.TopOut),
			Default: string(board.Fit), OmitDefault: true,
			Help: "fit (lose when no piece fits) or spawn (also when it cannot appear)",
		},
		{
			Name: "garbage", Value: garbageRate().Optional(&r.Garbage), Default: "0", OmitDefault: true,
			Help: fmt.Sprintf("rows of garbage that rise after a move, on average, up to %v (default 0)",
				board.MaxGarbage),
		},
	}
	return append(keys, r.moveKeys()...)
}

// moveKeys returns those of the keys that say how a piece may move.
func (r *Rules) moveKeys() Keys {
	drop := board.Movement(board.StraightDrop.String())
	moves := option(drop, board.Movements()[1:]...) // the straight drop is first among them
	frames := Count(1, board.MaxFrames)
	return Keys{
		{
			Name: "moves", Value: moves.Optional(&r.Movement), Default: string(drop), OmitDefault: true,
			Help: "how a piece may move: " + words.Or(moves.Choices),
		},
		{
			Name: "row-frames", Value: frames.In(&r.RowFrames),
			Help: fmt.Sprintf("frames that a piece takes to fall a row, for moves nes (default %d)",
				board.DefaultRowFrames),
		},
		{
			Name: "key-frames", Value: frames.In(&r.KeyFrames),
			Help: fmt.Sprintf("frames from one key to the next, for moves nes (default %d)", board.DefaultKeyFrames),
		},
	}
}

// OwnRulesKey returns the key that says whether the rules in a weight file hold.
func OwnRulesKey(field **bool) Key {
	return Key{
		Name: "own-rules", Value: onOrOff().Optional(field), Default: "true",
		Help: "take the rules in the weight file, where no flag gives them; =false takes the defaults",
	}
}

// garbageRate is the rows of garbage after an average move.
func garbageRate() Syntax[float64] {
	parse := func(text string) (float64, error) {
		rate, err := parseAmount(text)
		if err != nil || rate < 0 || rate > board.MaxGarbage {
			return 0, fmt.Errorf("want 0 to %v rows a move, with a point as the decimal mark, such as 0.3",
				board.MaxGarbage)
		}
		return math.Abs(rate), nil // so that -0 is the default too
	}
	return Syntax[float64]{Kind: "R", parse: parse, format: asItIs[float64]}
}

// points are what 1 to 4 rows earn.
func points() Syntax[[4]int64] {
	return Syntax[[4]int64]{
		Kind:   "a,b,c,d",
		parse:  parsePoints,
		format: func(points [4]int64) any { return anyList(points[:]) },
	}
}

func parsePoints(text string) ([4]int64, error) {
	var points [4]int64
	cells := strings.Split(text, ",")
	for i, cell := range cells {
		n, err := strconv.ParseInt(strings.TrimSpace(cell), 10, 64)
		if err != nil || len(cells) != len(points) {
			return points, errors.New("want four whole numbers, such as 100,300,500,800")
		}
		points[i] = n
	}
	if points == [4]int64{} {
		return points, errors.New("points must not all be 0")
	}
	return points, nil
}
