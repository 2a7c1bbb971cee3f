// Package progress shows how a run is going: a bar on a terminal, and otherwise
// plain lines that grow rarer, so that a night's log stays short.
package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"stackwright/internal/run"
	"stackwright/internal/words"
)

// Meter is the display. It is safe for concurrent use.
type Meter struct {
	out *os.File
	mu  sync.Mutex
	bar *progressbar.ProgressBar // nil unless out is a terminal

	// Set by Start.
	pieces  func() int64
	workers func() string
	status  run.Status
	began   time.Time
	already float64 // the share of the run that was over then
	logged  time.Time
	stop    chan struct{}
}

const barSteps = 1000

// New returns a meter that shows nothing but notes until it is started.
func New(out *os.File) *Meter { return &Meter{out: out} }

// Note prints a line without disturbing the bar.
func (m *Meter) Note(line string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bar != nil {
		_ = m.bar.Clear() // a display that fails must not stop a run
	}
	fmt.Fprintln(m.out, line)
}

// Start begins to show progress. pieces counts those simulated; workers
// describes a cluster's, and may be nil.
func (m *Meter) Start(pieces func() int64, workers func() string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pieces, m.workers, m.began, m.stop = pieces, workers, time.Now(), make(chan struct{})
	m.logged = m.began.Add(-4 * time.Second)
	if term.IsTerminal(int(m.out.Fd())) && os.Getenv("TERM") != "dumb" {
		m.bar = progressbar.NewOptions(barSteps+1, progressbar.OptionSetWriter(m.out), progressbar.OptionSetWidth(10),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true))
	}
	go func(stop chan struct{}) {
		for tick := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-stop:
				return
			case <-tick:
				m.show()
			}
		}
	}(m.stop)
}

// Update takes the run's latest status.
func (m *Meter) Update(s run.Status) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.status.Done == nil {
		m.already = s.Done()
	}
	m.status = s
}

// Stop removes the display.
func (m *Meter) Stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.stop)
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	m.bar, m.status = nil, run.Status{}
}

func (m *Meter) show() {
	workers := ""
	if m.workers != nil { // before the lock, since the cluster takes its own and then ours, to write notes
		workers = m.workers()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.status.Done == nil {
		return
	}
	elapsed, done := time.Since(m.began), m.status.Done()
	line := m.describe(elapsed, done)
	if time.Since(m.logged) >= min(max(5*time.Second, elapsed/4), 30*time.Minute) {
		m.logged = time.Now()
		switch stamp := elapsed.Round(time.Second); {
		case m.bar == nil:
			fmt.Fprintf(m.out, "%v: %s\n", stamp, strings.TrimSuffix(line+"; "+workers, "; "))
		case workers != "": // too long to fit beside the bar
			_ = m.bar.Clear()
			fmt.Fprintf(m.out, "%v: %s\n", stamp, workers)
		}
	}
	if m.bar != nil {
		if width, _, err := term.GetSize(int(m.out.Fd())); err == nil && width > 24 {
			line = fmt.Sprintf("%.*s", width-21, line)
		}
		m.bar.Describe(line + "\x1b[K")
		_ = m.bar.Set(int(barSteps * max(done, 0)))
	}
}

func (m *Meter) describe(elapsed time.Duration, done float64) string {
	s := m.status
	line := fmt.Sprintf("gen %d", s.Generation)
	if s.Generation > 0 {
		line += ", best " + words.Figure(s.Champion.Fitness)
	}
	if s.Champion.Estimate {
		line += " (est.)"
	}
	line += fmt.Sprintf(", %.1f M pieces/s", float64(m.pieces())/1e6/elapsed.Seconds())
	switch {
	case s.Testing:
		line += ", final test"
	case done > m.already:
		line += fmt.Sprintf(", %v left", time.Duration(min(float64(elapsed)*(1-done)/(done-m.already), 1e18)).Round(time.Second))
	}
	return line
}
