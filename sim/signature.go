package sim

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash"
	"slices"

	"stackwright/board"
	"stackwright/features"
	"stackwright/sim/internal/kernel"
	"stackwright/weights"
)

// Every number and every byte in this file is part of the signature, which releases are compared by.

// SignaturePieces is the length of the standard signature.
const SignaturePieces = 100_000

// heights is how many a board can have.
const heights = board.MaxHeight - board.MinHeight + 1

// Signature returns a digest of play by random players. It is the same for every kernel and machine, and changes only
// if play does. It covers about that many straight drops, at every height; in proportion to those, some moves with
// searches, formulas, a critic, each way to move, and garbage; and a small batch of each method that measures.
func (l *Local) Signature(ctx context.Context, pieces int64) (string, error) {
	const fewestTurns, mostTurns = 80, 400
	// A round has one height. It takes more games until they fill a pool, and then more turns.
	perRound := pieces / heights
	games := min(max(perRound/fewestTurns, 1), poolSize)
	turns := min(max(perRound/poolSize, fewestTurns), mostTurns)

	digest := sha256.New()
	for round := int64(0); round*games*turns < pieces && ctx.Err() == nil; round++ {
		l.signMoves(digest, uint64(round), int(games), int(turns))
	}
	if err := l.signScenarios(ctx, digest, pieces); err != nil {
		return "", err
	}
	if err := l.signMethods(ctx, digest); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)[:8]), nil
}

// signMoves adds a byte for each move of a round to the digest.
func (l *Local) signMoves(digest hash.Hash, round uint64, games, turns int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	random := board.Seed(1).Derive(round)
	height := board.MinHeight + int(round%heights)
	players := randomPlayers(&random, signedFeatures(round), height)

	w := l.workers[0]
	w.load(board.Rules{Height: height}, players)
	for i := range games {
		w.games = append(w.games, w.newGame(i%len(players), 0))
	}
	supply := board.NewSupply(board.Uniform, random) // one for all the games
	moves := make([]byte, games)
	for range turns {
		for i := range w.games {
			w.games[i].Piece = supply.Deal()
		}
		w.play()
		for i := range w.games {
			g := &w.games[i]
			moves[i] = placementByte(g)
			if g.Lost() {
				moves[i] = lostMark
				*g = w.newGame(g.Player(), 0)
			}
		}
		digest.Write(moves)
	}
}

// lostMark stands in the digest for the move of a game that is lost.
const lostMark = 0xff

// placementByte returns a game's last move as the digest takes it.
func placementByte(g *kernel.Game) byte { return byte(g.Placement().Turn<<4 | g.Placement().Column) }

// signMethods adds the result of one small job of each method to the digest.
func (l *Local) signMethods(ctx context.Context, digest hash.Hash) error {
	points := board.DefaultPoints()
	batches := []Batch{{
		Method: Games,
		Rules:  board.Rules{Objective: board.Score, Height: 8, Randomizer: board.Uniform, Points: points},
		Tasks:  []Task{{Job: GamesJob{Games: 20}}},
	}, {
		Method: Orders,
		Rules:  board.Rules{Objective: board.Judge, Height: 20, Randomizer: board.Bag, MaxPieces: 8},
		Tasks:  []Task{{Job: OrdersJob{}}},
	}, {
		Method: Splitting,
		Rules:  board.Rules{Objective: board.Survival, Height: 8, Randomizer: board.Bag},
		Tasks:  []Task{{Job: SplittingJob{Steps: 20}}},
	}}
	random := board.Seed(0)
	list := signedFeatures(0)
	for _, b := range batches {
		b.Features = features.Names(list)
		b.Players = []Vectors{{Low: randomVector(&random, list, 2)}}
		results, err := l.Run(ctx, &b)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(digest).Encode([]signedResult{signed(results[0])}); err != nil {
			return err
		}
	}
	return nil
}

// signedResult is a result as the digest takes it, so that the methods' own types are free to change.
type signedResult struct {
	Pieces  int64     `json:"pieces"`
	Games   int64     `json:"games,omitempty"`
	Capped  int64     `json:"capped,omitempty"`
	Lost    int64     `json:"lost,omitempty"`
	Longest int64     `json:"longest,omitempty"`
	Sum     uint64    `json:"sum,omitempty"`
	Squares [2]uint64 `json:"squares,omitzero"`
	Lines   float64   `json:"lines,omitempty"`
	Deaths  float64   `json:"deaths,omitempty"`
	Rarest  float64   `json:"rarest,omitempty"`
}

func signed(result Result) signedResult {
	if r, ok := result.(SplittingResult); ok {
		return signedResult{Pieces: r.Pieces, Lines: r.Lines, Deaths: r.Deaths, Rarest: r.Rarest}
	}
	t := result.(wholeGames).totals()
	return signedResult{
		Pieces:  t.Pieces,
		Games:   t.Games,
		Capped:  t.Capped,
		Lost:    t.Lost,
		Longest: t.Longest,
		Sum:     t.Sum,
		Squares: t.Squares,
	}
}

// signedFeatures returns a round's features: the first so many of the table.
// Most rounds have only a few, which is quick, and takes the kernel through its shorter routines.
func signedFeatures(round uint64) []*features.Feature {
	list := features.All()
	upTo := func(name string) int { return slices.Index(list, features.ByName(name)) + 1 }
	counts := []int{7, 10, 14, 7, 10, upTo("clear_4"), 7, 10, 14, 7, upTo("finish_sz")}
	return list[:counts[round%uint64(len(counts))]]
}

// randomPlayers returns players that range from noisy to calm, and switch vectors from the floor to near the top.
func randomPlayers(random *board.Seed, list []*features.Feature, height int) []*weights.Player {
	players := make([]*weights.Player, 8)
	for i := range players {
		p := &weights.Player{Features: list, SwitchHeight: i * height / len(players)}
		p.Low = randomVector(random, list, uint64(i))
		p.High = randomVector(random, list, uint64(i))
		players[i] = p
	}
	return players
}

// randomVector returns weights that penalise holes, rough rows and height, so that
// games clear rows and last, plus noise. Each step of calm halves the noise.
func randomVector(random *board.Seed, list []*features.Feature, calm uint64) []int16 {
	const penalty = 12_000
	penalised := []string{"landing_height", "row_transitions", "column_transitions", "holes", "well_sums"}
	vector := make([]int16, len(list))
	for i, f := range list {
		vector[i] = int16(random.Next()) >> (1 + calm)
		if slices.Contains(penalised, f.Name) {
			vector[i] -= penalty >> f.Shift
		}
	}
	return vector
}
