package own

import (
	"context"
	"errors"
	"iter"

	"stackwright/internal/train"
)

// series is games that one goroutine plays in a row. A Program gives them to one process, and confirms
// their scores together. It travels in the context, so that it passes through any train.Scorer.
type series struct {
	program *Program
	process *process // nil before the first game, and after a failure or a check
	// doubtful says that some scores can no longer be confirmed.
	doubtful bool
	// eager has each score confirmed at once where that is free, so that a failure casts no doubt on those before it.
	eager bool
}

type seriesKey struct{}

// confirm confirms the scores so far, and gives up the process.
func (s *series) confirm(ctx context.Context) error {
	p := s.process
	if p == nil {
		return nil
	}
	sure, err := s.program.confirm(ctx, p)
	if err != nil {
		return s.fail(ctx, err, p.unconfirmed-1)
	}
	s.process = nil
	s.doubtful = s.doubtful || !sure
	if !p.ended {
		p.unconfirmed = 0
		s.program.keep(p)
	}
	return nil
}

// confirmIfIdle confirms the scores so far if that costs no game and no new process.
func (s *series) confirmIfIdle(ctx context.Context) error {
	p := s.process
	unread, idle := s.program.awaitIdle(p)
	if !idle {
		return nil
	}
	if err := p.checkNothingFollows(unread); err != nil {
		return s.fail(ctx, err, p.unconfirmed-1)
	}
	p.unconfirmed = 0
	return nil
}

// fail gives up the process, and returns the error for the latest game. earlier counts the scores before that
// game that are not confirmed. Any of them may be a stray line, and the failure really that of its game.
func (s *series) fail(ctx context.Context, cause error, earlier int) error {
	p := s.process
	s.process = nil
	s.doubtful = s.doubtful || earlier > 0
	err := p.fail(ctx, cause)
	if failure, isFailure := errors.AsType[*train.Failure](err); isFailure && s.eager {
		s.program.noteFirst(failure)
	}
	return err
}

// playSeries plays the trials whose indexes it is handed, and stores each outcome under its index.
// Unless it returns nil, no outcome may be used.
func (l *Local) playSeries(ctx context.Context, b train.Batch, indexes iter.Seq[int], outcomes []train.Outcome) error {
	s := series{eager: b.KeepGoing}
	defer func() {
		if s.process != nil {
			s.process.end()
		}
	}()
	inSeries := context.WithValue(ctx, seriesKey{}, &s)
	var open []int // the trials whose outcomes are not confirmed
	var inDoubt []int
	for i := range indexes {
		if err := l.playTrial(inSeries, b, i, outcomes); err != nil {
			return err
		}
		l.played.Add(1)
		open = append(open, i)
		if s.process == nil || s.process.unconfirmed == 0 {
			inDoubt = append(inDoubt, s.takeDoubt(open)...)
			open = nil
		}
	}
	if err := s.confirm(ctx); err != nil {
		if asOutcome(b, err) == nil {
			return err
		}
		s.doubtful = true // since the game that failed may have been a replay
	}
	for _, i := range append(inDoubt, s.takeDoubt(open)...) {
		// This is outside the series, so each is confirmed by itself.
		if err := l.playTrial(ctx, b, i, outcomes); err != nil {
			return err
		}
	}
	return nil
}

// takeDoubt returns the trials since it was last called if they are in doubt, and otherwise none.
func (s *series) takeDoubt(trials []int) []int {
	if !s.doubtful {
		return nil
	}
	s.doubtful = false
	return trials
}

// playTrial plays trial i, and stores its outcome.
func (l *Local) playTrial(ctx context.Context, b train.Batch, i int, outcomes []train.Outcome) error {
	score, err := l.Score(ctx, b.Params, b.Trials[i])
	failure := asOutcome(b, err)
	if err != nil && failure == nil {
		return err
	}
	outcomes[i] = train.Outcome{Score: score, Failure: failure}
	return nil
}

// asOutcome returns the error as a failure that the batch goes on after, or nil if it is none.
func asOutcome(b train.Batch, err error) *train.Failure {
	failure, isFailure := errors.AsType[*train.Failure](err)
	if !isFailure || !b.KeepGoing {
		return nil
	}
	return failure
}
