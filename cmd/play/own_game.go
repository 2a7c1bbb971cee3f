package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/internal/cli"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/inspect/scoring"
	"stackwright/internal/progress"
	"stackwright/internal/run"
	"stackwright/internal/train/own"
	"stackwright/internal/train/trainers"
	"stackwright/internal/words"
)

// ownGameFlags are what eval and compare take for a user's own game.
type ownGameFlags struct {
	given   config.Config
	command []string // nil in our simulator
}

// sharedFlags are those of our simulator that mean something in a user's own game too.
var sharedFlags = []string{"weights", "games", "time", "seed", "workers", "json", "per-game"}

func (f *ownGameFlags) keys() config.Keys {
	params, _ := f.given.Keys().Find("params")
	params.Help = "the parameters of your own game, in the order to send them in (default: those of the weights)"
	timeout, _ := f.given.Keys().Find("game-timeout")
	return slices.Concat(config.Keys{params}, f.given.OwnGame.Keys(), config.Keys{timeout})
}

// add adds the flags. It has the command take the arguments after -- as the game, and check only the others.
func (f *ownGameFlags) add(cmd *cobra.Command) {
	cli.Bind(cmd.Flags(), f.keys()...)
	games := cmd.Flags().Lookup("games")
	games.Usage = strings.TrimSuffix(games.Usage, ")") + fmt.Sprintf("; %d in your own game)", scoring.UsualOwnGames)

	checkArgs := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		dash := cmd.ArgsLenAtDash()
		// Where weights are needed and none are before --, those after it are weights, whose names may begin with -.
		hasCommand := dash > 0 || dash == 0 && checkArgs(cmd, nil) == nil
		if hasCommand && dash < len(args) {
			f.command = args[dash:]
		}
		if err := checkArgs(cmd, f.beforeCommand(args)); err != nil {
			return fmt.Errorf("%w. Usage: %s", err, cmd.UseLine())
		}
		return f.checkFlags(cmd)
	}
}

// beforeCommand returns the arguments without the game's command.
func (f *ownGameFlags) beforeCommand(args []string) []string { return args[:len(args)-len(f.command)] }

// checkFlags refuses a flag that is for the other kind of game.
func (f *ownGameFlags) checkFlags(cmd *cobra.Command) (err error) {
	ownFlags := f.keys().Names()
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		isOwn := slices.Contains(ownFlags, flag.Name)
		switch {
		case f.command == nil && isOwn:
			err = fmt.Errorf("--%s is for your own game, so give its command last, after --, "+
				"as in: -- python3 game.py", flag.Name)
		case f.command != nil && !isOwn && !slices.Contains(sharedFlags, flag.Name):
			err = fmt.Errorf("--%s is for our simulator, not for your own game: "+
				"give such settings to your command, after --", flag.Name)
		}
	})
	return err
}

// ownContenders are the weights that are to play a user's own game.
type ownContenders struct {
	found []convert.Found
	sets  []own.Parameters
}

// find loads the weights that the user named.
func (f *ownGameFlags) find(specs ...string) (c ownContenders, err error) {
	env := trainers.Env{Note: cli.Note, ReadRun: run.ReadConfig}
	minimize := f.given.OwnGame.Minimize != nil && *f.given.OwnGame.Minimize
	for _, spec := range specs {
		found, set, err := trainers.FindParameters(spec, f.given.Search.Params, minimize, env)
		if err != nil {
			return c, err
		}
		c.found = append(c.found, found)
		c.sets = append(c.sets, set)
	}
	return c, nil
}

// minimizes reports whether a lower score is better: as the user says, or else as the weights were tuned.
func (f *ownGameFlags) minimizes(found []convert.Found) (bool, error) {
	if given := f.given.OwnGame.Minimize; given != nil {
		return *given, nil
	}
	tunedLow := slices.ContainsFunc(found, func(f convert.Found) bool { return f.Minimize })
	tunedHigh := slices.ContainsFunc(found, func(f convert.Found) bool {
		return f.OwnGame && f.Score != nil && !f.Minimize
	})
	if tunedLow && tunedHigh {
		return false, errors.New("some of these weights were tuned for a low score, and some for a high one: " +
			"give --minimize or --minimize=false")
	}
	return tunedLow, nil
}

// evaluate has the contenders play the user's game. shared has the values of the sharedFlags.
func (f *ownGameFlags) evaluate(
	cmd *cobra.Command, shared scoring.Request, c ownContenders,
) (*scoring.OwnResult, error) {
	minimize, err := f.minimizes(c.found)
	if err != nil {
		return nil, err
	}
	meter := progress.New(os.Stderr)
	timeout := cmp.Or(f.given.Machine.GameTimeout, config.DefaultGameTimeout)
	program, err := own.NewProgram(f.command, timeout, meter.Note)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	request := scoring.OwnRequest{
		Game:    &own.Local{Workers: cmp.Or(shared.Workers, runtime.GOMAXPROCS(0)), Score: program.Score},
		Scoring: own.Scoring{Minimize: minimize, OnFailure: config.Or(f.given.OwnGame.OnFailure, config.StopOnFailure)},
		Seed:    shared.Seed,
		Games:   shared.Games,
		Time:    shared.Time,
		Meter:   meter,
	}
	return scoring.EvaluateOwn(cli.Interruptible(cmd.Context()), request, c.sets...)
}

// noteTunedElsewhere says so if our simulator is to play the parameters of a user's own game.
func noteTunedElsewhere(found convert.Found) {
	if _, err := found.Player(); found.TunedInOwnGame() && err == nil {
		cli.Note("note: %s was tuned in your own game, but plays here in our simulator. "+
			"To score it in yours, give its command last, as in: -- python3 game.py", words.Plain(found.Name))
	}
}
