package report

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/stat"

	"stackwright/internal/run"
	"stackwright/internal/run/sweep"
	"stackwright/internal/train"
)

// Sweep is what the page shows of a sweep.
type Sweep struct {
	Name    string
	Live    bool // the page should reload itself
	LeftOut []sweep.LeftOut
	plan    sweep.Plan
	groups  []group
}

// ViewSweep reads the finished runs of the sweep in a folder, but for those that cannot be compared.
func ViewSweep(dir string) (*Sweep, error) {
	plan, err := sweep.Read(dir)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Name: FolderNames([]string{dir})[0], plan: plan}
	for _, values := range plan.Settings() {
		s.groups = append(s.groups, group{label: plan.Label(values), values: values})
	}
	var failures []error
	s.LeftOut = plan.Survey(dir, func(planned sweep.Run, r *run.Run, alike bool) {
		if alike && r.Stopped != "" && r.Final != nil {
			g := &s.groups[planned.Setting]
			view := viewWithoutHistory(r)
			tally := g.tally()
			err := r.EachRecord(func(record train.Record) {
				view.history.add(record)
				tally(record)
			})
			g.runs = append(g.runs, view)
			failures = append(failures, err)
		}
	})
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return s, nil
}

// finished returns the groups that have a run.
func (s *Sweep) finished() []group {
	return slices.DeleteFunc(slices.Clone(s.groups), func(g group) bool { return len(g.runs) == 0 })
}

// group is a setting's finished runs.
type group struct {
	label  string
	values sweep.Setting
	runs   []Run
	// generations has one for each that some run reached.
	generations []generation
}

func runsOf(groups []group) (runs []Run) {
	for _, g := range groups {
		runs = append(runs, g.runs...)
	}
	return runs
}

// fitnesses returns those of the runs' final tests.
func (g group) fitnesses() (list []float64) {
	for _, r := range g.runs {
		list = append(list, r.testFitness())
	}
	return list
}

func (g group) medianFitness() float64 { return quantile(g.fitnesses(), 0.5) }

// unsound counts the runs whose final score ranks nothing.
func (g group) unsound() (count int) {
	for _, r := range g.runs {
		if !r.isSound(r.Test) {
			count++
		}
	}
	return count
}

func (g group) isUndecided() bool { return g.unsound() > 0 }

// quantile interpolates between the sorted values, so the median of an even number is the mean of the middle two.
func quantile(values []float64, q float64) float64 {
	return stat.Quantile(q, stat.Linear, slices.Sorted(slices.Values(values)), nil)
}

// sweepPage is the data of the template "sweep".
type sweepPage struct {
	*Sweep
	Title             string
	Planned, Finished int  // runs
	Mixed             bool // the settings' scores do not compare
	Floors            bool // some setting is undecided
	// These are of the first finished run. Better is "higher" or "lower".
	Game, Unit, Work, Better string
}

// Page returns the sweep's report.
func (s *Sweep) Page() ([]byte, error) {
	runs := runsOf(s.groups)
	page := sweepPage{
		Sweep:    s,
		Title:    s.Name,
		Planned:  len(s.plan.Runs()),
		Finished: len(runs),
		Mixed:    haveMixedGames(runs),
		Floors:   slices.ContainsFunc(s.groups, group.isUndecided),
	}
	if len(runs) > 0 {
		game := runs[0].game()
		page.Game = game.Name
		page.Unit = fitnessAxis(runs)
		page.Work = game.Work
		page.Better = "higher"
		if game.LowerIsBetter {
			page.Better = "lower"
		}
	}
	return render("sweep", page)
}
