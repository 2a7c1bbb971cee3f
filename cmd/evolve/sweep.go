package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/internal/base/files"
	"stackwright/internal/base/suggest"
	"stackwright/internal/base/words"
	"stackwright/internal/cli"
	"stackwright/internal/record/report"
	"stackwright/internal/record/run"
	"stackwright/internal/record/sweep"
	"stackwright/internal/settings"
	"stackwright/internal/train"
)

// sweeping is a sweep that was asked for.
type sweeping struct {
	tuneFlags
	plan sweep.Plan
}

func sweepCommand() *cobra.Command {
	s := &sweeping{plan: sweep.Plan{Seeds: 5}}
	cmd := &cobra.Command{
		Use:   "sweep --out DIR --vary flag=a,b [flags] [-- COMMAND]",
		Short: "Make a run for each combination of some settings, over several seeds, and compare them",
		Long: "Make a run for each combination of some settings, over several seeds, and compare them in summary.csv and report.html.\n" +
			"It takes evolve's flags. If it is stopped, the same command goes on with it.",
		Example: "  evolve sweep --out study --vary algo=ga,cmaes,ce --seeds 5 --objective survival --height 8 --budget 5M",
		Args:    s.machines.args(cobra.NoArgs),
	}
	varied := cmd.Flags().StringArray("vary", nil, `a flag and its values, as in population=20,40; put "quotes" around a value with a comma; may be repeated`)
	cli.Count(cmd.Flags(), &s.plan.Seeds, "seeds", 1, sweep.MaxRuns, "runs of each combination, with seeds counting up from --seed")
	s.add(cmd.Flags())
	cmd.Flags().Lookup("out").Usage = "the sweep's folder: new, empty, or that of this sweep"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		given := map[string]string{} // on the command line, before a config file adds to them
		cmd.Flags().Visit(func(f *pflag.Flag) { given[f.Name] = f.Value.String() })
		if _, err := s.applyConfig(cmd.Flags()); err != nil {
			return err
		}
		if s.out == "" {
			return errors.New("a sweep needs a folder: name one with --out")
		}
		if err := s.makePlan(*varied, given); err != nil {
			return err
		}
		release, err := s.takeFolder(given)
		if err != nil {
			return err
		}
		defer release()
		return s.play(cmd, given)
	}
	return cmd
}

func (s *sweeping) makePlan(varied []string, given map[string]string) error {
	known, fixed := pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	new(tuneFlags).add(known)
	new(machineFlags).add(fixed)
	for _, text := range varied {
		axis, err := sweep.ParseAxis(text)
		switch _, twice := given[axis.Flag]; {
		case err != nil:
			return err
		case known.Lookup(axis.Flag) == nil:
			return fmt.Errorf("--vary names no flag of evolve in %.40q: %s", axis.Flag, suggest.Hint(axis.Flag, settings.FlagNames(known)))
		case axis.Flag == "seed":
			return errors.New("--vary cannot take the seed: use --seeds N")
		case axis.Flag == "out" || fixed.Lookup(axis.Flag) != nil:
			return fmt.Errorf("--vary cannot take %s, which never changes a result", axis.Flag)
		case twice && axis.Flag != "fix" && axis.Flag != "range":
			return fmt.Errorf("--%s is both given and varied: leave one out", axis.Flag)
		}
		s.plan.Axes = append(s.plan.Axes, axis)
	}
	s.plan.FirstSeed = s.set.Seed
	return s.plan.Check()
}

// start returns what a run begins with, from flags of its own: those given, its setting's and its seed.
func (s *sweeping) start(given map[string]string, planned sweep.Run) (t train.Trainer, limits run.Limits, err error) {
	var f tuneFlags
	flags, setting := pflag.NewFlagSet("", pflag.ContinueOnError), s.plan.Settings()[planned.Setting]
	f.add(flags)
	f.machines.command, f.quiet = s.machines.command, true
	for name, value := range given {
		if flags.Lookup(name) != nil {
			err = cmp.Or(err, flags.Set(name, value))
		}
	}
	for i, axis := range s.plan.Axes {
		err = cmp.Or(err, flags.Set(axis.Flag, setting[i]))
	}
	if err = cmp.Or(err, flags.Set("seed", fmt.Sprint(planned.Seed))); err == nil {
		t, err = f.trainer(flags)
	}
	if err != nil {
		return nil, limits, fmt.Errorf("with %s: %w", s.plan.Label(setting), err)
	}
	return t, cmp.Or(f.limits, run.DefaultLimits(t.About())), nil
}

