package formula

// Fact is a number about a move that its boards do not show. The operation MoveFact reads one.
type Fact int

// The facts. A set of pieces has a bit for each of IJLOSTZ, as Dealt has.
const (
	Attack        Fact = iota // the rows that the move sends
	Spin                      // 0 for none, 1 for mini and 2 for full
	Combo                     // the moves in a row that have cleared, with this one, but at most MaxCombo
	WasBackToBack             // 1 if the last clear before the move was hard, and else 0
	BackToBack                // the same, after the move
	Played                    // the set of the piece that is played
	Held                      // the set of the piece in hold after the move, which may be empty

	Facts // how many there are
)

// MaxCombo is the longest combo that formulas can tell from a longer one.
const MaxCombo = 20

const allPieces = int64(1)<<len(pieceLetters) - 1

var facts = [Facts]struct {
	name   string
	high   int64 // the least is 0
	ofMove bool  // as against the state that the move leaves
}{
	Attack:        {name: "attack", high: 12, ofMove: true},
	Spin:          {name: "spin", high: 2, ofMove: true},
	Combo:         {name: "combo", high: MaxCombo, ofMove: true},
	WasBackToBack: {name: "was_back_to_back", high: 1, ofMove: true},
	BackToBack:    {name: "back_to_back", high: 1},
	Played:        {name: "played", high: allPieces, ofMove: true},
	Held:          {name: "held", high: allPieces},
}

// String returns the fact's name, which is also that of its field in a baked bot's move.
func (f Fact) String() string { return facts[f].name }

// defineFacts defines the names of the facts. A set has one for each piece, such as held_t.
func (s *Scope) defineFacts() {
	s.facts = map[string]*value{}
	for f := range Facts {
		about := facts[f]
		input := s.node(Node{Op: MoveFact, N: 1, Value: int(f)})
		s.fields[input] = about.name
		if f != Played && f != Held {
			s.facts[about.name] = &value{node: input, high: about.high, unit: 1, ofMove: about.ofMove}
			continue
		}
		for i, letter := range pieceLetters {
			isPiece := s.binary(Equal, input, s.constant(1<<i)) // the set has no second piece
			s.facts[about.name+"_"+string(letter)] = &value{node: isPiece, high: 1, unit: 1, ofMove: about.ofMove}
		}
	}
	// A search adds up combo over its moves. This is the same number as a part of the state, which counts once.
	current := *s.facts["combo"]
	current.ofMove = false
	s.facts["current_combo"] = &current
}
