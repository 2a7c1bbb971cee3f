package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Rules are the flags that define a game.
type Rules struct {
	given board.Rules
	own   bool
	flags *pflag.FlagSet
}

// Add adds the flags, with that objective as the default.
func (r *Rules) Add(flags *pflag.FlagSet, objective board.Objective) {
	g := &r.given
	g.Height, r.flags = board.JudgeHeight, flags
	flags.StringVar((*string)(&g.Objective), "objective", string(objective), "judge (fewest pieces to a row), survival (lines) or score (points)")
	Count(flags, &g.Height, "height", board.MinHeight, board.MaxHeight, "rows of the board")
	flags.StringVar((*string)(&g.Randomizer), "randomizer", string(board.Bag), "bag or uniform")
	Count(flags, &g.MaxPieces, "max-pieces", 1, board.PieceLimit, "most pieces in a game (default 10M; 1000 for score)")
	flags.Var(&value{kind: "a,b,c,d", parse: func(text string) error {
		cells := strings.Split(text, ",")
		for i, cell := range cells {
			n, err := strconv.ParseInt(strings.TrimSpace(cell), 10, 64)
			if err != nil || len(cells) != len(g.Points) {
				return errors.New("want four whole numbers, such as 100,300,500,800")
			}
			g.Points[i] = n
		}
		if g.Points == [4]int64{} {
			return errors.New("points must not all be 0")
		}
		return nil
	}}, "points", "points for 1 to 4 rows at once, for score (default 100,300,500,800)")
}

// AddOwn adds the flag that takes the rules from the weight files given to For.
func (r *Rules) AddOwn() {
	r.flags.BoolVar(&r.own, "own-rules", false, "play by the rules in the weight file; flags win")
}

// For returns the rules to play the policies by. It tells the user where a
// default differs from a policy's own rules.
func (r *Rules) For(policies ...*weights.Policy) (board.Rules, error) {
	policies = slices.DeleteFunc(slices.Clone(policies), func(p *weights.Policy) bool { return p.Rules == nil })
	if !r.own {
		rules, err := r.Get()
		for _, p := range policies {
			if own, errOwn := r.over(*p.Rules); err == nil && errOwn == nil && own != rules {
				Note("note: the rules in %s are %v, but the defaults make these %v; --own-rules takes the file's", words.Plain(p.Name), p.Rules, rules)
			}
		}
		return rules, err
	}
	if len(policies) == 0 {
		return board.Rules{}, errors.New("--own-rules needs a weight file that records its rules: give them as flags instead")
	}
	rules, err := r.over(*policies[0].Rules)
	for _, p := range policies[1:] {
		if other, errOther := r.over(*p.Rules); err == nil && errOther == nil && other != rules {
			err = fmt.Errorf("--own-rules cannot choose between the rules in %s (%v) and in %s (%v). For the first: %s",
				words.Plain(policies[0].Name), rules, words.Plain(p.Name), other, RuleFlags(rules))
		}
	}
	return rules, err
}

// over returns a file's rules, but for the flags that the user gave.
func (r *Rules) over(rules board.Rules) (board.Rules, error) {
	g := r.given
	if r.flags.Changed("objective") && g.Objective != rules.Objective { // the cap and the points belong to the objective
		rules.Objective, rules.MaxPieces, rules.Points = g.Objective, 0, [4]int64{}
	}
	if r.flags.Changed("height") {
		rules.Height = g.Height
	}
	if r.flags.Changed("randomizer") {
		rules.Randomizer = g.Randomizer
	}
	rules.MaxPieces, rules.Points = cmp.Or(g.MaxPieces, rules.MaxPieces), cmp.Or(g.Points, rules.Points)
	return complete(rules)
}

// Get returns the rules that the flags give.
func (r *Rules) Get() (board.Rules, error) { return complete(r.given) }

// complete fills in the default points, and checks the rules.
func complete(rules board.Rules) (board.Rules, error) {
	switch given := rules.Points != [4]int64{}; {
	case rules.Objective == board.Score && !given:
		rules.Points = board.DefaultPoints()
	case rules.Objective != board.Score && given:
		return rules, errors.New("--points needs --objective score")
	}
	return rules, rules.Check()
}

// RuleFlags returns the flags that give these rules.
func RuleFlags(r board.Rules) string {
	flags := fmt.Sprintf("--objective %s --height %d --randomizer %s", r.Objective, r.Height, r.Randomizer)
	if r.MaxPieces > 0 {
		flags += fmt.Sprint(" --max-pieces ", r.MaxPieces)
	}
	if p := r.Points; r.Objective == board.Score {
		flags += fmt.Sprintf(" --points %d,%d,%d,%d", p[0], p[1], p[2], p[3])
	}
	return flags
}
