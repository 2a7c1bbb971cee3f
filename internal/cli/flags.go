package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/files"
	"stackwright/internal/run"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// Rules are the flags that define a game.
type Rules struct{ given board.Rules }

// Add adds the flags, with that objective as the default.
func (r *Rules) Add(flags *pflag.FlagSet, objective board.Objective) {
	g := &r.given
	g.Height = board.JudgeHeight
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

// Get returns the rules that the flags give.
func (r *Rules) Get() (board.Rules, error) {
	rules := r.given
	switch given := rules.Points != [4]int64{}; {
	case rules.Objective == board.Score && !given:
		rules.Points = board.DefaultPoints()
	case rules.Objective != board.Score && given:
		return rules, errors.New("--points needs --objective score")
	}
	return rules, rules.Check()
}

// DefaultWeights names the shipped policy that commands take unless told otherwise.
const DefaultWeights = "judge"

// Weights is the --weights flag.
type Weights struct{ spec *string }

// Add adds the flag.
func (w *Weights) Add(flags *pflag.FlagSet) {
	flags.Var(&value{kind: "W", parse: func(text string) error {
		w.spec = &text
		return nil
	}}, "weights", "a weight file, a run folder, a name in ./weights/, or a shipped name (default: the shipped judge)")
}

// Find loads the weights, and says nothing.
func (w *Weights) Find(unnamed []*features.Feature) (weights.Found, error) {
	if w.spec == nil {
		p, err := weights.Shipped(DefaultWeights)
		return weights.Found{Policy: p}, err
	}
	return weights.Find(*w.spec, unnamed)
}

// Load loads the weights, and says which they are.
func (w *Weights) Load() (weights.Found, *weights.Player, error) { return Announce(w.Find(nil)) }

// Announce says on stderr which weights were found, and returns them ready to play.
func Announce(found weights.Found, err error) (weights.Found, *weights.Player, error) {
	if err != nil {
		return found, nil, err
	}
	source := "shipped"
	if found.Path != "" {
		source = "from " + words.Plain(found.Path)
	}
	Note("weights: %s (%s)", words.Plain(found.Name), source)
	for _, note := range found.Notes {
		Note("note: %s", words.Plain(note))
	}
	player, err := found.Player()
	return found, player, err
}

// Workers adds the --workers flag; 0 stays if it is not given.
func Workers(flags *pflag.FlagSet, target *int, least int) {
	Count(flags, target, "workers", least, sim.MaxWorkers, "threads that simulate (default: one a core)")
}

// WriteResult writes data to a file, or to stdout for "" or "-". It replaces
// neither the weights that the data came from nor a file of a run.
func WriteResult(cmd *cobra.Command, path string, data []byte, source string) error {
	if path == "" || path == "-" {
		_, err := cmd.OutOrStdout().Write(data)
		return err
	}
	target, err := os.Stat(path)
	if from, errSource := os.Stat(source); err == nil && errSource == nil && os.SameFile(from, target) {
		return fmt.Errorf("%s is the weight file being read: choose another file", path)
	}
	if run.Owns(path) {
		return fmt.Errorf("%s belongs to a run, which is never overwritten: choose another file", path)
	}
	return files.Write(path, data)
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
