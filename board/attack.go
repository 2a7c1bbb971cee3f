package board

// Streak is what a player's earlier moves add to the attack of the next. The zero value is that of a new game.
type Streak struct {
	Combo      int  // how many moves in a row have cleared rows
	BackToBack bool // the last clear was hard: it was a spin, or of four rows
}

const (
	// MaxAttack is the most that a move can earn: a full spin of three rows, back-to-back, in a long combo.
	MaxAttack = 12
	// perfectClearAttack is what a clear earns, in place of all else, if it empties the board.
	perfectClearAttack = 10
)

// clearAttack is what a clear earns by itself, by its spin and its rows. Only a T is spun, so no spin has four.
var clearAttack = [...][5]int{
	NoSpin:   {0, 0, 1, 2, 4},
	MiniSpin: {0, 0, 1, 2},
	FullSpin: {0, 2, 4, 6},
}

// comboAttack is what a clear earns for the combo before it. The last entry holds for all longer ones.
var comboAttack = [...]int{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5}

// After returns the attack of a move, which is the rows of garbage that it would send to an opponent, and the
// streak that follows it. The move clears 0 to 4 lines, and emptied says that it leaves no cell on the board.
func (s Streak) After(lines int, spin Spin, emptied bool) (attack int, next Streak) {
	if lines == 0 {
		return 0, Streak{BackToBack: s.BackToBack}
	}
	isHard := spin != NoSpin || lines == 4
	next = Streak{Combo: s.Combo + 1, BackToBack: isHard}
	if emptied {
		return perfectClearAttack, next
	}
	attack = clearAttack[spin][lines] + comboAttack[min(uint(s.Combo), uint(len(comboAttack)-1))]
	if isHard && s.BackToBack {
		attack++
	}
	return attack, next
}
