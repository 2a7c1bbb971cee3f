package sim_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/features"
	"stackwright/internal/oracle"
	"stackwright/internal/testenv"
	"stackwright/sim"
	"stackwright/weights"
)

// playByTheRules plays a whole game with nothing but the rules and the plain search.
func playByTheRules(rules board.Rules, p *weights.Player, seed board.Seed) (end board.State, lines int) {
	state := rules.Deal(rules.NewState(seed))
	for !state.Over() {
		move := p.Search(rules, state)[0]
		lines += move.Lines
		state = rules.Deal(rules.Play(state, move).State)
	}
	return state, lines
}

// checkGames fails unless each of a few games of the simulator ends as it does by the rules. It returns their ends.
func checkGames(t *testing.T, rules board.Rules, p *weights.Player) (ends []board.State) {
	t.Helper()
	const games, seed = 6, board.Seed(5)
	group := testenv.Must(sim.NewGroup(t.Context(), sim.Evaluation{Rules: rules, Seed: seed, Games: games}, 2, p))(t)
	if err := group.ListGames(games); err != nil {
		t.Fatal(err)
	}
	testenv.Must(group.Evaluate(t.Context()))(t)
	for _, got := range group.Games() {
		end, _ := playByTheRules(rules, p, seed.Derive(uint64(got.Job), uint64(got.Number)))
		want := sim.GameEnd{
			Job:    got.Job,
			Number: got.Number,
			Figure: rules.Figure(end),
			Pieces: end.Tally.Pieces,
			Won:    end.Ending == objective.Won,
			Lost:   end.Ending == objective.Lost,
		}
		if got != want {
			t.Errorf("%v: %+v, want %+v", rules, got, want)
		}
		ends = append(ends, end)
	}
	if len(ends) != games {
		t.Errorf("%v: %d games are listed, want %d", rules, len(ends), games)
	}
	return ends
}

// busyRules use every rule that a turn has.
func busyRules() board.Rules {
	return board.Rules{
		Objective:  board.Score,
		Height:     5,
		Randomizer: board.NES,
		MaxPieces:  150,
		Points:     board.DefaultPoints(),
		Preview:    2,
		Hold:       true,
		TopOut:     board.Spawn,
	}
}

func TestTheKernelPlaysByTheRules(t *testing.T) {
	checkGames(t, board.JudgeRules(), shipped(t, "bcts"))
	checkGames(t, survival(7, board.Bag), shipped(t, "lee"))

	withCritic := shipped(t, "dt10")
	withCritic.Critic = oracle.RandomCritic(rand.New(rand.NewPCG(1, 2)), 8)
	checkGames(t, survival(8, board.Uniform), withCritic)

	ends := checkGames(t, busyRules(), withBeam(shipped(t, "lee-original"), 2))
	if !slices.ContainsFunc(ends, func(end board.State) bool { return end.Blocked }) {
		t.Error("no piece was ever blocked")
	}
}

func appendDrops(landings []board.Landing, _ board.Rules, b *board.Board, piece board.Piece) []board.Landing {
	var m board.Move
	for _, at := range piece.Placements() {
		if b.Drop(piece, at, &m) {
			landings = append(landings, board.Landing{Placement: at, Row: m.Row})
		}
	}
	return landings
}

// Two ways to move from outside package board. The first is the straight drop under another name.
var (
	renamedDrop = board.RegisterMovement("renamed", appendDrops)
	unturned    = board.RegisterMovement("unturned", appendUnturned)
)

func appendUnturned(landings []board.Landing, r board.Rules, b *board.Board, p board.Piece) []board.Landing {
	drops := slices.DeleteFunc(appendDrops(nil, r, b, p), func(at board.Landing) bool { return at.Turn != 0 })
	return append(landings, drops...)
}

func TestAnotherWayToMoveIsPlayedByTheRules(t *testing.T) {
	for _, rules := range []board.Rules{survival(8, board.Bag), busyRules()} {
		rules.Movement = unturned
		checkGames(t, rules, withBeam(shipped(t, "dt10"), 2))
	}
}

func TestSplittingIsTheSameWhenDropsAreListed(t *testing.T) {
	rules := survival(6, board.Bag)
	plan := sim.Plan{Method: sim.Splitting, Seed: 1, Parts: 2, Size: 20, Levels: sim.ByHoles}
	want := measure(t, newLocal(t), rules, plan, shipped(t, "lee"))
	rules.Movement = renamedDrop
	got := measure(t, newLocal(t), rules, plan, shipped(t, "lee"))
	if got.Mean != want.Mean || got.Pieces != want.Pieces || want.Floor {
		t.Errorf("%v from %d pieces, want %v from %d", got.Mean, got.Pieces, want.Mean, want.Pieces)
	}
}

func TestACriticIsRefusedUnderAnotherWayToMove(t *testing.T) {
	rules := survival(8, board.Uniform)
	rules.Movement = unturned
	p := shipped(t, "dt10")
	p.Critic = oracle.RandomCritic(rand.New(rand.NewPCG(1, 2)), rules.Height)
	_, err := sim.Practise(t.Context(), newLocal(t), rules, p, 1, []sim.PracticeJob{{Turns: 1}})
	if err == nil || !strings.Contains(err.Error(), "critic") || !strings.Contains(err.Error(), string(unturned)) {
		t.Error(err)
	}
}

func TestVersusGamesArePlayedByTheRules(t *testing.T) {
	policy := testenv.Must(weights.Shipped("dt10"))(t)
	policy.Formulas = features.Formulas{"my_attack": "attack + spin + combo", "my_state": "back_to_back + held_t"}
	policy.Weights["my_attack"] = 8
	policy.Weights["my_state"] = 3
	player := withBeam(testenv.Must(policy.Player())(t), 3)

	rules := busyRules()
	rules.Height = 10
	rules.MaxPieces = 60
	rules.Movement = board.SRS
	rules.Garbage = 0.5
	checkGames(t, rules, player)

	rules.Objective = board.Attack
	rules.Points = [4]int64{}
	ends := checkGames(t, rules, player)
	if !slices.ContainsFunc(ends, func(end board.State) bool { return end.Tally.Earned > 5 }) {
		t.Error("no game earned much attack")
	}
	plain := board.Rules{Objective: board.Attack, Height: 8, Randomizer: board.Uniform, MaxPieces: 200}
	checkGames(t, plain, shipped(t, "dt10"))
}
