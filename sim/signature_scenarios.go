package sim

import (
	"context"
	"encoding/binary"
	"hash"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// Every number and every byte in this file is part of the signature, which releases are compared by.

// scenario is a way to play that takes the kernel along a path of its own, beyond plain drops by built-in features.
type scenario struct {
	rules    board.Rules // without a height, which each round draws
	features string
	formulas features.Formulas
	beam     weights.Beam
	timing   weights.Timing
	critic   bool
	// A round is so many games, for so many turns. Dear moves get fewer, so that no scenario takes long.
	games, turns int
}

func scenarios() []scenario {
	// The sieve takes a piece's games only if they fill a fair share of its lanes. This many do, in the widest kernel.
	const many = 160
	narrow := features.Formulas{ // whose numbers fit in 16 bits
		"my_burial":  "sum(hole * sum_above(filled))",
		"my_steps":   "sum(pow(diff(heights)[0:8], 2)) + max(heights) - min(heights)",
		"my_shafts":  "sum((empty & !left(empty) & !right(empty)) * run_below(empty))",
		"my_ready":   "min(sum((per_row(empty) == 1) & empty[9] & !hole[9]), 4)",
		"my_support": "sum(landed & below(previous))",
	}
	wide := features.Formulas{
		"my_air":  "sum(empty) - sum(clear_rows(filled, per_row(hole) > 0))",
		"my_root": "pow(sum(heights), 0.5)",
	}
	facts := features.Formulas{
		"my_attack": "attack + combo",
		"my_spin":   "played_t * spin + back_to_back - was_back_to_back",
		"my_held":   "held_i * min(max(heights), 4) + held_t",
	}
	bag := board.Rules{Randomizer: board.Bag}
	versus := board.Rules{
		Objective: board.Attack, Randomizer: board.Bag, Movement: board.SRS, Preview: 3, Hold: true, Garbage: 0.5,
	}
	return []scenario{
		// Searches.
		{rules: board.Rules{Hold: true}, features: "dt", games: many, turns: 6},
		{rules: board.Rules{Preview: 1}, features: "dellacherie", games: many, turns: 8},
		{rules: board.Rules{Preview: 1}, features: "rich,contest", beam: 3, games: many, turns: 3},
		{rules: board.Rules{Preview: 2, Hold: true}, features: "dt", beam: 6, games: 40, turns: 4},
		{rules: board.Rules{Preview: 5}, features: "dt", beam: 12, games: 8, turns: 5},
		{
			rules: board.Rules{Preview: 1, TopOut: board.Spawn}, features: "dellacherie,spawn",
			beam: weights.BeamAll, timing: weights.Before, games: 40, turns: 5,
		},
		// Formulas.
		{features: "dt", formulas: narrow, games: many, turns: 4},
		{features: "dellacherie", formulas: wide, timing: weights.Before, games: 40, turns: 4},
		{rules: bag, features: "dellacherie,first-row,bag", games: 40, turns: 4},
		{rules: board.Rules{Preview: 1}, features: "dt", formulas: narrow, beam: 2, games: many, turns: 1},
		// The critic.
		{rules: bag, features: "dt", critic: true, games: many, turns: 3},
		// The ways to move.
		{rules: board.Rules{Randomizer: board.NES, Movement: board.NESMoves}, features: "dt", games: many, turns: 6},
		{rules: board.Rules{Movement: board.SRS}, features: "dt,contest", games: many, turns: 6},
		{rules: board.Rules{Movement: board.SRS20G, Hold: true}, features: "dt", games: many, turns: 3},
		{rules: board.Rules{Movement: board.NESMoves, Preview: 1}, features: "dt", beam: 4, games: 40, turns: 5},
		// Attack and garbage, under which a search merges equal positions.
		{rules: board.Rules{Preview: 2, Hold: true, Garbage: 1}, features: "dt", beam: 4, games: 20, turns: 5},
		{rules: versus, features: "dt", formulas: facts, beam: 4, games: 6, turns: 10},
	}
}

// signScenarios adds the turns of every scenario to the digest: a round for each SignaturePieces, or a part of one.
func (l *Local) signScenarios(ctx context.Context, digest hash.Hash, pieces int64) error {
	for i, s := range scenarios() {
		left := ceilDiv(int64(s.turns)*pieces, SignaturePieces)
		for round := uint64(0); left > 0 && ctx.Err() == nil; round++ {
			turns := min(left, int64(s.turns))
			random := board.Seed(2).Derive(uint64(i), round)
			if err := l.signRound(digest, s, random, int(turns)); err != nil {
				return err
			}
			left -= turns
		}
	}
	return nil
}

// signRound plays a scenario for that many turns, and adds every game after every turn to the digest.
func (l *Local) signRound(digest hash.Hash, s scenario, random board.Seed, turns int) error {
	const lowest = 12 // so that most rounds have stacks for both widths of lane
	rules := s.rules
	rules.Height = lowest + int(random.Next()%(board.MaxHeight-lowest+1))
	players, err := s.players(&random, rules.Height)
	if err != nil {
		return err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.workers[0]
	w.load(rules, players)
	for i := range s.games {
		w.games = append(w.games, w.midGame(i%len(players), &random))
	}
	var record []byte
	for range turns {
		w.advance()
		for i := range w.games {
			g := &w.games[i]
			record = appendTurn(record[:0], g, rules)
			digest.Write(record)
			if g.Lost() {
				*g = w.midGame(g.Player(), &random)
			}
		}
	}
	return nil
}

// players returns random players that play as the scenario says.
func (s scenario) players(random *board.Seed, height int) ([]*weights.Player, error) {
	builtIn, err := features.Parse(s.features)
	if err != nil {
		return nil, err
	}
	own, err := s.formulas.Features()
	if err != nil {
		return nil, err
	}
	var critic *weights.Critic
	if s.critic {
		critic = weights.NewCritic(kernel.RandomNetwork(height))
	}
	players := randomPlayers(random, append(builtIn, own...), height)
	for _, p := range players {
		p.Beam = s.beam
		p.Timing = s.timing
		p.Critic = critic
	}
	return players, nil
}

// midGame returns a game whose board has a random number of rows of garbage, and a few loose cells on top. So even
// its first moves can clear rows, reach under an overhang, or find no room.
func (w *worker) midGame(player int, random *board.Seed) kernel.Game {
	const looseRows = 3
	b := board.Board{Height: w.rules.Height}
	for x := range b.Cols {
		half := random.Next()
		quarter := half & random.Next() // of the bits are set
		b.Cols[x] = uint32(quarter % (1 << looseRows))
	}
	b.Cols[random.Next()%board.Width] = 0 // so that no row is full

	holes := make([]int, random.Next()%uint64(b.Height-looseRows))
	board.DrawHoles(board.Seed(random.Next()), holes)
	b.Raise(holes)

	g := w.newGame(player, board.Seed(random.Next()))
	g.SetBoard(&b)
	return g
}

// appendTurn appends what a turn has left of a game.
func appendTurn(record []byte, g *kernel.Game, rules board.Rules) []byte {
	if g.Lost() {
		return append(record, lostMark)
	}
	record = append(record, placementByte(g), byte(g.Piece), g.Lines)
	if rules.Objective == board.Attack {
		record = append(record, g.Attack)
	}
	for _, column := range g.Cols {
		record = binary.LittleEndian.AppendUint32(record, column)
	}
	return record
}
