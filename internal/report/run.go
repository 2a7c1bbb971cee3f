// Package report draws tuning runs, and sweeps of them, as self-contained HTML pages.
package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stackwright/internal/run"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/weights"
)

// Run is what the page shows of a run.
type Run struct {
	Name     string
	Live     bool // it is being tuned, so its page should reload itself
	About    train.About
	Progress train.Progress
	Best     *weights.Policy
	Test     *weights.Score // nil until the run is finished
	Beside   train.Comparisons
	Stopped  string // why; "" until then
	Command  string // that repeats it
	Settings string // the file that the command reads

	history history
}

// View returns what the page shows of a run.
func View(r *run.Run) (Run, error) {
	view := viewWithoutHistory(r)
	err := r.EachRecord(view.history.add)
	return view, err
}

func viewWithoutHistory(r *run.Run) Run {
	about := r.Trainer.About()
	settings, _ := r.SettingsText() // saving it has already worked
	view := Run{
		Name:     FolderNames([]string{r.Dir()})[0],
		About:    about,
		Progress: r.Trainer.Progress(),
		Best:     r.Best(),
		Test:     r.Final,
		Beside:   r.Beside,
		Command:  run.RepeatCommand(about, r.Path(run.SettingsFile)),
		Settings: string(settings),
	}
	if r.Stopped != "" {
		view.Stopped = r.Stopped.Explain()
	}
	return view
}

// FolderNames names each folder by as much of the end of its path as tells them all apart.
func FolderNames(dirs []string) []string {
	var paths [][]string // each in its parts
	deepest := 0
	for _, dir := range dirs {
		absolute, _ := filepath.Abs(dir) // which is "" if the working folder is gone
		parts := strings.Split(filepath.ToSlash(cmp.Or(absolute, dir)), "/")
		paths = append(paths, parts)
		deepest = max(deepest, len(parts))
	}
	names := make([]string, len(dirs))
	for depth := 1; depth <= deepest; depth++ {
		for i, parts := range paths {
			end := parts[max(len(parts)-depth, 0):]
			names[i] = words.Plain(strings.Join(end, "/"))
		}
		if countDistinct(names) == countDistinct(dirs) {
			break
		}
	}
	return names
}

func countDistinct(texts []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(texts))))
}

func (r Run) game() train.Game { return r.About.Game }

// haveMixedGames reports whether some of the runs play different games, so that their scores do not compare.
func haveMixedGames(runs []Run) bool {
	return slices.ContainsFunc(runs, func(r Run) bool { return r.game().Name != runs[0].game().Name })
}

// hasColumn reports whether the history has any figure in a column.
func (r Run) hasColumn(column train.Column) bool {
	return slices.ContainsFunc(r.history.stretches, func(s stretch) bool { return s.figures[column].count > 0 })
}

func (r Run) hasEstimates() bool { return r.history.hasEstimates }

// trainedOnShortBoards reports whether the first candidates played on fewer rows than the real board has.
func (r Run) trainedOnShortBoards() bool {
	stretches := r.history.stretches
	return len(stretches) > 0 && stretches[0].last.Height != r.game().Height
}

// onShortBoard reports whether the champion was last validated on fewer rows than the real board has.
func (r Run) onShortBoard() bool { return r.Progress.ValidatedOn < r.game().Height }

// score returns the champion's score, and the seeds that it is from.
func (r Run) score() (score *weights.Score, seeds string) {
	if r.Test != nil {
		return r.Test, "test"
	}
	validated := weights.Score{
		Mean:     r.game().Figure(r.Progress.Fitness),
		Stderr:   r.Progress.Stderr,
		Estimate: r.Progress.Estimate,
	}
	return &validated, "validation"
}

// isSound reports whether a score of this run can be ranked: it is no floor, no rough estimate,
// and not from games that were cut short.
func (r Run) isSound(s *weights.Score) bool {
	rules := r.game().Rules
	return !s.Rough() && (rules == nil || !cutShort(*rules, s))
}

// testFitness returns the fitness of a finished run's champion in its final test.
func (r Run) testFitness() float64 { return r.game().Fitness(r.Test) }
