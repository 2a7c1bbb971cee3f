package network

import (
	"math/bits"
	"slices"
	"sync"

	"stackwright/board"
)

// Much of the time that judging a board takes goes to finding its patterns' rows, and to adding them up.
// The simulator gets exactly the same sums from fewer look-ups, by joining tables in two ways:
//
//   - Two patterns that look at much the same part of the board share a table, which holds the sums of their rows.
//   - A part of the board is also a part of its mirror image. So a table has pairs of rows, one for each image.

// Images counts the board and its mirror image.
const Images = 2

// Joined is a network with its tables joined. It begins with the network's rows up to the bag's, and then has the
// pairs. Pair n is the rows from Images * n on.
type Joined []Row

// JoinedPatterns is how many pairs a board picks: the bag's, those of JoinedTables, and then the others.
const JoinedPatterns = Patterns - digitPatterns + joinedTableCount

// FirstBagPair is the pair of a bag that has dealt nothing.
const FirstBagPair = (FirstBagRow + Images - 1) / Images

// FirstCellsPair follows JoinedTables. From there on, the pairs are in the order of the network's rows.
var FirstCellsPair = JoinedTables[joinedTableCount-1].First + JoinedTables[joinedTableCount-1].size()

// JoinedTable stands for the tables of two patterns.
type JoinedTable struct {
	Table
	patterns []int // as indexes into digitTables
}

// joinedTableCount is the length of JoinedTables.
const joinedTableCount = 13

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
	first := FirstBagPair + 1<<Pieces
	for _, patterns := range append(groups, leftWall, rightWall) {
		table := JoinedTable{Table: Table{Digits: digitsOf(patterns), First: first}, patterns: patterns}
		tables = append(tables, table)
		first += table.size()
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

// source is the rows of the network that a pair sums for each image. Where it has only one, the other is noRow.
type source [Images][2]uint16

// noRow is a row that no pattern picks.
const noRow = 0

// sources has the source of each pair of the tallest network, from FirstBagPair on.
var sources = sync.OnceValue(func() []source {
	list := make([]source, FirstBagPair)
	addSingle := func(row, mirrorRow int) { list = append(list, source{{uint16(row)}, {uint16(mirrorRow)}}) }

	for dealt := range uint8(1 << Pieces) {
		rows := BagRows(dealt)
		addSingle(int(rows[0]), int(rows[1]))
	}
	for _, t := range JoinedTables {
		for form := range t.size() {
			list = append(list, t.sourceOf(form))
		}
	}
	for first := firstCellsRow; first < firstColumnRow; first += cellsTable {
		for cells := range cellsTable {
			reversed := bits.Reverse16(uint16(cells)) >> (16 - board.Width)
			addSingle(first+cells, first+int(reversed))
		}
	}
	for first := firstColumnRow; first < RowCount(board.MaxHeight); first += board.Width {
		for x := range board.Width {
			addSingle(first+x, first+board.Width-1-x)
		}
	}
	return list
})

func (t JoinedTable) sourceOf(form int) (s source) {
	values := t.valuesOf(form)
	mirrored := values.mirrored()
	for part, p := range t.patterns {
		own, mirror := digitTables[p], digitTables[mirrorPattern(p)]
		s[0][part] = uint16(own.First + own.formOf(&values))
		s[1][part] = uint16(mirror.First + mirror.formOf(&mirrored))
	}
	return s
}

// Joined returns the network as the simulator runs it. That is worked out once, so the network must not change after.
func (n *Network) Joined() Joined {
	n.joinOnce.Do(func() { n.joined = n.join() })
	return n.joined
}

func (n *Network) join() Joined {
	pairs := FirstCellsPair + len(n.Rows) - firstCellsRow
	joined := Joined(newRows(Images * pairs))
	copy(joined, n.Rows[:FirstBagRow])
	from := sources()
	for pair := FirstBagPair; pair < pairs; pair++ {
		for image, rows := range from[pair] {
			sum := &joined[Images*pair+image]
			*sum = n.Rows[rows[0]]
			if rows[1] != noRow {
				sum.add(&n.Rows[rows[1]])
			}
		}
	}
	return joined
}

// JoinedInputs are a board as a Joined sees it.
type JoinedInputs struct {
	Features [Features]int16
	Pairs    [JoinedPatterns]uint16
}

// Risk judges a board as the network does.
func (j Joined) Risk(in *JoinedInputs) (risk Risk) {
	featureSums := layers(j).weighFeatures(&in.Features)
	for image := range Images {
		sums := featureSums
		for _, pair := range in.Pairs {
			sums.add(&j[Images*int(pair)+image])
		}
		risk += layers(j).output(&sums)
	}
	return risk
}

// Split returns the inputs as the network itself takes them.
func (in *JoinedInputs) Split() Inputs {
	split := Inputs{Features: in.Features}
	from, patterns := sources(), patternOfRow()
	for _, pair := range in.Pairs {
		for image, rows := range from[pair] {
			for _, row := range rows {
				if row != noRow {
					split.Rows[image][patterns[row]] = row
				}
			}
		}
	}
	return split
}
