package report

import (
	"context"
	"time"

	"stackwright/board"
	"stackwright/internal/run"
	"stackwright/sim"
)

// Under a time limit, scoring the published controllers may take this share of it in all,
// and no more than longestOverrun once the run is over.
const (
	baselinesTimeShare = 0.02
	longestOverrun     = time.Second
)

// pageKind says at what point of a run its page is drawn.
type pageKind int

const (
	livePage pageKind = iota // between generations: it reloads itself, and baselines may be scored for it
	busyPage                 // while games are played: it reloads itself, and has only the baselines that are known
	lastPage                 // once the run has stopped
)

// keeper draws the report of a run that this process has open.
type keeper struct {
	run     *run.Run
	local   *sim.Local
	redraws run.Throttle
	drawn   int           // the generation that the page shows
	spent   time.Duration // on scoring the published controllers

	// history has the records up to the bookmark, so that a redraw reads only the new ones.
	history  history
	bookmark run.Bookmark
}

// Keeper returns a listener that keeps a run's report up to date.
func Keeper(ctx context.Context, r *run.Run, local *sim.Local) run.Listener {
	k := &keeper{run: r, local: local}
	k.redraws = run.Throttle{Share: 0.004, Least: 5 * time.Second, Next: time.Now().Add(2 * time.Second)}
	// The machines are busy during a generation, so that page has only the scores that are known.
	r.Meanwhile(func() { k.drawIfDue(ctx, busyPage) })
	return func(s run.Status) {
		switch {
		case s.Generation == 0: // there is nothing to draw yet
		case s.Phase == run.Tuning:
			k.drawIfDue(ctx, livePage)
		case s.Phase == run.Testing:
			k.drawIfDue(ctx, busyPage)
		default:
			k.draw(ctx, lastPage)
		}
	}
}

// Redraw writes the report of a finished run that this process has open.
func Redraw(ctx context.Context, r *run.Run, local *sim.Local) {
	k := &keeper{run: r, local: local}
	k.draw(ctx, lastPage)
}

// effort returns the pieces for each published controller: a small share of the run's,
// once that is past its first seconds.
func (k *keeper) effort(rules board.Rules) int64 {
	const most = 1_000_000_000
	if k.run.Final == nil && k.run.Elapsed < 30*time.Second {
		return 0
	}
	least := min(200_000, 1_000_000/MoveCost(rules))
	share := k.run.Trainer.Progress().Work / 1000
	return min(max(share, least), most)
}

// drawIfDue draws the page, if it is behind the run and it is not too soon.
func (k *keeper) drawIfDue(ctx context.Context, kind pageKind) {
	if k.drawn != k.run.Generation() {
		k.redraws.IfDue(func() { k.draw(ctx, kind) })
	}
}

func (k *keeper) draw(ctx context.Context, kind pageKind) {
	if err := k.run.EachNewRecord(&k.bookmark, k.history.add); err != nil {
		k.run.SaveReport(nil, err)
		return
	}
	view := viewWithoutHistory(k.run)
	view.history = k.history
	view.Live = kind != lastPage
	var baselines []Baseline
	if rules := view.game().Rules; rules != nil {
		effort := k.effort(*rules)
		if kind == busyPage {
			effort = 0
		}
		baselines = k.baselines(ctx, *rules, effort, view.Live)
	}
	k.run.SaveReport(Page([]Run{view}, baselines))
	k.drawn = k.run.Generation()
}

// baselines returns the published controllers' scores, without those for which a time limit leaves no room.
func (k *keeper) baselines(ctx context.Context, rules board.Rules, effort int64, live bool) []Baseline {
	if limit := k.run.Limits.Time; limit > 0 {
		room := longestOverrun
		if live {
			room = (limit - k.run.Elapsed) / 2 // the rest is for the run itself
		}
		allowed := time.Duration(baselinesTimeShare*float64(limit)) - k.spent
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, min(room, allowed))
		defer cancel()
	}
	began := time.Now()
	baselines := Baselines(ctx, k.local, rules, effort)
	k.spent += time.Since(began)
	return baselines
}
