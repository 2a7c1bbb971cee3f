package watch

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"stackwright/internal/inspect/picture"
)

// Limits of the speed, in frames a second.
const MinSpeed, MaxSpeed = 0.25, 1000

// CheckSpeed returns an error unless a game can be shown at that many frames a second.
func CheckSpeed(speed float64) error {
	if speed >= MinSpeed && speed <= MaxSpeed { // which NaN is not
		return nil
	}
	return fmt.Errorf("speed must be %v to %v, not %v", MinSpeed, MaxSpeed, speed)
}

// Control sequences of a terminal.
const (
	clearScreen = "\x1b[2J"
	hideCursor  = "\x1b[?25l"
	showCursor  = "\x1b[?25h"
	clearBelow  = "\x1b[J"
	cursorHome  = "\x1b[H"
	endLine     = "\x1b[K\r\n" // clears the rest of the line first
)

// A raw terminal sends these as keys, and not as a signal or the end of the input.
const ctrlC, ctrlD = 3, 4

// playback is a game on a terminal, with what the user's keys have set.
type playback struct {
	game   *Game
	film   *picture.Film
	speed  float64
	paused bool
}

// Show plays the game on a terminal at that many frames a second, until it ends or the user quits.
func (g *Game) Show(ctx context.Context, in, out *os.File, speed float64, film *picture.Film) error {
	keys, restore := readKeys(in)
	defer restore()
	fmt.Fprint(out, clearScreen+hideCursor)
	defer fmt.Fprint(out, showCursor)

	p := playback{game: g, film: film, speed: speed}
	film.Add(g.frame)
	for {
		if err := p.draw(out); err != nil {
			return err
		}
		if g.over() {
			return nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-p.nextFrameDue():
			p.step()
		case key := <-keys:
			if quit := p.press(key); quit {
				return nil
			}
		}
	}
}

// readKeys puts a terminal in raw mode until restore is called, and sends each key as it is pressed.
// If the input is no terminal, it sends nothing.
func readKeys(in *os.File) (pressed <-chan byte, restore func()) {
	saved, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, func() {}
	}
	keys := make(chan byte)
	go func() {
		reader := bufio.NewReader(in)
		for {
			key, err := reader.ReadByte()
			if err != nil {
				return
			}
			keys <- key
		}
	}()
	return keys, func() { _ = term.Restore(int(in.Fd()), saved) } // nothing more can be done for the terminal
}

func (p *playback) draw(out io.Writer) error {
	pace := fmt.Sprintf("%.3g frames a second", p.speed)
	if p.paused {
		pace = "paused"
	}
	lines := p.game.frame.Text(os.Getenv("NO_COLOR") == "")
	sides := []string{p.game.Summary(), pace, "space: pause   n: step", "+ -: speed     q: quit"}
	if caption := p.game.frame.Caption; caption != "" {
		sides = append(sides, strings.Split(caption, "\n")...)
	}
	if key := p.game.key; key != "" {
		sides = append(sides, "the bot presses "+string(key))
	}
	for len(lines) < len(sides) { // beside a short board
		lines = append(lines, strings.Repeat(" ", len(p.game.frame.Text(false)[0])))
	}
	for i, side := range sides {
		lines[i] += "  " + side
	}
	_, err := fmt.Fprint(out, cursorHome+strings.Join(lines, endLine)+endLine+clearBelow)
	return err
}

// nextFrameDue returns a channel that tells when to go on. During a pause it is nil, and so never does.
func (p *playback) nextFrameDue() <-chan time.Time {
	if p.paused {
		return nil
	}
	return time.After(time.Duration(float64(time.Second) / p.speed))
}

func (p *playback) step() {
	p.game.advance()
	p.film.Add(p.game.frame)
}

func (p *playback) press(key byte) (quit bool) {
	switch key {
	case 'q', 'Q', ctrlC, ctrlD:
		return true
	case ' ', 'p':
		p.paused = !p.paused
	case '+', '=':
		p.speed = min(2*p.speed, MaxSpeed)
	case '-', '_':
		p.speed = max(p.speed/2, MinSpeed)
	case 'n', 's', '.':
		p.paused = true
		p.step()
	}
	return false
}
