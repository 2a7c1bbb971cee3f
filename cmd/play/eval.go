package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/convert"
	"stackwright/internal/inspect/scoring"
	"stackwright/internal/words"
)

type evalFlags struct {
	scoringFlags
	weights cli.Weights
	perGame string
	own     ownGameFlags
}

func evalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval [flags] [-- COMMAND]",
		Short: "Score a policy, with its standard error, in our simulator or in your own game",
		Example: "  play eval --weights bcts --height 10 --randomizer uniform --games 4000\n" +
			"  play eval --weights dt20 --estimate\n" +
			"  play eval --weights mine --games 500 -- python3 game.py",
		Args: cobra.NoArgs,
		RunE: f.run,
	}
	f.weights.Add(cmd.Flags())
	f.add(cmd)
	cmd.Flags().StringVar(&f.perGame, "per-game", "", "also save each game's score in this CSV file")
	refuseWithEstimate(cmd, "per-game")
	f.own.add(cmd)
	return cmd
}

func (f *evalFlags) run(cmd *cobra.Command, _ []string) error {
	if f.own.command != nil {
		return f.runOwnGame(cmd)
	}
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	noteTunedElsewhere(found)
	gamesFile, err := f.gamesFile(found)
	if err != nil {
		return err
	}
	request, err := f.request(cmd, found.Policy)
	if err != nil {
		return err
	}
	request.ListGames = f.perGame != ""
	result, err := scoring.Evaluate(cli.Interruptible(cmd.Context()), request, f.beam.Apply(found.Policy))
	if err != nil {
		return err
	}
	exit := noteStop(result.Stopped)
	if request.ListGames {
		if err := gamesFile.Write(cmd, result.GamesCSV()); err != nil {
			exit = err // the score is still printed
		}
	}
	entry := result.Entry(0, found.Name)
	if !f.asJSON {
		printScore(cmd, result, entry)
	} else if err := cli.PrintJSON(cmd, entry); err != nil {
		return err
	}
	return exit
}

// gamesFile returns where --per-game writes, if it can.
func (f *evalFlags) gamesFile(found convert.Found) (cli.Output, error) {
	file := cli.Output{Path: f.perGame, Format: "csv", Inputs: []string{found.Path}}
	return file, file.CheckBeside("--per-game")
}

func (f *evalFlags) runOwnGame(cmd *cobra.Command) error {
	spec, given := f.weights.Given()
	if !given {
		return errors.New("name the parameters for your own game with --weights: a file, a run folder or a name")
	}
	contenders, err := f.own.find(spec)
	if err != nil {
		return err
	}
	found := contenders.found[0]
	gamesFile, err := f.gamesFile(found)
	if err != nil {
		return err
	}
	result, err := f.own.evaluate(cmd, f.given, contenders)
	if err != nil {
		return err
	}
	exit := noteStop(result.Stopped)
	if f.perGame != "" {
		if err := gamesFile.Write(cmd, result.GamesCSV()); err != nil {
			exit = err // the score is still printed
		}
	}
	if f.asJSON {
		return cmp.Or(cli.PrintJSON(cmd, result.Entry(0, found.Name)), exit)
	}
	cli.Print(cmd, "%s", result.Describe(0))
	cli.Print(cmd, "%s; ± is one standard error", result.Game().Name)
	return exit
}

func printScore(cmd *cobra.Command, result *scoring.Result, entry scoring.Entry) {
	cli.Print(cmd, "%s", result.Describe(0))
	cli.Print(cmd, "%v; %s pieces simulated, %s kernel; ± is one standard error",
		result.Rules, words.Int(entry.Pieces), entry.Kernel)
	if !entry.Floor || entry.Partial {
		return
	}
	// It ran to its end and is still only a floor, so more time would not help.
	if entry.Estimate {
		cli.Print(cmd, "Its death is beyond any estimate on this board. "+
			"For a figure, try a lower one, such as --height %d.", max(result.Scores[0].Height, board.MinHeight))
	} else {
		cli.Print(cmd, "Its games outlast the default cap of %s pieces. "+
			"For a figure, give --estimate in place of --games.", words.Int(result.Rules.Cap()))
	}
}
