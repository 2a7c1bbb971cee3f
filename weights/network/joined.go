package network

import (
	"slices"
	"sync"

	"stackwright/board"
)

// Most of the time that judging a board takes goes to fetching its patterns' rows. But some patterns look at much the
// same part of the board. Those can share a joined table, whose every row is the sum of a row of each of theirs.
// The simulator goes by such tables, and so fetches fewer rows for exactly the same sums.

// Digit is a small number that describes a place on the board.
type Digit struct {
	Kind   DigitKind
	Column int
}

// DigitKind is what a Digit describes: see outline.
type DigitKind int

// The kinds of digit.
const (
	Step DigitKind = iota // up to the column, from the one on its left
	Cover
	Dig
)

// Forms returns how many values the digit can take.
func (d Digit) Forms() int {
	return [...]int{Step: stepForms, Cover: coverForms, Dig: digForms}[d.Kind]
}

// atWall reports whether the digit is the step to or from a wall, which is always 0.
func (d Digit) atWall() bool { return d.Kind == Step && (d.Column == 0 || d.Column == board.Width) }

// Table has a row for each number that its digits make, the highest first.
type Table struct {
	Digits   []Digit
	FirstRow int
}

func (t Table) size() int {
	size := 1
	for _, d := range t.Digits {
		size *= d.Forms()
	}
	return size
}

// JoinedTable stands for the tables of some patterns.
type JoinedTable struct {
	Table
	patterns []int // as indexes into digitTables
}

// The indexes of digitTables at which each kind of pattern begins, and their number.
const (
	firstSlope    = 0
	firstCover    = firstSlope + board.Width - 3
	firstDig      = firstCover + board.Width
	digitPatterns = firstDig + board.Width - 1
)

// digitTables are those of the patterns that are made of digits, as appendPatterns goes through them.
var digitTables = func() (tables []Table) {
	firstRow := FirstPatternRow
	add := func(digits ...Digit) {
		table := Table{Digits: digits, FirstRow: firstRow}
		tables = append(tables, table)
		firstRow += table.size()
	}
	for x := 1; x < board.Width-2; x++ {
		add(Digit{Step, x}, Digit{Step, x + 1}, Digit{Step, x + 2})
	}
	for x := range board.Width {
		add(Digit{Cover, x}, Digit{Step, x}, Digit{Step, x + 1})
	}
	for x := range board.Width - 1 {
		add(Digit{Dig, x}, Digit{Dig, x + 1})
	}
	return tables
}()

// joinedTableCount is the length of JoinedTables.
const joinedTableCount = 13

// JoinedPatterns is how many rows of a Joined a board picks: the bag's, those of JoinedTables, and then the others.
const JoinedPatterns = Patterns - digitPatterns + joinedTableCount

// JoinedTables take the place of digitTables. Larger ones would miss the cache so often as to gain nothing.
var JoinedTables = func() [joinedTableCount]JoinedTable {
	var groups [][]int
	for i := range firstCover { // three steps, and the cover of the column between the first two
		groups = append(groups, []int{firstCover + 1 + i, firstSlope + i})
	}
	for i := firstDig + 1; i < digitPatterns; i += 2 { // how three columns stand to the top hole
		groups = append(groups, []int{i, i + 1})
	}
	leftWall := []int{firstCover, firstDig}
	rightWall := []int{firstDig - 2, firstDig - 1}

	var tables []JoinedTable
	firstRow := FirstPatternRow
	for _, patterns := range append(groups, leftWall, rightWall) {
		table := JoinedTable{Table: Table{Digits: digitsOf(patterns), FirstRow: firstRow}, patterns: patterns}
		tables = append(tables, table)
		firstRow += table.size()
	}
	return [joinedTableCount]JoinedTable(tables)
}()

// digitsOf returns the digits that vary in some patterns, each once.
func digitsOf(patterns []int) (digits []Digit) {
	for _, p := range patterns {
		for _, d := range digitTables[p].Digits {
			if !d.atWall() && !slices.Contains(digits, d) {
				digits = append(digits, d)
			}
		}
	}
	return digits
}

// FirstUnjoinedRow is the row of a Joined that follows JoinedTables. From there on it has the network's other tables.
var FirstUnjoinedRow = JoinedTables[joinedTableCount-1].FirstRow + JoinedTables[joinedTableCount-1].size()

// partRows holds, for each row of JoinedTables, the two rows of the network that it sums.
var partRows = sync.OnceValue(func() [][2]uint16 {
	rows := make([][2]uint16, FirstUnjoinedRow)
	for _, t := range JoinedTables {
		for form := range t.size() {
			for part, p := range t.patterns {
				rows[t.FirstRow+form][part] = uint16(digitTables[p].rowWithin(t.Table, form))
			}
		}
	}
	return rows
})

// rowWithin returns the table's row for a form of a larger table, which has all of its digits that vary.
func (t Table) rowWithin(larger Table, form int) int {
	var values [Dig + 1][board.Width + 1]int
	for _, d := range slices.Backward(larger.Digits) {
		values[d.Kind][d.Column] = form % d.Forms()
		form /= d.Forms()
	}
	ownForm := 0
	for _, d := range t.Digits {
		ownForm = ownForm*d.Forms() + values[d.Kind][d.Column]
	}
	return t.FirstRow + ownForm
}

// Joined are the rows of a network, with JoinedTables in the place of those that they stand for.
type Joined []Row

// Joined returns the network as the simulator runs it. That is worked out once, so the network must not change after.
func (n *Network) Joined() Joined {
	n.joinOnce.Do(func() { n.joined = n.join() })
	return n.joined
}

func (n *Network) join() Joined {
	joined := Joined(newRows(FirstUnjoinedRow + len(n.Rows) - firstCellsRow))
	copy(joined, n.Rows[:FirstPatternRow])
	copy(joined[FirstUnjoinedRow:], n.Rows[firstCellsRow:])
	parts := partRows()
	for r := FirstPatternRow; r < FirstUnjoinedRow; r++ {
		sum := &joined[r]
		first, second := &n.Rows[parts[r][0]], &n.Rows[parts[r][1]]
		for u := range Units {
			sum[u] = first[u] + second[u]
		}
	}
	return joined
}

// JoinedInputs are Inputs, whose rows are those of a Joined.
type JoinedInputs struct {
	Features [Features]int16
	Rows     [2][JoinedPatterns]uint16
}

// Risk judges a board as the network does.
func (j Joined) Risk(in *JoinedInputs) Risk {
	return layers(j).risk(&in.Features, in.Rows[0][:], in.Rows[1][:])
}

// Split returns the inputs as the network itself takes them.
func (in *JoinedInputs) Split() Inputs {
	split := Inputs{Features: in.Features}
	parts := partRows()
	for image := range in.Rows {
		from, to := in.Rows[image][1:], split.Rows[image][1:]
		split.Rows[image][0] = in.Rows[image][0] // the bag's
		for i := range JoinedTables {
			for part, p := range JoinedTables[i].patterns {
				to[p] = parts[from[i]][part]
			}
		}
		for i, row := range from[joinedTableCount:] {
			to[digitPatterns+i] = row - uint16(FirstUnjoinedRow-firstCellsRow)
		}
	}
	return split
}
