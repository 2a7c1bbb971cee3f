package own

// An answer does not name its request. So one stray number on stdout passes for an answer, and from then on the process
// is out of step: each line is taken for the score of the game after its own. A process that is out of step always owes
// one more line. No score is handed on until one of four checks has shown that its process owes none:
//
//  1. The system shows that the process is idle, and it has printed nothing more. That is free, but it takes Linux,
//     and a program that waits with no timer set, as those in Python, Node, C or a shell do.
//  2. Linux shows that one thread both reads and answers, and that it is back in its read. Then the timers of other
//     threads, such as Java's, do not matter. That is free once the next check has been passed by that thread.
//  3. It plays its last game again, and then one that had another score. Out of step, it would answer both with
//     the score of the last game. That costs two games, and takes a game that repeats.
//  4. Its stdin is closed, and it exits with no more to say. That costs a new process.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"stackwright/internal/subprocess"
)

// confirm checks that a process is in step, which may end it. If there is no error and
// it is not sure, the games since the last check must be played again.
func (g *Program) confirm(ctx context.Context, p *process) (sure bool, err error) {
	if unread, idle := g.awaitIdle(p); idle {
		return true, p.checkNothingFollows(unread)
	}
	differed := false
	reader := g.findReader(p)
	if g.shouldReplay(p, reader) {
		same, err := g.replay(ctx, p)
		switch {
		case errors.Is(err, errExited):
			g.exitsEarly.Store(true)
		case err != nil:
			return false, err
		case same:
			g.repeats.Store(true)
			p.reader = reader // if it is ever found again, its thread alone answered these replays
			return true, nil
		default:
			differed = true
		}
	}
	if p.HasExited() && p.Exit == nil {
		g.exitsEarly.Store(true)
	}
	if err := g.finish(ctx, p); err != nil {
		return false, err
	}
	// It printed a line for each request. If it exited of its own accord, though, one line may have been a stray,
	// and the last request unanswered. That takes at least two requests, of which a replay may be one.
	if differed {
		g.varies.Store(true)
		return false, nil
	}
	return !g.exitsEarly.Load() || p.unconfirmed == 1, nil
}

// awaitIdle gives a process a moment to get from its answer to its next read.
// The moment is halved each time that it passes in vain, since some programs are never seen to be idle.
func (g *Program) awaitIdle(p *process) (unread int, idle bool) {
	const longestWait = 250 * time.Millisecond
	if runtime.GOOS != "linux" {
		return 0, false
	}
	deadline := time.Now().Add(longestWait >> g.idleTimeouts.Load())
	for pause := 20 * time.Microsecond; ; pause *= 2 {
		if unread, idle := p.isIdle(); idle {
			g.idleTimeouts.Store(0)
			return unread, true
		}
		if time.Now().After(deadline) {
			g.idleTimeouts.Add(1)
			return 0, false
		}
		select {
		case <-p.Exited:
			return 0, false
		case <-time.After(min(pause, time.Until(deadline))):
		}
	}
}

// isIdle makes the two checks that are free. If one is passed, unread is the bytes of stdout that are yet to be read.
func (p *process) isIdle() (unread int, idle bool) {
	if p.reader == (subprocess.Reader{}) {
		return p.Idle()
	}
	reader, unread, _ := p.Reader()
	return unread, reader == p.reader
}

// findReader returns the Reader of a process that was not seen to be idle, if that is worth watching.
func (g *Program) findReader(p *process) subprocess.Reader {
	reader, _, found := p.Reader()
	if found && p.reader != (subprocess.Reader{}) && reader != p.reader {
		g.readerChanges.Store(true)
	}
	if g.readerChanges.Load() {
		return subprocess.Reader{}
	}
	return reader
}

// shouldReplay reports whether a replay can tell anything, and is likely to be quicker than a new process.
func (g *Program) shouldReplay(p *process, reader subprocess.Reader) bool {
	if g.varies.Load() || g.exitsEarly.Load() || p.HasExited() {
		return false
	}
	// The first replay also shows that the game does not exit after each answer.
	if !g.repeats.Load() || g.lingers.Load() {
		return true
	}
	if reader != (subprocess.Reader{}) { // so this replay should be its last
		return true
	}
	// A first answer takes a start and a game, and a replay two games.
	meanGame := time.Duration(g.warmTime.Load() / g.warmGames.Load())
	return 2*meanGame < p.firstTime-meanGame
}

// replay reports whether the process repeats its last score, and then a different one. If all its
// scores have been the same, the first is enough: even out of step, it has then given none that is wrong.
func (g *Program) replay(ctx context.Context, p *process) (same bool, err error) {
	for _, before := range []answer{p.last, p.different} {
		if before.request == nil {
			break
		}
		again, err := g.ask(ctx, p, before.request)
		if err != nil || again.score != before.score {
			return false, err
		}
	}
	return true, nil
}

// finish closes the process's stdin, reads its stdout to the end, and ends it.
func (g *Program) finish(ctx context.Context, p *process) error {
	defer p.end()
	stopWatching := context.AfterFunc(ctx, p.Kill)
	defer stopWatching()

	// A line that is owed comes within a game's time limit. A game that is known not to exit is given less.
	limit := g.timeout
	if g.lingers.Load() {
		limit = min(limit, exitTime+2*p.longestTime)
	}
	timer := subprocess.AfterAwake(limit, p.Kill)
	hint := subprocess.AfterAwake(hintAfter+2*p.longestTime, func() {
		g.note("note: waiting for the game to exit, as it should once its stdin is closed.")
	})
	defer hint.Stop()
	exitedFirst := p.HasExited()
	p.CloseInput()
	err := p.checkNoScoreFollows()
	if err == nil {
		<-p.Exited
	}
	_, late := timer.Stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return g.judgeExit(p, exitedFirst, late, limit)
}

// judgeExit returns an error if the way that a process ended shows that it owed an answer.
// exitedFirst says that it had exited before its stdin was closed, and late that it was killed at the limit.
func (g *Program) judgeExit(p *process, exitedFirst, late bool, limit time.Duration) error {
	// Some games always crash or hang at the end of their stdin. In any other, that befell a game that is still owed.
	switch {
	case p.Exit == nil:
		g.endsCleanly.CompareAndSwap(false, !exitedFirst)
	case late && g.endsCleanly.Load():
		return errLate(limit)
	case late:
		g.lingers.Store(true)
	case exitedFirst || g.endsCleanly.Load():
		return fmt.Errorf("it ended with %w", p.Exit)
	}
	return nil
}

// checkNoScoreFollows reads stdout to its end. Last lines that are no number do no harm, since they were not owed.
func (p *process) checkNoScoreFollows() error {
	for {
		line, err := p.readLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if _, isNumber := parseScore(line); isNumber {
			return errStray(line)
		}
	}
}
