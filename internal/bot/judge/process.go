package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

// drainTime is how long a dead bot's pipes may stay open, held by a process that it left.
const drainTime = 200 * time.Millisecond

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const keep = 600
	*h = append(*h, p[:min(len(p), keep-len(*h))]...)
	return len(p), nil
}

// playOne runs the bot for one game. The error is for a bot that cannot be started.
func (g *Grader) playOne(ctx context.Context, deal Deal) (Outcome, error) {
	var stderr head
	cmd := exec.Command(g.Command[0], g.Command[1:]...)
	cmd.Stderr, cmd.WaitDelay = &stderr, drainTime
	toBot, err := cmd.StdinPipe()
	if err != nil {
		return Outcome{}, err
	}
	// Our own pipe, since exec's would close as the bot exits, with its last answer unread.
	fromBot, botOut, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	defer fromBot.Close()
	cmd.Stdout = botOut
	started := time.Now()
	err = g.family.start(cmd)
	_ = botOut.Close() // the bot has its own copy
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot start the bot: %w", err)
	}
	defer g.family.release(cmd)

	var exit error
	var late atomic.Bool
	exited := make(chan struct{})
	kill := func() { g.family.kill(cmd) }
	timer := time.AfterFunc(g.TimeLimit, func() { late.Store(true); kill() })
	defer context.AfterFunc(ctx, kill)()
	go func() {
		awaitExit(cmd, func() { timer.Stop(); kill() })
		if exit = cmd.Wait(); errors.Is(exit, exec.ErrWaitDelay) {
			exit = nil
		}
		timer.Stop()
		kill()
		_ = fromBot.SetReadDeadline(time.Now().Add(drainTime)) // not every system has deadlines
		close(exited)
	}()

	out := newReferee(fromBot, toBot).converse(deal, g.Orientations)
	if out.Verdict != Accepted && !out.silent {
		kill()
	}
	<-exited
	out.Stderr, out.Time = string(stderr), time.Since(started)
	switch {
	case late.Load():
		out.overran(g.TimeLimit)
	case out.Verdict != Accepted && !out.silent:
	case exit != nil && out.Verdict == Accepted:
		out.Verdict, out.Reason = RuntimeError, fmt.Sprintf("the bot won, but then ended with %v: it must exit with 0 after W", exit)
	case exit != nil:
		out.Verdict, out.Reason = RuntimeError, fmt.Sprintf("the bot ended with %v before it answered piece %d", exit, len(out.Sent))
	}
	return out, nil
}