// takeFolder checks every setting, and every run that is there already, before it changes anything.
func (s *sweeping) takeFolder(given map[string]string) (release func(), err error) {
	for _, planned := range s.plan.Runs() {
		dir := filepath.Join(s.out, planned.Folder)
		if planned.Seed != s.plan.FirstSeed && !run.Exists(dir) {
			continue
		}
		t, limits, err := s.start(given, planned)
		if err == nil && run.Exists(dir) {
			err = checkSame(dir, t, limits)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.plan.Take(s.out)
}

func checkSame(dir string, t train.Trainer, limits run.Limits) error {
	r, err := run.Read(dir)
	if err != nil {
		return err
	}
	defer r.Close()
	if old := r.Limits.Flags(); old != limits.Flags() {
		return fmt.Errorf("%s holds a run with %s, not %s: give the sweep's first command again, or choose another --out", words.Plain(dir), old, limits.Flags())
	}
	return r.CheckSettings(t)
}

func (s *sweeping) play(cmd *cobra.Command, given map[string]string) error {
	m, err := s.machines.open(cmd)
	if err != nil {
		return err
	}
	defer m.close()
	if err := s.plan.Save(s.out); err != nil {
		return err
	}
	runs, redraws := s.plan.Runs(), run.Throttle{Share: 0.02, Least: time.Second}
	cli.Note("A sweep of %d runs, in %s. %s.", len(runs), words.Plain(s.out), m.where)
	for i := 0; i < len(runs) && err == nil; i++ {
		redraws.IfDue(func() { _, _ = s.draw(true) }) // the last drawing reports any failure
		err = s.playRun(m, given, runs[i], fmt.Sprintf("Run %d of %d (%s)", i+1, len(runs), runs[i].Folder))
	}
	view, errDraw := s.draw(false)
	switch {
	case errors.Is(err, cli.ErrInterrupted):
		cli.Print(cmd, "Interrupted, and saved. To go on, give the same command again.")
		return cli.Interrupted
	case err != nil:
		return fmt.Errorf("%w\nThe finished runs are kept. Once that is mended, give the same command again", err)
	case errDraw != nil:
		return errDraw
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "setting\truns\tmedian\tworst to best\tp\trank test")
	for _, row := range view.Table() {
		fmt.Fprintln(table, strings.Join([]string{row.Label, fmt.Sprint(row.Runs), row.Median, row.Range, row.P, row.Verdict}, "\t"))
	}
	fmt.Fprintf(table, "Summary: %s\nReport:  %s\n", filepath.Join(s.out, sweep.SummaryFile), filepath.Join(s.out, run.ReportFile))
	return table.Flush()
}

func (s *sweeping) playRun(m *machines, given map[string]string, planned sweep.Run, title string) error {
	t, limits, err := s.start(given, planned)
	if err != nil {
		return err
	}
	r, err := run.CreateOrOpen(filepath.Join(s.out, planned.Folder), t, limits)
	if err != nil {
		return err
	}
	defer r.Close()
	if r.Fallback != "" {
		cli.Note("warning: %s", r.Fallback)
	}
	if r.Stopped != "" {
		_, err = m.restore(r)
	} else {
		_, err = m.tune(r)
	}
	if err != nil {
		if _, overBudget := errors.AsType[*run.BudgetError](err); overBudget || errors.Is(err, run.ErrTimeTooShort) {
			r.Discard() // so that the command can be given with a greater limit
		}
		return fmt.Errorf("%s: %w", planned.Folder, err)
	}
	cli.Note("%s: %s", title, r.Final.Describe(t.About().Rules))
	return nil
}

// draw writes the summary and the report of the runs that are finished.
func (s *sweeping) draw(live bool) (*report.Sweep, error) {
	view, err := report.ViewSweep(s.out)
	if err != nil {
		return nil, err
	}
	view.Live = live
	summary, errSummary := view.Summary()
	page, errPage := view.Page()
	if err := cmp.Or(errSummary, errPage); err != nil {
		return nil, err
	}
	return view, errors.Join(files.Write(filepath.Join(s.out, sweep.SummaryFile), summary), files.Write(filepath.Join(s.out, run.ReportFile), page))
}
