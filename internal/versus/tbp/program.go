package tbp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"stackwright/board"
	"stackwright/internal/subprocess"
	"stackwright/internal/versus"
)

const (
	// mostIgnored is how many lines a program may print ahead of an answer. Past that it is flooding its stdout.
	mostIgnored = 100_000
	// exitTime is how long a program has to exit by itself, once it is told to quit or has closed its stdout.
	exitTime = time.Second
)

type rulesJSON struct {
	header
	Randomizer string `json:"randomizer"`
}

type playJSON struct {
	header
	Move moveJSON `json:"move"`
}

type newPieceJSON struct {
	header
	Piece string `json:"piece"`
}

// Times are those that a program is given.
type Times struct {
	Think time.Duration // before each suggest
	Limit time.Duration // for each answer
}

// Program is someone's bot, which runs as a process for one game. We are its frontend.
type Program struct {
	ctx          context.Context
	times        Times
	child        *subprocess.Child
	stopWatching func() bool // ctx
	messages     reader
	stderr       subprocess.Tail

	name      string // as it gives it
	ready     bool   // it has accepted the rules, and has had the first position
	suggested []move // in its last answer
	fault     error  // once it has one, it is not spoken to again
}

// Start starts a program, which is killed if the context ends. The caller must End it.
func Start(ctx context.Context, command []string, times Times) (*Program, error) {
	p := &Program{ctx: ctx, times: times}
	child, err := subprocess.Start(command, subprocess.Unbuffered, &p.stderr)
	if err != nil {
		return nil, err
	}
	p.child = child
	p.messages = newReader(child)
	p.stopWatching = context.AfterFunc(ctx, child.Kill)
	return p, nil
}

// Suggest asks for moves, best first. The error says what the program did wrong, now or since it was last asked.
func (p *Program) Suggest(position *versus.Position) ([]versus.Move, error) {
	if !p.ready {
		p.ready = true
		p.exchange("it sent no info", p.readInfo)
		p.exchange("it did not answer rules", p.agreeOnRules)
		p.tell(encodeStart(position))
	}
	if p.fault == nil {
		select {
		case <-time.After(p.times.Think):
		case <-p.ctx.Done():
		}
	}
	p.exchange("it did not answer suggest", p.askForMoves)
	if p.fault != nil {
		return nil, p.fault
	}
	moves := make([]versus.Move, len(p.suggested))
	for i, m := range p.suggested {
		moves[i] = m.placed()
	}
	return moves, nil
}

// Played tells the program which of its suggestions was played, with what spin, and which pieces were then dealt.
func (p *Program) Played(m versus.Move, dealt []board.Piece) {
	// The program hears its own words for the place, as it may not know that others mean the same.
	played := p.suggested[slices.IndexFunc(p.suggested, func(own move) bool { return own.placed().SamePlace(m) })]
	played.spin = m.Spin
	messages := []any{playJSON{header: header{playKind}, Move: played.encode()}}
	for _, piece := range dealt {
		messages = append(messages, newPieceJSON{header: header{newPieceKind}, Piece: piece.String()})
	}
	p.tell(messages...)
}

// Restart tells the program of a position that it did not foresee. The protocol has no other word for garbage.
func (p *Program) Restart(position *versus.Position) { p.tell(header{stopKind}, encodeStart(position)) }

// End ends the program and all that it started, and says what is then known of it.
func (p *Program) End() versus.Account {
	if p.ready && p.fault == nil {
		timer := subprocess.AfterAwake(exitTime, p.child.Kill)
		p.write(header{stopKind}, header{quitKind})
		p.child.CloseInput()
		<-p.child.Exited
		timer.Stop()
	}
	p.stopWatching()
	p.child.Close()
	return versus.Account{Name: p.name, CPUTime: p.child.CPUTime, Stderr: p.stderr.Describe()}
}

// exchange runs a step of the conversation within the time limit, unless there is a fault already.
// It kills a program that fails in it, which is described as ifLate if it takes too long.
func (p *Program) exchange(ifLate string, step func() error) {
	if p.fault != nil {
		return
	}
	timer := subprocess.AfterAwake(p.times.Limit, p.child.Kill) // which ends any wait to read or to write
	p.fault = step()
	if _, late := timer.Stop(); late {
		p.fault = fmt.Errorf("%s within the time limit of %v", ifLate, p.times.Limit)
	}
	if p.fault != nil {
		p.child.Kill()
	}
}

// tell sends messages that have no answer.
func (p *Program) tell(messages ...any) {
	p.exchange("it did not read its input", func() error {
		p.write(messages...)
		return nil
	})
}

func (p *Program) write(messages ...any) {
	for _, m := range messages {
		_ = json.NewEncoder(p.child).Encode(m) // if the program has ended, that shows when its answer is due
	}
}

func (p *Program) readInfo() error {
	info, err := p.await(infoKind)
	if err != nil {
		return err
	}
	var name, version string
	// A program can play without saying who it is.
	_ = info.optional("name", &name)
	_ = info.optional("version", &version)
	p.name = strings.TrimSpace(fmt.Sprintf("%.60s %.60s", name, version))
	return nil
}

func (p *Program) agreeOnRules() error {
	p.write(rulesJSON{header: header{rulesKind}, Randomizer: sevenBag})
	_, err := p.await(readyKind)
	return err
}

func (p *Program) askForMoves() error {
	p.write(header{suggestKind})
	suggestion, err := p.await(suggestionKind)
	if err != nil {
		return err
	}
	p.suggested, err = decodeSuggestion(suggestion.object)
	if err != nil {
		return fmt.Errorf("its suggestion breaks the protocol: %w", err)
	}
	return nil
}

func decodeSuggestion(suggestion object) (moves []move, err error) {
	var list []object
	if err := suggestion.required("moves", &list); err != nil {
		return nil, err
	}
	for _, fields := range list {
		m, err := decodeMove(fields)
		if err != nil {
			return nil, err
		}
		moves = append(moves, m)
	}
	return moves, nil
}

// await returns the program's next message of a kind, and ignores others.
func (p *Program) await(wanted kind) (message, error) {
	for range mostIgnored {
		m, err := p.messages.next()
		switch {
		case errors.Is(err, io.EOF):
			return m, p.explainSilence(wanted)
		case err != nil:
			return m, fmt.Errorf("its output breaks the protocol: %w", err)
		case m.kind == errorKind:
			var reason string
			_ = m.optional("reason", &reason) // it has given up, whatever the reason
			return m, fmt.Errorf("it sent the error %.80q", reason)
		case m.kind == wanted:
			return m, nil
		}
	}
	return message{}, fmt.Errorf("it floods its stdout: %d lines came, and no %s", mostIgnored, wanted)
}

// explainSilence describes a program whose stdout ended where a message was due.
func (p *Program) explainSilence(wanted kind) error {
	timer := subprocess.AfterAwake(exitTime, p.child.Kill)
	<-p.child.Exited
	if _, killed := timer.Stop(); killed {
		return fmt.Errorf("it closed its stdout before it sent %s", wanted)
	}
	if p.child.Exit != nil {
		return fmt.Errorf("it ended with %w before it sent %s", p.child.Exit, wanted)
	}
	return fmt.Errorf("it exited before it sent %s", wanted)
}
