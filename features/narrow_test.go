package features_test

import (
	"testing"

	"stackwright/features"
	"stackwright/features/formula"
	"stackwright/internal/testenv"
)

func TestAFormulaFitsIn16BitsUnlessItCountsHigherRows(t *testing.T) {
	for text, want := range map[string]bool{
		"sum(per_row(empty) == 1)":                         true,
		"sum((per_row(filled[0:9]) == 9) & empty[9])":      true,
		"sum((per_row(empty) == 1) & empty[9] & !hole[9])": true,
		"sum(per_row(empty) <= 2)":                         true,
		"max(hole)":                                        true,
		"sum(!empty)":                                      true,
		"near_complete_rows + one_gap_rows + cover_gaps":   true,
		"attack * combo + held_t - played_z + spin":        true,
		"sum(clear_rows(filled, per_row(filled) == 9))":    true,
		"sum(clear_rows(empty, full))":                     false,
		"sum(clear_rows(filled, y > 2))":                   false,
		"sum(per_row(empty) == 10)":                        false,
		"sum(per_row(empty[0:3]) == 3)":                    false,
		"sum(empty)":                                       false,
		"sum(below(filled))":                               false,
	} {
		f := testenv.Must(features.Formulas{"f": text}.Features())(t)[0]
		if got := formula.FitsIn16Bits(20, []*formula.Node{f.Formula().Result}); got != want {
			t.Errorf("%s: %v, want %v", text, got, want)
		}
	}
}
