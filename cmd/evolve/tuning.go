package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/cluster"
	"stackwright/internal/progress"
	"stackwright/internal/run"
	"stackwright/internal/tune"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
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
	machines, pieces, where := tune.Machines{Games: local, Local: local}, local.Pieces, fmt.Sprintf("%d workers", local.Workers())
	var workers func() string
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
		machines.Games, pieces, workers, where = c, c.Pieces, c.Workers, fmt.Sprintf("%d workers here and those at %s", threads, c.Server())
	}
	r, err := open()
	if err != nil {
		return err
	}
	defer r.Close()

	set := r.Settings()
	cli.Note("Tuning %d weights for %v (%s, population %d, seed %d) from generation %d.",
		set.Dimensions(), set.Rules, set.Algorithm, set.Population, set.Seed, r.State.Generation)
	cli.Note("Run folder: %s. Kernel: %s, %s.", words.Plain(r.Dir), local.Kernel(), where)
	meter.Start(pieces, workers)
	result, err := r.Tune(ctx, machines, meter.Update)
	meter.Stop()

	resume := fmt.Sprintf("%s resume %s", cli.Program("evolve"), words.Argument(r.Dir))
	if c, ok := machines.Games.(*cluster.Coordinator); ok {
		resume += " --nats " + c.Server()
	}
	switch {
	case errors.Is(err, cli.ErrInterrupted):
		cli.Print(cmd, "Interrupted, and saved at generation %d; the final test was skipped. To go on:\n  %s", r.State.Generation, resume)
		return cli.Interrupted
	case err != nil:
		return fmt.Errorf("%w\nThe last good checkpoint is whole. Once that is mended: %s", err, resume)
	}
	printResult(cmd, r, result)
	return nil
}

func printResult(cmd *cobra.Command, r *run.Run, result run.Result) {
	rules, dir, play := r.Settings().Rules, words.Argument(r.Dir), cli.Program("play")
	cli.Print(cmd, "Stopped because %s: %s generations, %s pieces.",
		result.Reason.Explain(), words.Int(r.State.Generation), words.Int(r.State.Pieces))
	cli.Print(cmd, "Champion, in the final test (%s more pieces): %s.", words.Int(result.TestPieces), words.Score(rules, result.Best.Score))
	if result.Proof != nil {
		cli.Print(cmd, "It is %v.", result.Proof)
	}
	cli.Print(cmd, "Weights: %s\nReport:  %s", filepath.Join(r.Dir, weights.RunFile), filepath.Join(r.Dir, run.ReportFile))
	if rules.Objective == board.Judge {
		cli.Print(cmd, "Next, bake the bot to submit:\n  %s bake --weights %s -o %s", play, dir, words.Argument(filepath.Join(r.Dir, "bot.go")))
	} else {
		cli.Print(cmd, "Next, set it beside a published controller:\n  %s compare %s dt20 %s", play, dir, cli.RuleFlags(rules))
	}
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
