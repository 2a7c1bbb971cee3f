package duel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"

	"stackwright/internal/subprocess"
	"stackwright/internal/versus"
	"stackwright/internal/versus/tbp"
	"stackwright/weights"
)

// ProgramPrefix begins a player that is a command.
const ProgramPrefix = "tbp:"

// Entrant is one of the two that meet in a match.
type Entrant struct {
	Name string
	// Start returns a new player for a game. Its error ends the match.
	Start func(ctx context.Context) (versus.Player, error)
}

// Weights returns our bot as an entrant, or the reason why it cannot play with those weights.
func Weights(name string, player *weights.Player, beam weights.Beam) (Entrant, error) {
	start := func(context.Context) (versus.Player, error) {
		bot, err := versus.NewBot(player, beam)
		if err != nil {
			return nil, err
		}
		return bot.Player(), nil
	}
	_, err := start(context.Background())
	return Entrant{Name: name, Start: start}, err
}

// Program returns a command line as an entrant. It is started anew for each game.
func Program(line string, times tbp.Times) (Entrant, error) {
	command, err := splitCommand(line)
	if err != nil {
		return Entrant{}, err
	}
	start := func(ctx context.Context) (versus.Player, error) { return tbp.Start(ctx, command, times) }
	return Entrant{Name: ProgramPrefix + line, Start: start}, subprocess.Find(command[0])
}

// splitCommand splits a line into words, which may be quoted as in a shell.
func splitCommand(line string) ([]string, error) {
	if runtime.GOOS == "windows" { // where a backslash is part of a path
		line = strings.ReplaceAll(line, `\`, `\\`)
	}
	parser := shellwords.NewParser()
	command, err := parser.Parse(line)
	switch {
	case err != nil:
		return nil, errors.New("the command has a quote that is not closed, or a bracket outside quotes")
	case parser.Position >= 0: // it stopped at one of ; & | < >
		return nil, fmt.Errorf("no shell runs the command: for a pipe or a redirection, write %ssh -c '...'",
			ProgramPrefix)
	case len(command) == 0:
		return nil, fmt.Errorf("a command must follow, as in %s./bot", ProgramPrefix)
	}
	return command, nil
}
