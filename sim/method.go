// Package sim plays policies in parallel, and scores them.
//
// Evaluate gives a score that is fit to report, and chooses how to play for it. Measure plays a given Plan.
// Both send a Batch of jobs to a Simulator. Each Method of playing has a file that defines its job and its result:
// games.go, orders.go, split.go and practice.go.
//
// A result depends on its job alone, never on the kernel, the number of workers or the other jobs.
package sim

import (
	"context"
	"encoding/json"
	"fmt"
)

// Simulator runs batches of jobs. Local is one; a cluster is another.
type Simulator interface {
	// Run returns a result for each task, in order. If the context ends first, it
	// returns the cause, and may return the results as far as they got.
	Run(ctx context.Context, b *Batch) ([]Result, error)
}

// Method names a way to play.
type Method string

// Job is one independent piece of a method's work, such as a GamesJob. It travels as JSON.
type Job interface {
	// Size is the job's length in its method's unit: games, steps or turns.
	Size() int64
}

// Result is the outcome of a job, such as a GamesResult. It travels as JSON.
type Result interface {
	// Cost is the number of pieces that were simulated.
	Cost() int64
	// Ratio is what the job adds to the numerator and to the denominator of the mean figure a game.
	Ratio() (figures, games float64)
}

// PiecesOf returns the pieces that were simulated for the results.
func PiecesOf(results []Result) (pieces int64) {
	for _, r := range results {
		pieces += r.Cost()
	}
	return pieces
}

// method is all that a simulator needs of a Method, whose jobs are a J and whose results are an R.
// A new method is a file that implements it and calls register. If it scores a player, it is a measurer too.
type method[J Job, R Result] interface {
	// AppliesTo reports whether the method can play under the batch's rules, with its players.
	AppliesTo(b *Batch) bool
	// CheckJob returns an error unless the job is safe to play. Its Size is known to be 1 to MaxJobSize.
	CheckJob(b *Batch, job J) error
	// Play returns a result for each task. If the context ends first, they are as far as they got.
	Play(ctx context.Context, workers *team, tasks []taskOf[J]) []R
	// CheckResult returns an error if a result from another machine cannot be that of the job.
	CheckResult(b *Batch, job J, result R) error
	// ResultBytes returns the most that a result takes as JSON.
	ResultBytes() int
}

// figuresBytes is the most that a result of a dozen numbers takes as JSON, with each number at its longest.
const figuresBytes = 360

// anyMethod is a method whose types are hidden, so that all methods fit in one table.
type anyMethod interface {
	check(b *Batch) error
	run(ctx context.Context, workers *team) []Result
	decodeTasks(data []byte) ([]Task, error)
	decodeResults(b *Batch, data []byte) ([]Result, error)
	ResultBytes() int
}

var (
	methods   = map[Method]anyMethod{}
	measurers = map[Method]measurer{}
)

// register makes a method known by its name.
func register[J Job, R Result](name Method, m method[J, R]) {
	methods[name] = adapter[J, R]{m}
	if scorer, ok := m.(measurer); ok {
		measurers[name] = scorer
	}
}

func methodNamed(name Method) (anyMethod, error) {
	m, known := methods[name]
	if !known {
		return nil, fmt.Errorf("there is no method %.40q", string(name))
	}
	return m, nil
}

// adapter makes an anyMethod of a method. It converts between the method's own types and Job and Result.
type adapter[J Job, R Result] struct{ method[J, R] }

func (a adapter[J, R]) check(b *Batch) error {
	if !a.AppliesTo(b) {
		return fmt.Errorf("method %q does not apply to %v", string(b.Method), b.Rules)
	}
	for _, task := range b.Tasks {
		job, ok := task.Job.(J)
		if !ok {
			return fmt.Errorf("a %T is no job of the method %q", task.Job, string(b.Method))
		}
		if job.Size() < 1 || job.Size() > MaxJobSize {
			return fmt.Errorf("a job has size %d, which is out of range", job.Size())
		}
		if err := a.CheckJob(b, job); err != nil {
			return err
		}
	}
	return nil
}

// run plays the team's batch, which has passed check.
func (a adapter[J, R]) run(ctx context.Context, workers *team) []Result {
	tasks := make([]taskOf[J], len(workers.batch.Tasks))
	for i, task := range workers.batch.Tasks {
		tasks[i] = taskOf[J]{Player: task.Player, Seed: task.Seed, Job: task.Job.(J)}
	}
	return asResults(a.Play(ctx, workers, tasks))
}

func (a adapter[J, R]) decodeTasks(data []byte) ([]Task, error) {
	var typed []taskOf[J]
	if err := json.Unmarshal(data, &typed); err != nil {
		return nil, err
	}
	tasks := make([]Task, len(typed))
	for i, task := range typed {
		tasks[i] = Task{Player: task.Player, Seed: task.Seed, Job: task.Job}
	}
	return tasks, nil
}

// decodeResults reads the results of a batch that has passed check.
func (a adapter[J, R]) decodeResults(b *Batch, data []byte) ([]Result, error) {
	var typed []R
	if err := json.Unmarshal(data, &typed); err != nil || len(typed) != len(b.Tasks) {
		return nil, ErrMisfit
	}
	for i, result := range typed {
		if err := a.CheckResult(b, b.Tasks[i].Job.(J), result); err != nil {
			return nil, err
		}
	}
	return asResults(typed), nil
}

func asResults[R Result](typed []R) []Result {
	results := make([]Result, len(typed))
	for i, result := range typed {
		results[i] = result
	}
	return results
}

func impossible(r Result) error { return fmt.Errorf("impossible result %+v", r) }
