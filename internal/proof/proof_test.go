package proof

import (
	"io"
	"math/big"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/internal/convert"
	"stackwright/internal/judge"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

func shipped(t *testing.T, name string) *weights.Player {
	return testenv.Must(testenv.Must(weights.Shipped(name))(t).Player())(t)
}

func prove(t *testing.T, p *weights.Player, limit int) *Proof {
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	return testenv.Must(Prove(t.Context(), local, p, board.JudgeHeight, limit))(t)
}

// expected walks the tree of a game by the plain rules and the plain search, and merges nothing.
func expected(p *weights.Player, state board.State) (mean *big.Rat, worst int) {
	rules := board.JudgeRules()
	if state.Over() {
		return big.NewRat(state.Tally.Pieces, 1), int(state.Tally.Pieces)
	}
	sum := new(big.Rat)
	branches := int64(0)
	for piece, odds := range state.Supply.Odds() {
		if odds == 0 {
			continue
		}
		next := rules.Give(state, board.Piece(piece))
		if !next.Over() {
			next = rules.Play(next, p.Search(rules, next)[0]).State
		}
		pieces, longest := expected(p, next)
		sum.Add(sum, pieces)
		worst = max(worst, longest)
		branches++
	}
	return sum.Quo(sum, big.NewRat(branches, 1)), worst
}

func TestProofIsExact(t *testing.T) {
	// The first needs two bags now and then.
	for _, name := range []string{"testdata/two-bags.json", "judge"}[:testenv.Size(1, 2)] {
		found := testenv.Must(convert.Find(name, convert.Options{}))(t)
		p := testenv.Must(found.Player())(t)
		mean, worst := expected(p, board.JudgeRules().NewState(0))
		proof := prove(t, p, DefaultLimit)
		if !proof.AlwaysWins || proof.Mean().Cmp(mean) != 0 || proof.Worst() != worst {
			t.Errorf("%s is %v; want %v and %d", name, proof, mean, worst)
		}
	}
}

func TestShippedJudgeMeetsItsTarget(t *testing.T) {
	proof := prove(t, shipped(t, "judge"), DefaultLimit)
	recorded := testenv.Must(weights.Shipped("judge"))(t).Score
	mean, _ := proof.Mean().Float64()
	if !proof.AlwaysWins || proof.Worst() > 7 || mean > 4.38 || mean != recorded.Mean {
		t.Error(proof)
	}
}

func TestProofFindsALoss(t *testing.T) {
	policy := weights.Policy{Weights: weights.Vector{"holes": 1, "lines": -9}}
	reckless := testenv.Must(policy.Player())(t)
	proof := prove(t, reckless, 20_000)
	if _, err := judge.ParseSequence(proof.Losing); proof.AlwaysWins || err != nil {
		t.Fatalf("%v: %v", proof, err)
	}
	pieces := strings.Join(strings.Split(proof.Losing, ""), " ")
	err := judge.Serve(strings.NewReader(pieces), io.Discard, reckless, judge.Orientations{})
	if err == nil || !strings.Contains(err.Error(), "fits nowhere") {
		t.Errorf("%v; replayed: %v", proof, err)
	}
}

func TestProofGivesUpAtItsLimit(t *testing.T) {
	proof := prove(t, shipped(t, "bcts"), 100)
	if proof.AlwaysWins || proof.Losing != "" || !strings.Contains(proof.String(), "not proved") {
		t.Error(proof)
	}
}
