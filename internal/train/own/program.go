package own

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"stackwright/internal/subprocess"
	"stackwright/internal/train"
)

const (
	// hintAfter is the silence of a new process after which the user gets a hint.
	hintAfter = 10 * time.Second
	// exitTime is how long a process has to exit once its stdin is closed.
	exitTime = time.Second
)

// Program is a user's game as a command. It keeps a process for each caller that is playing at once.
type Program struct {
	command []string
	timeout time.Duration
	note    func(string)
	// Each of these notes is given once.
	hint, firstFailure sync.Once

	// What has been seen of the game, which decides how its answers are confirmed.
	exitsEarly    atomic.Bool  // a process has exited of its own accord
	repeats       atomic.Bool  // a replay has given the same scores
	varies        atomic.Bool  // a replay has given another score
	endsCleanly   atomic.Bool  // a process has exited with 0 at the end of its stdin
	lingers       atomic.Bool  // a process has outlived the end of its stdin
	readerChanges atomic.Bool  // its answers do not all come from the one thread that reads
	idleTimeouts  atomic.Int64 // how many waits for an idle process have failed in a row
	// The games that were not a process's first, and their nanoseconds in all.
	warmGames, warmTime atomic.Int64

	mu   sync.Mutex
	idle []*process // whose answers are all confirmed
}

// NewProgram returns the game of a command that exists. note is told of what is no error.
func NewProgram(command []string, timeout time.Duration, note func(string)) (*Program, error) {
	if err := subprocess.Find(command[0]); err != nil {
		return nil, fmt.Errorf("cannot start the game: %w", err)
	}
	return &Program{command: command, timeout: timeout, note: note}, nil
}

// Score is a train.Scorer. It confirms that the score answers this game and no other, except under a Local,
// which confirms many at once. Its error has the cause, the game's request and the end of its stderr.
func (g *Program) Score(ctx context.Context, params []string, t train.Trial) (float64, error) {
	request := t.Request(params)
	if s, inSeries := ctx.Value(seriesKey{}).(*series); inSeries {
		return g.play(ctx, s, request)
	}
	for {
		var s series
		score, err := g.play(ctx, &s, request)
		if err == nil {
			err = s.confirm(ctx)
		}
		// Doubt comes of learning that the game exits early or varies, so it does not last.
		if err != nil || !s.doubtful {
			return score, err
		}
	}
}

// play plays the next game of a series.
func (g *Program) play(ctx context.Context, s *series, request []byte) (float64, error) {
	s.program = g
	for {
		if s.process == nil {
			p, err := g.take()
			if err != nil {
				return 0, err
			}
			s.process = p
		}
		p := s.process
		a, err := g.ask(ctx, p, request)
		if errors.Is(err, errExited) {
			// Among several lines, one may have been a stray, and the last game unplayed.
			s.doubtful = s.doubtful || p.unconfirmed > 1
			g.exitsEarly.Store(true)
			p.end()
			s.process = nil
			continue
		}
		if err != nil {
			return 0, s.fail(ctx, err, p.unconfirmed)
		}
		p.remember(a)
		switch {
		case g.exitsEarly.Load(): // so that there is no such doubt again
			err = s.confirm(ctx)
		case s.eager:
			err = s.confirmIfIdle(ctx)
		}
		return a.score, err
	}
}

// ask has a process play one game, and gives a hint if a new one is silent for long.
func (g *Program) ask(ctx context.Context, p *process, request []byte) (answer, error) {
	if p.last.request == nil {
		timer := subprocess.AfterAwake(hintAfter, func() { g.hint.Do(g.hintAtSilence) })
		defer timer.Stop()
		return p.ask(ctx, request, g.timeout)
	}
	a, err := p.ask(ctx, request, g.timeout)
	g.warmGames.Add(1)
	g.warmTime.Add(int64(a.took))
	return a, err
}

func (g *Program) hintAtSilence() {
	g.note(fmt.Sprintf("note: no answer from the game yet, and it has %v. %s.", g.timeout, flushHint))
}

// noteFirst shows the first failure that stops nothing. Only here does the user see its stderr.
func (g *Program) noteFirst(failure *train.Failure) {
	g.firstFailure.Do(func() { g.note(fmt.Sprintf("warning: %v\nFurther failures are only counted.", failure)) })
}

// take returns an idle process, or a new one.
func (g *Program) take() (*process, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := len(g.idle) - 1
	if last < 0 {
		return startProcess(g.command)
	}
	p := g.idle[last]
	g.idle = g.idle[:last]
	return p, nil
}

// keep keeps a process for later games.
func (g *Program) keep(p *process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.idle = append(g.idle, p)
}

// Close lets the idle processes exit, and then ends what is left of them.
func (g *Program) Close() {
	for _, p := range g.idle {
		p.CloseInput() // which asks it to exit
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitTime)
	defer cancel()
	for _, p := range g.idle {
		select {
		case <-p.Exited:
		case <-ctx.Done():
		}
		p.end()
	}
	g.idle = nil
}
