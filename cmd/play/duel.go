package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/inspect/picture"
	"stackwright/internal/progress"
	"stackwright/internal/train"
	"stackwright/internal/versus/duel"
	"stackwright/internal/versus/tbp"
	"stackwright/internal/words"
	"stackwright/sim"
	"stackwright/weights"
)

// duelFilmSpeed is in frames a second.
const duelFilmSpeed = 6

// sideNames are what the output calls the two players, whose own names may be long, or the same.
var sideNames = [2]string{"A", "B"}

type duelFlags struct {
	games, workers int
	seed           uint64
	beam           int
	times          tbp.Times
	json           bool
	gif            string
}

func duelCommand() *cobra.Command {
	f := duelFlags{games: 20, times: tbp.Times{Limit: 10 * time.Second}}
	cmd := &cobra.Command{
		Use:   "duel A B",
		Short: "Play versus games between two bots, ours or any that speak the Tetris Bot Protocol",
		Long: "Play versus games between two bots, which take turns and send each other garbage.\n" +
			"Each of A and B is weights, or " + duel.ProgramPrefix + "COMMAND for a program.",
		Example: "  play duel versus modern\n  play duel versus 'tbp:./bot --fast' --think 50ms --games 100",
		RunE:    f.run,
	}
	flags := cmd.Flags()
	cli.Count(flags, &f.games, "games", 1, 1e9, "play this many games")
	cli.Seed(flags, &f.seed)
	cli.Count(flags, &f.workers, "workers", 1, sim.MaxWorkers,
		"games to play at once (default: one a core, or one in all with --think)")
	addVersusBeam(flags, &f.beam)
	flags.DurationVar(&f.times.Think, "think", 0,
		"wait this `TIME` before each suggest, for a program that thinks in the background")
	cli.Duration(flags, &f.times.Limit, "time-limit", "the time that a program may take for an answer")
	flags.BoolVar(&f.json, "json", false, "print the result as JSON")
	flags.StringVar(&f.gif, "gif", "", "save the first game to this file")
	return cmd
}

func (f *duelFlags) run(cmd *cobra.Command, players []string) error {
	if len(players) != 2 {
		return fmt.Errorf("name two players, not %d, as in: play duel versus 'tbp:./bot --fast'", len(players))
	}
	if f.times.Think < 0 {
		return errors.New("--think must not be negative")
	}
	match := duel.Match{Games: f.games, Seed: train.Evaluation.Seed(f.seed), Workers: f.gamesAtOnce()}
	gifFile := cli.Output{Path: f.gif, Format: "gif"}
	for i, spec := range players {
		entrant, path, err := f.entrant(spec)
		if err != nil {
			return fmt.Errorf("player %s: %w", sideNames[i], err)
		}
		match.Entrants[i] = entrant
		gifFile.Inputs = append(gifFile.Inputs, path)
	}
	if f.gif != "" {
		if err := gifFile.CheckBeside("--gif"); err != nil {
			return err
		}
		match.Film = &picture.Film{}
	}

	// A match that is stopped still reports the games that have ended, and saves as much as it has of the first.
	stopped := playMatch(cmd, &match)
	if match.Result().Games() > 0 {
		if err := f.print(cmd, match.Result()); err != nil {
			return err
		}
	}
	if match.Film.IsEmpty() {
		return stopped
	}
	film, err := match.Film.GIF(duelFilmSpeed)
	if err != nil {
		return err
	}
	return cmp.Or(gifFile.Write(cmd, film), stopped)
}

func (f *duelFlags) gamesAtOnce() int {
	if f.times.Think > 0 { // a program must not share the time that it is given
		return cmp.Or(f.workers, 1)
	}
	return cmp.Or(f.workers, runtime.GOMAXPROCS(0))
}

