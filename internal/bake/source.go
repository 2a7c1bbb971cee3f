package bake

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stackwright/board"
	"stackwright/features"
	"stackwright/features/formula"
	"stackwright/weights"
	"stackwright/weights/network"
)

// source is what the templates are given. A bot that carries a table of moves has only Name, Proof and Moves.
type source struct {
	Name  string // the policy's, quoted for a comment
	Game  string // that a library is meant for, in words
	Rules *rules // the same, for a program; a Go bot has the judge's

	Proof        string // what was proved of a bot for the judge
	Orientations []int
	Moves        [][]int // from tableOfMoves

	Beam, MaxBeam              int
	LongestPreview, MaxPreview int // for this beam, and for any
	MaxFrames                  int
	MaxCombo, FeatureCombo     int  // that a caller may give, and that a feature can see
	ReadsFacts                 bool // a feature needs more of a move than its boards; see formula.Fact
	TwoVectors                 bool
	MeasureBefore              bool
	SwitchHeight               int
	Shapes                     []shape
	Features                   []weightedFunction
	Critic                     *critic // nil if the policy has none

	Program program // computes all the Features in Python and JavaScript, where none has a function of its own
	Module  bool    // the JavaScript is an ES module
}

// maxCombo is the longest combo that a library takes. No search from there overflows an integer.
const maxCombo = 1_000_000

// shape is a piece: for each of its different turns, the mask of each of its columns.
type shape struct {
	Letter string
	Turns  [][]int
}

// function is a feature as the lines of a function, which a template names feature_ and then its Name.
type function struct {
	Name     string
	Tables   []string // declarations of the constants that it needs
	Comments []string
	Body     []string
}

// weightedFunction is a feature of the player, with its weight on a low stack and on a high one.
type weightedFunction struct {
	function
	Low, High             int16  // as they play
	LowWeight, HighWeight string // as the policy has them, which a library rounds by the next three numbers
	Divisor, Shift        int
	Bound                 int // the most that the feature can be, summed over a sequence
	OfMove, ReadsBag      bool
}

// CriticHeight returns the height of the board that the critic is for, or 0 if there is no critic.
func (s *source) CriticHeight() int {
	if s.Critic == nil {
		return 0
	}
	return s.Critic.Height
}

// Attacks reports whether a library follows the streak through its search, and says what each move earns.
func (s *source) Attacks() bool { return s.Rules.IsSRS() || s.Rules.Merges || s.ReadsFacts }

// Calls reports whether a Python or JavaScript file needs a helper.
func (s *source) Calls(helper string) bool {
	return s.Program.calls(helper) || (s.Critic != nil && s.Critic.Program.calls(helper))
}

// sourceOf returns what a file needs to choose moves as the policy's player does.
// It carries the listed features, which must include the player's.
func sourceOf(lang Language, p *weights.Policy, player *weights.Player, list []*features.Feature) (*source, error) {
	functions, err := weightedFunctions(lang, p, player, list)
	if err != nil {
		return nil, err
	}
	s := &source{
		Name:           commentSafe(p.Name),
		MaxBeam:        int(weights.MaxBeam),
		MaxPreview:     board.MaxPreview,
		MaxFrames:      board.MaxFrames,
		MaxCombo:       maxCombo,
		FeatureCombo:   formula.MaxCombo,
		ReadsFacts:     uses(formula.MoveFact, list...),
		TwoVectors:     p.High != nil,
		Beam:           p.Beam.Width(),
		LongestPreview: longestPreview(p.Beam),
		MeasureBefore:  p.Timing == weights.Before,
		SwitchHeight:   cmp.Or(player.SwitchHeight, board.MaxHeight+1), // with one vector, no stack is that tall
		Shapes:         shapes(),
		Features:       functions,
	}
	if syntax, isScript := scriptSyntaxes[lang]; isScript {
		s.Program = programOf(syntax, list)
	}
	if p.Critic != nil {
		// A critic plays with no preview, so the sequences that the beam keeps are the moves that it picks among.
		s.Beam = network.Shortlist
		s.Critic = criticOf(lang, p.Critic.Network(), list)
	}
	return s, nil
}

// commentSafe quotes a name as one line of ASCII that ends no comment and, for Python, declares no encoding.
func commentSafe(name string) string {
	quoted := strconv.QuoteToASCII(fmt.Sprintf("%.200s", name))
	return strings.NewReplacer("*/", `*\x2f`, "coding", `cod\x69ng`).Replace(quoted)
}

