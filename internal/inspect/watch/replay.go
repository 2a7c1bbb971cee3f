package watch

import (
	"context"
	"fmt"
	"io"
	"strings"

	"stackwright/internal/inspect/picture"
)

// Replay plays the game to its end without showing it, and prints the last frame as plain text.
// A long game prints its summary meanwhile, each time that its length has doubled.
func (g *Game) Replay(ctx context.Context, out io.Writer, film *picture.Film) error {
	write := func(text string) error {
		_, err := fmt.Fprintln(out, text)
		if err != nil && film == nil { // a film is still worth finishing if nothing reads the text
			return fmt.Errorf("cannot write the result: %w", err)
		}
		return nil
	}
	nextSummary := int64(100_000) // pieces
	film.Add(g.frame)
	for !g.over() && ctx.Err() == nil {
		if g.pieces == nextSummary && g.settled() {
			nextSummary *= 2
			if err := write(g.Summary()); err != nil {
				return err
			}
		}
		g.skipsTravel = !film.HasRoom()
		g.advance()
		film.Add(g.frame)
	}
	return write(strings.Join(g.frame.Text(false), "\n"))
}
