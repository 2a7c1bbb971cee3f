package features_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
)

func TestTheFactsOfAMoveMatchTheOracle(t *testing.T) {
	isOfMove := map[string]bool{
		"attack": true, "spin": true, "combo": true, "was_back_to_back": true, "back_to_back": false,
	}
	for _, letter := range strings.Split("ijlostz", "") {
		isOfMove["played_"+letter] = true
		isOfMove["held_"+letter] = false
	}
	byName := map[string]*features.Feature{}
	for name := range isOfMove {
		byName[name] = testenv.Must(features.Formulas{name: name}.Features())(t)[0]
	}
	r := rand.New(rand.NewPCG(1, 2))
	greatest := map[string]int{}
	for range 1000 {
		m, model := oracle.RandomMove(r)
		want := model.Features()
		for name, f := range byName {
			got := f.Raw(&m)
			if float64(got) != want[name] {
				t.Fatalf("%s is %d, want %v, for %+v", name, got, want[name], m)
			}
			greatest[name] = max(greatest[name], got)
		}
	}
	greatest["attack"] = max(greatest["attack"], board.MaxAttack) // which no random board gives
	for name, want := range isOfMove {
		if f := byName[name]; f.OfMove() != want || f.Bound != greatest[name] {
			t.Errorf("%s: of the move %v, at most %d; want %v and %d", name, f.OfMove(), f.Bound, want, greatest[name])
		}
	}
}

func TestAFormulaMayTakeAFactsName(t *testing.T) {
	m := board.Move{After: board.Board{Height: 8}, Attack: 7, Streak: board.Streak{Combo: 9}}
	for text, want := range map[string]int{
		"z = attack":                       7,
		"attack = 2\nz = attack":           2,
		"z = combo\ncombo = min(combo, 4)": 4,
		"clear_rows = 3\nz = clear_rows":   3,
		"z = clear_rows\nclear_rows = sum(clear_rows(empty, y < 3))": 50,
	} {
		list := testenv.Must(testenv.Must(features.ParseFormulas(text))(t).Features())(t)
		if got := list[len(list)-1].Raw(&m); got != want {
			t.Errorf("%q gives %d, want %d", text, got, want)
		}
	}
}

func TestRandomFormulasMatchTheOracleInVersusPlay(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	withClearRows := 0
	for range testenv.Size(1500, 30_000) {
		text := oracle.RandomFormula(r)
		list, err := features.Formulas{"f": text}.Features()
		if err != nil { // it might overflow
			continue
		}
		if strings.Contains(text, "clear_rows") {
			withClearRows++
		}
		f := list[0]
		m, model := oracle.RandomMove(r)
		raw := f.Raw(&m)
		if want := model.Formula(text, true); f.Value(&m) != want || raw < f.Formula().Low || raw > f.Formula().High {
			t.Fatalf("%s is %v, want %v within its range, for %+v", text, f.Value(&m), want, m)
		}
	}
	if withClearRows < 50 {
		t.Errorf("only %d formulas had clear_rows", withClearRows)
	}
}
