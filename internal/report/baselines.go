package report

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stackwright/board"
	"stackwright/internal/atomicfile"
	"stackwright/internal/run"
	"stackwright/internal/textfile"
	"stackwright/internal/train"
	"stackwright/sim"
	"stackwright/weights"
)

// Baseline is a published controller under a run's rules.
type Baseline struct {
	Name string `json:"name"`
	// Score is nil unless the effort was enough for a sound figure.
	Score  *weights.Score `json:"score,omitempty"`
	Effort int64          `json:"effort"` // the pieces that it was allowed
}

// Published lists the shipped weights that others made.
var Published = []string{"lee", "dellacherie", "eltetris", "bcts", "dt10", "dt20"}

// standardTable holds their scores under the usual rules, keyed by the rules'
// description. Some take billions of pieces. Command tabulate writes it.
//
//go:embed baselines.json
var standardTable []byte

// Baselines returns the published controllers' scores. It spends up to effort pieces
// on each that is neither in the table nor in the user's cache, unless a like
// effort has failed before.
func Baselines(ctx context.Context, local *sim.Local, rules board.Rules, effort int64) []Baseline {
	const retryFactor = 4 // how much greater an effort must be than one that failed
	var table map[string][]Baseline
	if err := json.Unmarshal(standardTable, &table); err == nil && table[rules.String()] != nil {
		return table[rules.String()]
	}
	baselines := readCache(rules)
	changed := false
	for i, known := range baselines {
		worthTrying := known.Score == nil && effort > 0 && effort >= retryFactor*known.Effort
		if !worthTrying || ctx.Err() != nil {
			continue
		}
		measured, err := ScoreBaseline(ctx, local, rules, known.Name, effort)
		if err == nil { // otherwise the page says that it has no score
			baselines[i] = measured
			changed = true
		}
	}
	if changed {
		writeCache(rules, baselines)
	}
	return baselines
}

// MoveCost returns what a published controller's move costs under the rules.
func MoveCost(rules board.Rules) int64 { return sim.MoveCost(rules, &weights.Player{}) }

// cachePath returns the file for the scores under these rules, or "" if the user has no cache.
func cachePath(rules board.Rules) string {
	const version = "baselines-1" // changes with the way that they are scored or played
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	name := strings.NewReplacer(", ", "_", ",", "-", " ", "-").Replace(rules.String())
	return filepath.Join(dir, "stackwright", version, name+".json")
}

// readCache returns all the published controllers, each with what the user's cache knows of it.
func readCache(rules board.Rules) []Baseline {
	var cached []Baseline
	data, err := textfile.Read(cachePath(rules))
	if err != nil || json.Unmarshal(data, &cached) != nil {
		cached = nil
	}
	baselines := make([]Baseline, len(Published))
	for i, name := range Published {
		baselines[i].Name = name
		if i < len(cached) && cached[i].Name == name {
			baselines[i] = cached[i]
		}
	}
	return baselines
}

// writeCache ignores any failure: without a cache, the baselines are only scored again.
func writeCache(rules board.Rules, baselines []Baseline) {
	path := cachePath(rules)
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o755) != nil {
		return
	}
	data, _ := json.Marshal(baselines) // all figures are finite
	_ = atomicfile.Write(path, data)
}

var errEffortSpent = errors.New("the effort is spent")

// ScoreBaseline scores a published controller with about effort pieces at most.
func ScoreBaseline(
	ctx context.Context, local *sim.Local, rules board.Rules, name string, effort int64,
) (Baseline, error) {
	const precision, mostForGames = 0.1, 100_000_000
	baseline := Baseline{Name: name, Effort: effort}
	policy, err := weights.Shipped(name)
	if err != nil {
		return baseline, err
	}
	player, err := policy.Player()
	if err != nil {
		return baseline, err
	}
	// The evaluation has no Limit, and is abandoned if it costs too much. An estimate that is made
	// to fit a limit misses rare deaths, and then understates its own error.
	ctx, stop := run.WithinPieces(ctx, local.Pieces, 2*effort, errEffortSpent)
	defer stop()
	evaluation := sim.Evaluation{
		Rules:     rules,
		Seed:      train.Evaluation.Seed(0),
		Pieces:    min(effort, mostForGames),
		Precision: precision,
	}
	score, err := sim.Evaluate(ctx, local, evaluation, player)
	if errors.Is(err, errEffortSpent) {
		return baseline, nil
	}
	if err != nil {
		return baseline, err
	}
	if summary := score.Summary(rules); isFitToDraw(rules, summary) {
		baseline.Score = summary
	}
	return baseline, nil
}

func isFitToDraw(rules board.Rules, s *weights.Score) bool {
	const mostError, fewestGames = 0.15, 16
	if s.Floor || cutShort(rules, s) {
		return false
	}
	errorIsKnown := s.Estimate || s.Games >= fewestGames
	return errorIsKnown && s.Stderr <= mostError*s.Mean
}

// cutShort reports whether games that the rules leave endless were ended by the default cap.
func cutShort(rules board.Rules, s *weights.Score) bool {
	return rules.Endless() && s.Capped > 0
}