// longestPreview returns the most pieces ahead that a beam can search, in a game with hold.
func longestPreview(beam weights.Beam) int {
	preview := board.MaxPreview
	for beam.Check(preview, true) != nil {
		preview--
	}
	return preview
}

func shapes() []shape {
	var list []shape
	for piece := range board.Piece(board.Pieces) {
		var turns [][]int
		for _, placement := range piece.Placements() {
			if placement.Column != 0 { // each turn has one placement at the left wall
				continue
			}
			turned := piece.Shape(placement.Turn)
			var columns []int
			for _, mask := range turned.Cols[:turned.Width] {
				columns = append(columns, int(mask))
			}
			turns = append(turns, columns)
		}
		list = append(list, shape{Letter: piece.String(), Turns: turns})
	}
	return list
}

// weightedFunctions returns the listed features with their weights, if they are within the limits.
func weightedFunctions(
	lang Language, p *weights.Policy, player *weights.Player, list []*features.Feature,
) ([]weightedFunction, error) {
	if err := CheckTables(list); err != nil {
		return nil, err
	}
	var functions []weightedFunction
	size := 0
	for _, f := range list {
		code := functionOf(lang, f)
		size += code.size()
		if size > maxFeatureSource {
			return nil, fmt.Errorf("the formulas pass a baked file's limit of 1 MB at %s. "+
				"A helper is written out in each feature that uses it, so use fewer or shorter ones", f.Name)
		}
		weighted := weightsOf(f, p, player)
		weighted.function = code
		functions = append(functions, weighted)
	}
	return functions, nil
}

// weightsOf returns all of a weightedFunction but its code.
func weightsOf(f *features.Feature, p *weights.Policy, player *weights.Player) weightedFunction {
	vectors := p.Vectors()
	w := weightedFunction{
		LowWeight:  floatLiteral(vectors[0][f.Name]),
		HighWeight: floatLiteral(vectors[len(vectors)-1][f.Name]),
		Divisor:    max(f.Divisor, 1),
		Shift:      f.Shift,
		Bound:      f.Bound,
		OfMove:     f.OfMove(),
		ReadsBag:   uses(formula.Dealt, f),
	}
	if f.OfMove() {
		w.Bound *= 1 + board.MaxPreview
	}
	// The player leaves out a feature that weighs nothing.
	if i := slices.IndexFunc(player.Features, hasName(f.Name)); i >= 0 {
		w.Low = player.VectorFor(0)[i]
		w.High = player.VectorFor(board.MaxHeight)[i]
	}
	return w
}

func hasName(name string) func(*features.Feature) bool {
	return func(f *features.Feature) bool { return f.Name == name }
}

// uses reports whether any of the features needs that operation or input.
func uses(op formula.Op, list ...*features.Feature) bool {
	var results []*formula.Node
	for _, f := range list {
		results = append(results, f.Formula().Result)
	}
	return slices.ContainsFunc(formula.Steps(results...), func(n *formula.Node) bool { return n.Op == op })
}

// floatLiteral writes a number exactly, so that each of the languages takes it for a float.
func floatLiteral(number float64) string {
	text := strconv.FormatFloat(number, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// functionOf writes a feature out, under its definition. Its name is a plain word.
// In a language whose features are all in one program, that name is all that it has.
func functionOf(lang Language, f *features.Feature) function {
	code := function{Name: f.Name}
	if syntax, hasFunctions := syntaxes[lang]; hasFunctions {
		code.Comments = commentsOf(f)
		code.Tables, code.Body = f.Formula().Print(syntax)
	}
	return code
}

// commentsOf returns a feature's definition. That is safe in a comment, since a formula
// that compiles is one line of ASCII with no backslash.
func commentsOf(f *features.Feature) (comments []string) {
	compiled := f.Formula()
	if f.Definition != compiled.Text { // a user's formula is its own definition
		comments = append(comments, f.Definition)
	}
	comments = append(comments, compiled.Definitions()...)
	if f.Unit() > 1 {
		comments = append(comments, fmt.Sprintf("This gives %d times that, as a whole number.", f.Unit()))
	}
	return comments
}

// size returns about how many bytes the function takes in a file.
func (f function) size() int {
	size := 0
	for _, lines := range [][]string{f.Tables, f.Comments, f.Body} {
		for _, line := range lines {
			size += len(line) + len("    \n")
		}
	}
	return size
}
