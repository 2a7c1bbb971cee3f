package sim

import (
	"context"
	"encoding/base64"
	"fmt"

	"stackwright/board"
	"stackwright/weights"
	"stackwright/weights/network"
)

// Practice is the method that measures nothing: it plays the turns that a critic learns from.
//
// Each turn looks one piece beyond a few of the shortlisted moves, which makes a sample. Pieces are dealt with a bias
// toward the dangerous ones, so that the games keep running into the trouble that fair ones hardly meet.
//
// This file holds its jobs, practice_turns.go plays them, and practice_games.go keeps the games between two jobs.
const Practice Method = "practice"

func init() { register[PracticeJob, PracticeResult](Practice, practiceMethod{}) }

const (
	// PracticeGames is how many games a PracticeJob plays side by side.
	PracticeGames = 32
	// MaxPracticeTurns is the most turns in one.
	MaxPracticeTurns = 8
)

// PracticeJob is so many turns in each of PracticeGames games.
type PracticeJob struct {
	Turns int64 `json:"turns"`
	// Games are the NextGames of an earlier job. With none, all begin on an empty board.
	Games Packed `json:"games,omitempty"`
}

// Size implements Job.
func (j PracticeJob) Size() int64 { return j.Turns }

// PracticeResult is the outcome of a PracticeJob.
type PracticeResult struct {
	Pieces int64 `json:"pieces"` // every piece simulated
	// Samples holds one for each turn of each game, as package network writes them.
	Samples   Packed `json:"samples"`
	NextGames Packed `json:"next_games"`
}

// Cost implements Result.
func (r PracticeResult) Cost() int64 { return r.Pieces }

// Ratio implements Result. Practice has no figure.
func (PracticeResult) Ratio() (figures, games float64) { return 0, 0 }

// Practise plays the jobs with a player that has a critic. Job i has the seed seed.Derive(i).
func Practise(
	ctx context.Context, s Simulator, rules board.Rules, player *weights.Player, seed board.Seed, jobs []PracticeJob,
) ([]PracticeResult, error) {
	b, err := NewBatch(Practice, rules, player)
	if err != nil {
		return nil, err
	}
	for i, job := range jobs {
		b.Tasks = append(b.Tasks, Task{Seed: seed.Derive(uint64(i)), Job: job})
	}
	results, err := s.Run(ctx, b)
	if err != nil {
		return nil, err
	}
	practised := make([]PracticeResult, len(results))
	for i, result := range results {
		practised[i] = result.(PracticeResult)
	}
	return practised, nil
}

type practiceMethod struct{}

func (practiceMethod) AppliesTo(b *Batch) bool { return b.Critic != nil }

func (practiceMethod) CheckJob(b *Batch, job PracticeJob) error {
	if job.Turns > MaxPracticeTurns {
		return fmt.Errorf("a practice job has %d turns, over the limit of %d", job.Turns, MaxPracticeTurns)
	}
	_, err := unpackGames(job.Games, b.Rules.Height)
	return err
}

func (practiceMethod) ResultBytes() int {
	const packed = PracticeGames * (savedGameBytes + MaxPracticeTurns*network.SampleBytes)
	return figuresBytes + base64.StdEncoding.EncodedLen(packed)
}

func (practiceMethod) CheckResult(b *Batch, job PracticeJob, r PracticeResult) error {
	if r.Pieces < 1 {
		return impossible(PracticeResult{Pieces: r.Pieces}) // the rest is too long to show
	}
	if _, err := unpackGames(r.NextGames, b.Rules.Height); err != nil {
		return err
	}
	samples := make([]network.Sample, PracticeGames*job.Turns)
	return network.ReadSamples(samples, []byte(r.Samples), b.Rules.Height)
}

func (practiceMethod) Play(ctx context.Context, workers *team, tasks []taskOf[PracticeJob]) []PracticeResult {
	results := make([]PracticeResult, len(tasks))
	workers.inChunks(ctx, len(tasks), 1, func(w *worker, i, _ int) {
		results[i] = practise(w, tasks[i])
	})
	return results
}
