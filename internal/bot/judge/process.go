package judge

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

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
	var late, over atomic.Bool
	started := time.Now()
	bot, err := g.family.Start(g.Command, nil, &stderr, func() { over.Store(true) })
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot start the bot: %w", err)
	}
	defer bot.Close()
	defer time.AfterFunc(g.TimeLimit, func() { late.Store(!over.Load()); bot.Kill() }).Stop()
	defer context.AfterFunc(ctx, bot.Kill)()

	out := newReferee(bot.Out, bot.In).converse(deal, g.Orientations)
	if out.Verdict != Accepted && !out.silent {
		bot.Kill()
	}
	<-bot.Exited
	out.Stderr, out.Time = string(stderr), time.Since(started)
	switch exit := bot.Exit; {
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