// entrant returns what an argument names, and the file that its weights came from, if any.
func (f *duelFlags) entrant(spec string) (entrant duel.Entrant, path string, err error) {
	if line, isProgram := strings.CutPrefix(spec, duel.ProgramPrefix); isProgram {
		entrant, err = duel.Program(line, f.times)
		return entrant, "", err
	}
	found, player, err := findPlayer(spec)
	if err != nil {
		return entrant, "", fmt.Errorf("%w\nIf it is a program, and not weights, write %s before its command",
			err, duel.ProgramPrefix)
	}
	entrant, err = duel.Weights(spec, player, weights.Beam(f.beam))
	return entrant, found.Path, err
}

// playMatch plays a match, and meanwhile shows its progress and its forfeits.
func playMatch(cmd *cobra.Command, match *duel.Match) error {
	meter := progress.New(os.Stderr)
	var forfeited [2]bool
	match.OnForfeit = func(f duel.Forfeit) {
		note := fmt.Sprintf("%s forfeits game %d at its piece %d: %v.", sideNames[f.Side], f.Game, f.Piece, f.Cause)
		if illegal, ok := errors.AsType[duel.IllegalMoves](f.Cause); ok {
			note += " The first was " + tbp.Describe(illegal.First) + "."
		}
		if !forfeited[f.Side] && f.Stderr != "" { // it is long, and much the same each time
			note += " " + f.Stderr
		}
		forfeited[f.Side] = true
		meter.Note(note)
	}
	status := func() (text string, done float64) {
		r := match.Result()
		text = fmt.Sprintf("%s of %s games, %s pieces, %d to %d",
			words.Int(r.Games()), words.Int(match.Games), words.Int(match.Pieces()), r.Wins[0], r.Wins[1])
		return text, float64(r.Games()) / float64(match.Games)
	}
	stopShowing := meter.Show(progress.Work{Status: status})
	err := match.Play(cli.Interruptible(cmd.Context()))
	stopShowing()
	if err != nil && match.Result().Games() > 0 {
		text, _ := status()
		cli.Note("stopped after %s", text)
	}
	return err
}

func (f *duelFlags) print(cmd *cobra.Command, r duel.Result) error {
	if f.json {
		return cli.PrintJSON(cmd, r)
	}
	table := newTable(cmd.OutOrStdout(), 0)
	fmt.Fprintln(table, "\t wins\t pieces\t attack a piece\t CPU time a piece\t player")
	for i, p := range r.Players {
		name := words.Plain(p.Name)
		if p.Bot != "" {
			name += " (" + words.Plain(p.Bot) + ")"
		}
		fmt.Fprintf(table, "%s\t %s\t %s\t %.3f\t %.2f ms\t %s\n",
			sideNames[i], words.Int(r.Wins[i]), words.Int(p.Pieces), p.AttackPerPiece, 1000*p.CPUSecondsPerPiece, name)
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for i, p := range r.Players {
		for _, cause := range slices.Sorted(maps.Keys(p.Losses)) {
			cli.Print(cmd, "%s lost %s: %s", sideNames[i], words.Int(p.Losses[cause]), cause)
		}
	}
	cli.Print(cmd, "%s", describeShare(r))
	if forfeits := r.Players[0].Forfeits + r.Players[1].Forfeits; forfeits > 0 {
		cli.Print(cmd, "That counts the forfeits, which are %s of the games and do not show who plays better.",
			words.Int(forfeits))
	}
	return nil
}

func describeShare(r duel.Result) string {
	decided := r.Wins[0] + r.Wins[1]
	if decided == 0 {
		return fmt.Sprintf("Draws: %s. No game was decided.", words.Int(r.Draws))
	}
	share := float64(r.Wins[0]) / float64(decided)
	return fmt.Sprintf("Draws: %s. A won %.1f%% of the decided games; the 95%% interval is %.1f%% to %.1f%%.",
		words.Int(r.Draws), 100*share, 100*r.Interval[0], 100*r.Interval[1])
}
