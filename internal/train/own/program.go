package own

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"stackwright/internal/base/family"
	"stackwright/internal/base/words"
	"stackwright/internal/train"
)

const (
	// DefaultTimeout is how long one game may take.
	DefaultTimeout = 5 * time.Minute
	// Past these, a program is flooding its stdout.
	longestLine, mostBlankLines = 4096, 1000
	// A new process's first answers are each followed by a wait, for a stray line to show.
	watchedAnswers, watchTime = 3, 5 * time.Millisecond
	// hintAfter is the silence of a new process after which the user gets a hint.
	hintAfter = 10 * time.Second
	// farewellTime is how long a process has to exit once its stdin is closed.
	farewellTime = time.Second
)

const strayHint = "Stray debug lines on stdout are the commonest mistake: print those to stderr, and to stdout only one number for each game"

// Program is a user's game as a command. It keeps a process for each caller that is in Score at once.
type Program struct {
	command []string
	timeout time.Duration
	note    func(string)
	hint    sync.Once
	family  family.Family
	mu      sync.Mutex
	idle    []*process
}

// NewProgram returns the game of a command that exists. note is told of what is no error.
func NewProgram(command []string, timeout time.Duration, note func(string)) (*Program, error) {
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("cannot start the game: %w", err)
	}
	return &Program{command: command, timeout: timeout, note: note}, nil
}

// process is a running game.
type process struct {
	*family.Child
	lines    chan line // closed at the end of its stdout
	stderr   tail
	answered int
	request  []byte // the last that it was sent, or nil
}

// line is one of a game's stdout that is not blank, or the error of a flood.
type line struct {
	text string
	more bool // the next one came with it
	err  error
}

// tail keeps the end of what is written to it. It is read once the process has ended.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const keep = 2000
	*t = append(*t, p[max(0, len(p)-keep):]...)
	*t = (*t)[max(0, len(*t)-keep):]
	return len(p), nil
}

// take returns an idle process, or a new one.
func (g *Program) take(fresh bool) (p *process, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := len(g.idle) - 1; last >= 0 && !fresh {
		p, g.idle = g.idle[last], g.idle[:last]
		return p, nil
	}
	p = &process{lines: make(chan line, 1)}
	// Python would otherwise hold back an answer until its buffer is full.
	if p.Child, err = g.family.Start(g.command, []string{"PYTHONUNBUFFERED=1"}, &p.stderr, func() {}); err != nil {
		return nil, fmt.Errorf("cannot start the game: %w", err)
	}
	go p.readLines()
	return p, nil
}

func (p *process) readLines() {
	defer close(p.lines)
	in := bufio.NewReaderSize(p.Out, longestLine)
	for blanks := 0; ; blanks++ {
		data, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) || blanks > mostBlankLines {
			p.lines <- line{err: fmt.Errorf("it floods its stdout, with a line of over %d bytes or over %d blank ones. %s", longestLine, mostBlankLines, strayHint)}
			return
		}
		if text := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")); text != "" {
			rest, _ := in.Peek(in.Buffered()) // which cannot fail
			p.lines <- line{text: text, more: len(bytes.TrimSpace(rest)) > 0}
			blanks = 0
		}
		if err != nil {
			return
		}
	}
}

// end ends the process, and all that it started.
func (p *process) end() {
	p.Close()
	for range p.lines { // which lets readLines return
	}
}

// errRetired is for a process that exited with 0 after an answer.
var errRetired = errors.New("it exited")

// Score is a train.Scorer. Its error has the cause, the game's request and the end of its stderr.
func (g *Program) Score(ctx context.Context, params []string, t train.Trial) (float64, error) {
	for fresh := false; ; fresh = true {
		p, err := g.take(fresh)
		if err != nil {
			return 0, err
		}
		score, err := g.ask(ctx, p, t.Request(params))
		if err == nil {
			g.mu.Lock()
			defer g.mu.Unlock()
			g.idle = append(g.idle, p)
			return score, nil
		}
		if p.end(); ctx.Err() != nil {
			return 0, context.Cause(ctx)
		} else if !errors.Is(err, errRetired) {
			return 0, fmt.Errorf("the game failed: %w.\nIts weights and seed: %s%s", err, p.request, p.lastWords())
		}
	}
}

func (p *process) lastWords() string {
	text := "Its stderr ends with:"
	for row := range strings.Lines(strings.TrimSpace(string(p.stderr))) {
		text += "\n  " + words.Plain(strings.ReplaceAll(strings.TrimRight(row, "\r\n"), "\t", "    "))
	}
	if !strings.Contains(text, "\n") {
		return "Its stderr is empty."
	}
	return text
}

func errStray(l line) error {
	if l.err != nil {
		return l.err
	}
	return fmt.Errorf("it printed more lines than it was sent, such as %.80q. %s", l.text, strayHint)
}

// ask has a process play one game.
func (g *Program) ask(ctx context.Context, p *process, request []byte) (score float64, err error) {
	select {
	case l, open := <-p.lines:
		if open {
			return 0, errStray(l)
		}
	default:
	}
	p.request = request
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, p.Kill) // which ends every wait below
	defer func() {
		if !spare() {
			err = fmt.Errorf("it gave no answer within the time limit of %v, which --game-timeout sets. %s", g.timeout, flushHint)
		}
	}()
	if p.answered == 0 {
		defer time.AfterFunc(hintAfter, func() { g.hint.Do(g.hintAtSilence) }).Stop()
	}
	_, _ = p.In.Write(request) // if it has exited, that shows below
	l, open := <-p.lines
	if !open {
		<-p.Exited
	}
	switch {
	case open:
		return p.accept(l)
	case p.Exit != nil:
		return 0, fmt.Errorf("it ended with %w before it answered", p.Exit)
	case p.answered == 0:
		return 0, errors.New("it exited with 0, but gave no answer on its stdout")
	}
	return 0, errRetired
}

const flushHint = "A game must read one line at a time, not all of stdin, and flush its stdout after each answer"

func (g *Program) hintAtSilence() {
	g.note(fmt.Sprintf("note: no answer from the game yet, and it has %v. %s.", g.timeout, flushHint))
}

// accept returns the score in a line. A stray line that is a number too would shift every later answer, so it looks for signs of one.
func (p *process) accept(l line) (float64, error) {
	score, err := strconv.ParseFloat(l.text, 64)
	switch {
	case l.err != nil:
		return 0, l.err
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("it answered %.80q, which is not one number. %s", l.text, strayHint)
	case p.answered > 0 && p.Unread() >= len(p.request):
		return 0, errStray(l)
	}
	if p.answered++; l.more || p.answered <= watchedAnswers {
		select {
		case next, open := <-p.lines:
			if open {
				return 0, errStray(next)
			}
		case <-time.After(watchTime):
		}
	}
	return score, train.CheckScore(score)
}

// Close lets the idle processes exit, and then ends what is left of them.
func (g *Program) Close() {
	for _, p := range g.idle {
		_ = p.In.Close() // which asks it to exit
	}
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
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
