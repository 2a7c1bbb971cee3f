package shipped

import (
	"testing"

	"stackwright/board"
	"stackwright/internal/testenv"
	"stackwright/sim"
)

func survival(height int, randomizer board.Randomizer, preview int) board.Rules {
	return board.Rules{Objective: board.Survival, Height: height, Randomizer: randomizer, Preview: preview}
}

func score(height int, randomizer board.Randomizer, preview int, hold bool) board.Rules {
	return board.Rules{
		Objective: board.Score, Height: height, Randomizer: randomizer,
		Points: board.DefaultPoints(), Preview: preview, Hold: hold,
	}
}

func withSpawn(rules board.Rules) board.Rules {
	rules.TopOut = board.Spawn
	return rules
}

func nes(rowFrames, preview int) board.Rules {
	rules := score(20, board.NES, preview, false)
	rules.Movement = board.NESMoves
	rules.RowFrames = rowFrames
	rules.Points = [4]int64{40, 100, 300, 1200}
	rules.MaxPieces = 500
	return rules
}

func TestTheFavouriteSuitsTheRules(t *testing.T) {
	for _, c := range []struct {
		rules    board.Rules
		want     string
		recorded bool
	}{
		{board.JudgeRules(), "judge", true},
		{score(20, board.Bag, 0, false), "contest", true},
		{score(20, board.Bag, 1, true), "modern", true},
		{score(20, board.Bag, 1, false), "contest", false},
		{score(20, board.NES, 0, false), "contest-uniform", false},
		{score(20, board.Uniform, 1, true), "contest-uniform", false}, // where modern loses nearly every game
		{withSpawn(score(20, board.Uniform, 0, false)), "contest-uniform", true},
		{withSpawn(score(20, board.Bag, 0, false)), "contest-uniform", false},
		{nes(2, 1), "nes19", true},
		{nes(3, 1), "nes19", false},
		{nes(2, 0), "nes19", false},
		{survival(10, board.Uniform, 0), "critic10", true},
		{survival(20, board.Bag, 0), "critic-bag", true},
		{survival(10, board.SZ, 0), "critic10", false},
		{survival(7, board.Bag, 0), "survivor10", false},
		{survival(20, board.Uniform, 1), "survivor20", false}, // though lee-original has just these rules
	} {
		favourite := testenv.Must(Shortlist(c.rules))(t)[0]
		if favourite.Name != c.want || (favourite.Recorded(c.rules) != nil) != c.recorded {
			t.Errorf("%v: %s, with the score %v", c.rules, favourite.Name, favourite.Recorded(c.rules))
		}
	}
}

func TestARaceDropsAFavouriteThatDiesUnderTheRules(t *testing.T) {
	local := testenv.Must(sim.NewLocal(1, ""))(t)
	race := Race{Rules: score(9, board.Bag, 0, false), Seed: 1, Pieces: 24_000}
	winner, pieces, err := race.Winner(t.Context(), local, testenv.Must(Shortlist(race.Rules))(t))
	if err != nil || !winner.file.Rules.Endless() || pieces > race.Pieces || pieces != local.Pieces() {
		t.Errorf("%s won, after %d pieces: %v", winner.Name, pieces, err)
	}
}
