package search

import (
	"cmp"
	"context"
	"slices"
)

// Race is how a generation's candidates are compared. All play one round.
// Then the leaders, whose order decides the most, play another.
type Race[S Sample] struct {
	// Leaders is how many play the second round. With 0 there is none.
	Leaders int
	// Merge returns a leader's sample of both rounds. A race of one round needs none.
	Merge func(first, second S) S
}

// UsualLeaders returns how many of a population are worth a second round.
func UsualLeaders(population int) int { return population * 2 / 5 }

// Round is one round of a race.
type Round struct {
	Generation int
	Number     int     // from 0
	Effort     float64 // for each candidate
}

// Entry is a candidate in a race.
type Entry[C any, S Sample] struct {
	Index     int // in the generation's Genes
	Candidate C
	Sample    S // of all the rounds that it has played
}

// race fills in FirstRound and Ranking, and returns the merits for the optimiser, in the order of Genes.
func (g *Generation[C, S]) race(ctx context.Context, p Problem[C, S], race Race[S]) ([]float64, error) {
	entries := make([]Entry[C, S], len(g.Genes))
	for i, genes := range g.Genes {
		entries[i] = Entry[C, S]{Index: i, Candidate: p.Candidate(genes)}
	}
	samples, err := g.playRound(ctx, p, 0, entries)
	if err != nil {
		return nil, err
	}
	for i, sample := range samples {
		entries[i].Sample = sample
	}
	sortBestFirst(entries)
	g.FirstRound = slices.Clone(entries)

	if race.Leaders > 0 {
		samples, err = g.playRound(ctx, p, 1, entries[:race.Leaders])
		if err != nil {
			return nil, err
		}
		for i, sample := range samples {
			entries[i].Sample = race.Merge(entries[i].Sample, sample)
		}
		sortBestFirst(entries)
	}
	g.Ranking = entries

	merits := make([]float64, len(entries))
	for _, entry := range entries {
		merits[entry.Index] = entry.Sample.Merit()
	}
	return merits, nil
}

// playRound has the entries play a round, and returns their samples of it.
func (g *Generation[C, S]) playRound(
	ctx context.Context, p Problem[C, S], number int, entries []Entry[C, S],
) ([]S, error) {
	candidates := make([]C, len(entries))
	for i, entry := range entries {
		candidates[i] = entry.Candidate
	}
	return p.Sample(ctx, candidates, Round{Generation: g.Number, Number: number, Effort: g.Effort})
}

func sortBestFirst[C any, S Sample](entries []Entry[C, S]) {
	slices.SortStableFunc(entries, func(a, b Entry[C, S]) int {
		return cmp.Compare(b.Sample.Merit(), a.Sample.Merit())
	})
}
