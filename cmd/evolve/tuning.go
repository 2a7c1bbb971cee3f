package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/internal/base/progress"
	"stackwright/internal/base/words"
	"stackwright/internal/cli"
	"stackwright/internal/record/report"
	"stackwright/internal/record/run"
	"stackwright/internal/train"
	"stackwright/internal/train/cluster"
	"stackwright/sim"
)

// machineFlags say where games are played, which never changes a result.
type machineFlags struct {
	workers int
	access  cluster.Access
}

func (m *machineFlags) add(flags *pflag.FlagSet) {
	a := &m.access
	cli.Workers(flags, &m.workers, 0)
	flags.StringVar(&a.URL, "nats", "", "URL of a NATS server with JetStream, to share the games with workers")
	flags.StringVar(&a.TokenFile, "nats-token-file", "", "a file with the server's token (default: $"+cluster.TokenVariable+")")
	flags.StringVar(&a.CredentialsFile, "nats-creds", "", "a NATS credentials file")
	flags.StringVar(&a.CAFile, "nats-ca", "", "the certificate authority to trust, for TLS")
	flags.StringVar(&a.CertFile, "nats-cert", "", "our certificate, for TLS")
	flags.StringVar(&a.KeyFile, "nats-key", "", "our certificate's key")
}

// none reports whether the user asked for --workers 0.
func (m *machineFlags) none(cmd *cobra.Command) bool {
	return m.workers == 0 && cmd.Flags().Changed("workers")
}

// tune sets up the machines, and only then opens the run and tunes it.
func (m *machineFlags) tune(cmd *cobra.Command, open func() (*run.Run, error)) error {
	if m.none(cmd) && m.access.URL == "" {
		return errors.New("--workers 0 needs --nats: nothing would play the games")
	}
	local, err := sim.NewLocal(m.workers, "")
	if err != nil {
		return err
	}
	ctx, meter := cli.Interruptible(cmd.Context()), progress.New(os.Stderr)
	machines, where := train.Machines{Games: local, Local: local, Played: local.Pieces}, fmt.Sprintf("%d workers", local.Workers())
	var workers func() string
	clusterFlag := ""
	if m.access.URL != "" {
		threads := local.Workers()
		if m.none(cmd) {
			threads = 0
		}
		c, err := cluster.Coordinate(ctx, m.access, local, threads, meter.Note)
		if err != nil {
			return err
		}
		defer c.Close()
		machines.Games, machines.Played, workers = c, c.Pieces, c.Workers
		where, clusterFlag = fmt.Sprintf("%d workers here and those at %s", threads, c.Server()), " --nats "+c.Server()
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()

	about := r.Trainer.About()
	cli.Note("Tuning %s for %v (%s, %s, seed %d) from generation %d.", about.Subject, about.Rules, about.Method, about.Detail, about.Seed, r.Generation())
	dir := r.Dir()
	cli.Note("Run folder: %s. Kernel: %s, %s.", words.Plain(dir), local.Kernel(), where)
	r.Warn = meter.Note
	show, stopShowing := showRun(meter, about.Rules, machines.Played, workers)
	result, err := r.Tune(ctx, machines, show, report.Keeper(ctx, r, local))
	stopShowing()
	if r.Astray() {
		cli.Note("warning: the run's folder was moved during the run. Its files went with it, and are no longer in %s.", words.Plain(dir))
	} else if r.Dir() != dir {
		cli.Note("note: the run's folder was renamed to %s during the run.", words.Plain(r.Dir()))
	}
	if err != nil {
		return explainStop(cmd, r, err, fmt.Sprintf("%s resume %s%s", cli.Program("evolve"), words.Argument(r.Dir()), clusterFlag))
	}
	printResult(cmd, r, result)
	return nil
}

// restore mends the files of a run that is finished.
func (m *machineFlags) restore(cmd *cobra.Command, r *run.Run) error {
	local, err := sim.NewLocal(m.workers, "")
	if err != nil {
		return err
	}
	r.Warn = func(line string) { cli.Note("%s", line) }
	restored, err := r.Restore(cmd.Context(), train.Machines{Games: local, Local: local, Played: local.Pieces})
	if err != nil {
		return err
	}
	outcome := "nothing was changed"
	if len(restored) > 0 {
		outcome = strings.Join(restored, " and ") + " had to be restored from the checkpoint"
	}
	if !r.HasReport() {
		if report.Redraw(cmd.Context(), r, local); r.HasReport() {
			outcome += ", but for drawing " + run.ReportFile + " again"
		}
	}
	cli.Print(cmd, "The run in %s is finished, at generation %d, and %s. To extend it, give a further limit, such as --time 1h.",
		words.Plain(r.Dir()), r.Generation(), outcome)
	return nil
}

func workerCommand() *cobra.Command {
	var m machineFlags
	cmd := &cobra.Command{
		Use:   "worker --nats URL",
		Short: "Play games for the runs on a NATS server, until stopped",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if m.access.URL == "" || m.none(cmd) {
				return errors.New("a worker needs --nats URL, and --workers of at least 1")
			}
			local, err := sim.NewLocal(m.workers, "")
			if err != nil {
				return err
			}
			return cluster.Work(cli.Interruptible(cmd.Context()), m.access, local, func(line string) { cli.Note("%s", line) })
		},
	}
	m.add(cmd.Flags())
	return cmd
}
