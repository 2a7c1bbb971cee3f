// Package tune tunes weights in our simulator. It makes our game a search.Problem, and that search a train.Trainer.
// Its path depends on the settings alone; limits decide only where on that path a run stops.
package tune

import (
	"cmp"
	"fmt"

	"stackwright/board"
	"stackwright/board/objective"
	"stackwright/ga"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Kind names this trainer in a checkpoint.
const Kind = "weights"

// State is a tuning between two generations. It is a train.Trainer.
type State struct {
	Settings Settings `json:"settings"`
	// Search has its effort in pieces. Its champion's Cost is the pieces in an average game, or 0 if that is not known.
	Search   search.State[*weights.Policy] `json:"search"`
	Stage    Stage                         `json:"stage"`
	Pieces   int64                         `json:"pieces"`    // simulated, in training and validation
	LastCost int64                         `json:"last_cost"` // pieces in the last generation
	// First is the champion of the first generation, in a run that has no start.
	First *weights.Policy `json:"first,omitempty"`
}

// Stage is where the schedule stands.
type Stage struct {
	Height int     `json:"height"` // of the training board
	Began  int     `json:"began"`  // generations before this stage
	Length float64 `json:"length"` // pieces in a good candidate's game
	// Record is the best fitness since the search last restarted, and Began its
	// generation. Only a search without noise restarts.
	Record float64 `json:"record,omitempty"`
	// Strict says that such a search has settled on a bot that misses some orders of the first bag; see isStrict.
	Strict bool `json:"strict,omitempty"`
	// Credit is the pieces saved up for the next validation.
	Credit int64 `json:"credit"`
	// ValidatedOn is the height of the latest validation's board, if that may not be the real one.
	ValidatedOn int `json:"validated_on,omitempty"`
	// Average is that of the search's centres, in genes; see challenger.go.
	Average []float64 `json:"average,omitempty"`
	// Start pools the validations of a warm start.
	Start Pool `json:"start,omitzero"`
	// Risk says how often danger has led to a loss; see risk.go.
	Risk Risk `json:"risk,omitzero"`
}

// Start returns the state before the first generation.
func Start(s Settings) (*State, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	state := &State{Settings: s, Stage: s.firstStage()}
	if s.Start != nil {
		unmixed := s
		unmixed.Whitening = nil // whose rounding would leave a trace in weights that are 0
		start := unmixed.encoding().policy(unmixed.encoding().first().Start)
		if err := start.Check(); err != nil {
			return nil, fmt.Errorf("the starting weights, once fixed and within their ranges: %w", err)
		}
		state.Search.Champion.Holder = start
		state.Search.Champion.IsStart = true
		state.Search.Champion.Cost = s.assumedLength()
	}
	optimizer, err := s.newOptimizer(s.encoding().first(), 0)
	if err != nil {
		return nil, err
	}
	state.Search.Optimizer, err = ga.Save(optimizer)
	return state, err
}

func (s *Settings) firstStage() Stage {
	switch {
	case s.Games > 0:
		return Stage{Height: s.Rules.Height}
	case s.climbs() && s.Rules.Garbage > 0: // the stack needs room for a batch, or games are lost by luck alone
		return Stage{Height: min(s.Rules.ShortestBoard()+board.MaxBatch, s.Rules.Height)}
	case s.climbs():
		return Stage{Height: s.Rules.ShortestBoard()}
	case s.Start != nil:
		return Stage{Height: s.Rules.Height, Length: s.assumedLength()}
	case s.Rules.Endless():
		return Stage{Height: min(max(firstHeight, s.Rules.ShortestBoard()), s.Rules.Height)}
	}
	return Stage{Height: s.Rules.Height}
}

// assumedLength is that of a warm start's games until they are measured: as long as can be.
func (s *Settings) assumedLength() float64 { return float64(s.Rules.Cap()) }

// newOptimizer returns the optimiser that begins after a generation.
func (s *Settings) newOptimizer(c ga.Config, generation int) (ga.Optimizer, error) {
	c.Algorithm = s.Algorithm
	c.Population = s.Population
	c.Logarithms = !objective.Of(s.Rules.Objective).IsRace() // as meritOf has it
	c.Seed = uint64(train.Searching.Seed(s.Seed, uint64(generation)))
	return s.NewOptimizer(c)
}

// Check returns an error unless a stored state has sound settings.
func (s *State) Check() error { return s.Settings.Check() }

func (s *State) validatedOn() int { return cmp.Or(s.Stage.ValidatedOn, s.Settings.Rules.Height) }

// Progress implements train.Trainer.
func (s *State) Progress() train.Progress {
	champion := &s.Search.Champion
	return train.Progress{
		Generation:  s.Search.Generation,
		Work:        s.Pieces,
		LastCost:    s.LastCost,
		Height:      s.Stage.Height,
		ValidatedOn: s.validatedOn(),
		Fitness:     champion.Fitness,
		Stderr:      champion.Stderr,
		Estimate:    champion.Estimate,
		Evidence:    champion.Evidence,
	}
}

// About implements train.Trainer.
func (s *State) About() train.About {
	set := &s.Settings
	names := set.weightNames()
	return train.About{
		Kind:          Kind,
		Name:          set.Name,
		Game:          train.OurGame(set.Rules),
		Seed:          set.Seed,
		Method:        string(set.Algorithm),
		Detail:        set.detail(),
		Subject:       fmt.Sprint(len(names), " weights"),
		Features:      set.Features,
		Weights:       names,
		Tracks:        train.Tracks{Title: "Each weight's path", Axis: "weight at the search's centre"},
		DiversityNote: "The root mean square distance of the candidates, as vectors of length 1.",
		MoveCost:      set.moveCost(),
		NextStep:      set.nextStep,
		Config:        set.config(),
	}
}

// detail says how large the search is.
func (s *Settings) detail() string {
	detail := fmt.Sprint("population ", s.Population)
	if s.Games == 0 {
		return detail
	}
	detail += ", " + words.Int(s.Games) + "-game rounds"
	if s.Rules.Endless() {
		detail += " with a cap of " + words.Int(plainCap) + " pieces a game"
	}
	return detail
}

func (s *Settings) nextStep(f train.Finished) string {
	if objective.Of(s.Rules.Objective).Provable { // with a bag, whatever pieces it was tuned on
		return train.SuggestAfterProof(f, s.Rules)
	}
	return train.SuggestComparing(f, s.Rules)
}

// Best implements train.Trainer.
func (s *State) Best() *weights.Policy {
	if s.Search.Champion.Holder == nil {
		return nil
	}
	set := &s.Settings
	best := *s.Search.Champion.Holder
	best.Rules = &set.Rules
	best.Origin = fmt.Sprintf("evolve: %s, seed %d, population %d, %d generations, %d pieces",
		set.Algorithm, set.Seed, set.Population, s.Search.Generation, s.Pieces)
	if s.validatedOn() < set.Rules.Height {
		best.Origin += fmt.Sprintf(", on %d rows", s.validatedOn())
	}
	if set.Start != nil {
		best.Origin += ", from given weights"
	}
	return &best
}
