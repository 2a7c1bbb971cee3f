package run

import (
	"context"
	"path/filepath"
	"time"

	"stackwright/board"
	"stackwright/internal/files"
	"stackwright/internal/report"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// reporter refreshes a run's report.
type reporter struct {
	run   *Run
	local *sim.Local
	// The published controllers under the run's rules, and the pieces spent on each.
	rivals []report.Rival
	effort int64
}

// write draws the report. The rivals get a small share of the run's pieces, so
// their error bars shrink as it goes on. Even their least effort is dear beside
// a run's first seconds, so the earliest reports go without them.
func (p *reporter) write(ctx context.Context, test *weights.Score) error {
	r := p.run
	if r.State.Generation == 0 {
		return nil
	}
	effort := min(max(r.State.Pieces/2000, 100_000), 2e7)
	if effort >= 4*p.effort && (test != nil || r.Elapsed > 30*time.Second) {
		if rivals := measureRivals(ctx, p.local, r.State.Settings.Rules, effort, 2*time.Second+r.Elapsed/200); ctx.Err() == nil {
			p.rivals, p.effort = rivals, effort
		}
	}
	page, err := report.Page([]report.Run{r.view(test)}, p.rivals)
	if err != nil {
		return err
	}
	return files.Write(r.path(ReportFile), page)
}

// measureRivals scores as many of the published controllers as the time allows.
func measureRivals(ctx context.Context, local *sim.Local, rules board.Rules, pieces int64, patience time.Duration) (rivals []report.Rival) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, name := range []string{"lee", "dellacherie", "eltetris", "bcts", "dt10", "dt20"} {
		score, err := measureShipped(ctx, local, rules, pieces, name)
		if err != nil {
			break
		}
		rivals = append(rivals, report.Rival{Name: name, Score: score.Summary(rules)})
	}
	return rivals
}

func measureShipped(ctx context.Context, local *sim.Local, rules board.Rules, pieces int64, name string) (sim.Score, error) {
	policy, err := weights.Shipped(name)
	if err != nil {
		return sim.Score{}, err
	}
	player, err := policy.Player()
	if err != nil {
		return sim.Score{}, err
	}
	plan, _, err := sim.PlanFor(ctx, local, rules, tune.Evaluation.Seed(0), pieces, player)
	if err != nil {
		return sim.Score{}, err
	}
	scores, err := sim.Measure(ctx, local, rules, plan, player)
	if err != nil {
		return sim.Score{}, err
	}
	return scores[0], nil
}

func (r *Run) view(test *weights.Score) report.Run {
	const points = 300
	settings, _ := r.SettingsFile() // saving it has already worked
	v := report.Run{
		Name: filepath.Base(filepath.Clean(r.Dir)), State: &r.State, History: r.history.sample(points), Weights: weightColumns(&r.State.Settings),
		Test: test, Command: "evolve --config " + words.Argument(r.path(settingsFile)), Settings: string(settings),
	}
	if r.Stopped != "" {
		v.Stopped = r.Stopped.Explain()
	}
	return v
}

// Views reads runs for a report, without disturbing any that is going on, and
// scores the published controllers under the first one's rules. It also returns
// what to tell the user.
func Views(ctx context.Context, local *sim.Local, dirs []string) (runs []report.Run, rivals []report.Rival, notes []string, err error) {
	for _, dir := range dirs {
		r := &Run{Dir: dir}
		if err := r.load(); err != nil {
			return nil, nil, nil, err
		}
		if r.Fallback != "" {
			notes = append(notes, r.Fallback)
		}
		var test *weights.Score
		if best, err := weights.Find(r.path(weights.RunFile), nil); err == nil && r.Stopped != "" {
			test = best.Score
		}
		runs = append(runs, r.view(test))
	}
	const pieces = 4e6
	return runs, measureRivals(ctx, local, runs[0].State.Settings.Rules, pieces, 20*time.Second), notes, ctx.Err()
}
