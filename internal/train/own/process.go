package own

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"stackwright/internal/subprocess"
	"stackwright/internal/train"
)

// Past these, a program is flooding its stdout.
const longestLine, mostBlankLines = 4096, 1000

const (
	strayHint = "Stray debug lines on stdout are the commonest mistake: " +
		"print those to stderr, and to stdout only one number for each game"
	flushHint = "A game must read one line at a time, not all of stdin, and flush its stdout after each answer"
)

var (
	errFlood = fmt.Errorf("it floods its stdout, with a line of over %d bytes or over %d blank ones. %s",
		longestLine, mostBlankLines, strayHint)
	// errExited is for a process that exited with 0 after an answer, as it may.
	errExited     = errors.New("it exited")
	errExtraLines = errors.New("it printed more lines than it was sent")
)

func errStray(line string) error {
	return fmt.Errorf("%w, such as %.80q. %s", errExtraLines, line, strayHint)
}

func errLate(limit time.Duration) error {
	return fmt.Errorf("it gave no answer within the time limit of %v, which --game-timeout sets. %s", limit, flushHint)
}

// process is a running game.
type process struct {
	*subprocess.Child
	stdout  *bufio.Reader
	stderr  subprocess.Tail
	request []byte // the last that it was sent
	ended   bool

	// last is its latest answer, and different the latest with another score than that.
	last, different answer
	// unconfirmed counts its answers since it was last known to be in step.
	unconfirmed int
	// reader is as it was before the latest replay that showed it to be in step, or else zero.
	reader subprocess.Reader
	// The time that its first answer took, which includes its start, and the longest that any did.
	firstTime, longestTime time.Duration
}

// answer is what a process said to a request.
type answer struct {
	request []byte // nil if there is no answer yet
	score   float64
	took    time.Duration
}

func startProcess(command []string) (*process, error) {
	p := &process{}
	child, err := subprocess.Start(withoutIdleTimer(command), subprocess.Unbuffered, &p.stderr)
	if err != nil {
		return nil, fmt.Errorf("cannot start the game: %w", err)
	}
	p.Child = child
	p.stdout = bufio.NewReaderSize(child, longestLine)
	return p, nil
}

// withoutIdleTimer tells Node not to tidy its memory while it is idle. It keeps a timer set for
// that, which cannot be told from a game's own, and so would never be seen to wait for input alone.
func withoutIdleTimer(command []string) []string {
	name := filepath.Base(command[0])
	if runtime.GOOS != "linux" || name != "node" && name != "nodejs" {
		return command
	}
	return slices.Concat(command[:1], []string{"--no-memory-reducer"}, command[1:])
}

// end ends the process, and all that it started.
func (p *process) end() {
	if !p.ended {
		p.ended = true
		p.Close()
	}
}

// fail ends the process, and returns the cause with its last request and the end of its stderr.
func (p *process) fail(ctx context.Context, cause error) error {
	p.end()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failure := &train.Failure{Cause: cause, Request: string(bytes.TrimSpace(p.request)), Detail: p.stderr.Describe()}
	if errors.Is(cause, errExtraLines) {
		// Nothing tells which game printed the line, so it is the failure of none, and no batch goes on after it.
		return errors.New(failure.Error())
	}
	return failure
}

// ask has the process play one game.
func (p *process) ask(ctx context.Context, request []byte, limit time.Duration) (answer, error) {
	// Killing the process ends every wait in exchange.
	stopWatching := context.AfterFunc(ctx, p.Kill)
	timer := subprocess.AfterAwake(limit, p.Kill)
	score, err := p.exchange(request)
	took, late := timer.Stop()
	canceled := !stopWatching()
	switch {
	case canceled:
		return answer{}, context.Cause(ctx)
	case late:
		return answer{}, errLate(limit)
	}
	return answer{request: request, score: score, took: took}, err
}

// exchange sends a request, and reads the score.
func (p *process) exchange(request []byte) (float64, error) {
	p.request = request
	_, _ = p.Write(request) // if it has exited, that shows below
	line, err := p.readLine()
	if errors.Is(err, io.EOF) {
		return 0, p.explainExit()
	}
	if err != nil {
		return 0, err
	}
	score, isNumber := parseScore(line)
	if !isNumber {
		return 0, fmt.Errorf("it answered %.80q, which is not one number. %s", line, strayHint)
	}
	if err := p.checkNothingFollows(0); err != nil {
		return 0, err
	}
	return score, train.CheckScore(score)
}

func parseScore(line string) (score float64, isNumber bool) {
	score, err := strconv.ParseFloat(line, 64)
	return score, !errors.Is(err, strconv.ErrSyntax) // one that is out of range is infinite
}

// readLine returns the next line of stdout that is not blank. Its error is io.EOF or errFlood.
func (p *process) readLine() (string, error) {
	for range mostBlankLines + 1 {
		data, err := p.stdout.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		line := strings.TrimPrefix(string(data), "\ufeff") // some programs begin with a byte order mark
		line = strings.TrimSpace(line)
		if line != "" {
			return line, nil
		}
		if err != nil {
			return "", io.EOF
		}
	}
	return "", errFlood
}

// checkNothingFollows looks for a stray line in what has been read of stdout, and in that many bytes more.
func (p *process) checkNothingFollows(unread int) error {
	rest, err := p.stdout.Peek(p.stdout.Buffered() + unread)
	line, _, _ := bytes.Cut(bytes.TrimSpace(rest), []byte("\n"))
	if len(line) > 0 {
		return errStray(string(line))
	}
	if errors.Is(err, bufio.ErrBufferFull) {
		return errFlood
	}
	return nil
}

// explainExit waits for a process whose stdout ended where an answer was due.
func (p *process) explainExit() error {
	<-p.Exited
	switch {
	case p.Exit != nil:
		return fmt.Errorf("it ended with %w before it answered", p.Exit)
	case p.last.request == nil:
		return errors.New("it exited with 0, but gave no answer on its stdout")
	}
	return errExited
}

// remember notes an answer whose score will be used.
func (p *process) remember(a answer) {
	if p.last.request == nil {
		p.firstTime = a.took
	} else if a.score != p.last.score {
		p.different = p.last
	}
	p.last = a
	p.longestTime = max(p.longestTime, a.took)
	p.unconfirmed++
}
