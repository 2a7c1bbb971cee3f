package main

import "fmt"

// The general registers of the gather routine.
const (
	armFrame       = 0
	armEntries     = 1
	armGames       = 2
	armMoves       = 3
	armWeights     = 4
	armVectorBytes = 6  // holds the size of a vector of weights
	armEntry       = 8  // the first of four, which hold the entries of four lanes
	armRecord      = 12 // the first of four, which point to those lanes' records
)

const armGatherLanes = 4

// gather writes the routine that turns a record for each lane into an input row for each word:
// the entries' moves, their boards and their weights.
func (f *armBackend) gather(v *variant) string {
	name := v.prefix + "Gather"
	gatherSignature.declare(f.goFile, name)
	f.function(name, gatherSignature, []int{armFrame, armEntries, armGames, armMoves, armWeights})
	f.emit("MOVD $%d, R%d", wordBytes*weightWords(), armVectorBytes)
	for first := 0; first < v.lanes(); first += armGatherLanes {
		g := armGather{armBackend: f, lanes: v.lanes(), first: first}
		g.moves()
		g.boards()
		g.weights()
	}
	f.end()
	return name
}

// armGather writes the part of the gather routine for four lanes, from the first.
type armGather struct {
	*armBackend
	lanes, first int
}

func (g armGather) moves() {
	for i := range armGatherLanes {
		entry, record := armEntry+i, armRecord+i
		g.emit("MOVWU %d(R%d), R%d", wordBytes*(g.first+i), armEntries, entry)
		g.emit("AND $%d, R%d, R%d", moveMask, entry, record)
		g.emit("ADD R%d<<%d, R%d, R%d", record, log2(wordBytes*moveRecordWords), armMoves, record)
	}
	done := fmt.Sprint("moved", g.first)
	g.emit("CBZ R%d, %s", armMoves, done)
	g.transpose(0, moveRow)
	fmt.Fprintf(&g.code, "%s:\n", done)
}

// boards follows moves, which has loaded the entries.
func (g armGather) boards() {
	for i := range armGatherLanes {
		g.emit("LSR $%d, R%d", entryMoveBits, armEntry+i)
		g.emit("ADD R%d<<%d, R%d, R%d", armEntry+i, log2(gameBytes), armGames, armRecord+i)
	}
	for group := range boardGroups {
		g.transpose(group, boardRow)
	}
}

// weights follows boards, whose records are the games.
func (g armGather) weights() {
	for i := range armGatherLanes {
		g.emit("MOVHU %d(R%d), R%d", gameVectorAt, armRecord+i, armEntry+i)
		g.emit("MADD R%d, R%d, R%d, R%d", armVectorBytes, armWeights, armEntry+i, armRecord+i)
	}
	for group := range weightWords() / groupWords {
		skip := fmt.Sprintf("skip%d_%d", g.first, group)
		g.emit("TBZ $%d, %s, %s", group, armNumber, skip)
		g.transpose(group, weightRow)
		fmt.Fprintf(&g.code, "%s:\n", skip)
	}
}

// transpose moves a group of four words of the four records to four rows, counted from firstRow.
func (g armGather) transpose(group, firstRow int) {
	for i := range armGatherLanes {
		g.emit("FMOVQ %d(R%d), F%d", group*groupWords*wordBytes, armRecord+i, i)
	}
	g.emitVector("zip1", 32, noImmediate, 4, 0, 1) // words 0 and 1 of records 0 and 1
	g.emitVector("zip1", 32, noImmediate, 5, 2, 3) // and of records 2 and 3
	g.emitVector("zip2", 32, noImmediate, 6, 0, 1) // words 2 and 3, likewise
	g.emitVector("zip2", 32, noImmediate, 7, 2, 3)
	for word := range groupWords {
		from := 4 + word/2*2 // this register and the next hold the word
		g.emitVector(neonZips[word%2], 64, noImmediate, word, from, from+1)
		row := firstRow + group*groupWords + word
		g.emit("FMOVQ F%d, %d(R%d)", word, wordBytes*(row*g.lanes+g.first), armFrame)
	}
}
