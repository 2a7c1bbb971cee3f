package kernel

// ratePlaced rates moves whose pieces are already placed, and gives each candidate its rating.
// A piece may lie wherever it fits, however it came there, and there may be any number of them.
func (k *Kernel) ratePlaced(games []Game, moves []Candidate) {
	for class, e := range k.engines {
		next := 0
		for next < len(moves) {
			next = k.listForEngine(uint32(class), games, moves, next, longEnough)
			_, ratings := k.rateList(e, games, raterMode{placed: true})
			for i, place := range k.places {
				moves[place] = moves[place].rated(ratings[i])
			}
			k.listed = 0
		}
	}
}

// listForEngine lists those of the moves that belong to an engine, with their rows, from the index next until the
// list has the most that it may. It returns the index to go on from.
func (k *Kernel) listForEngine(class uint32, games []Game, moves []Candidate, next, most int) int {
	rows := k.outRow(outPlacedRow)
	k.places = k.places[:0]
	for ; next < len(moves) && k.listed < most; next++ {
		move := moves[next]
		if engineOf(&games[move.Game()]) == class {
			k.entries[k.listed] = move.entry()
			rows[k.listed] = move.row()
			k.listed++
			k.places = append(k.places, next)
		}
	}
	return next
}
