// Package own tunes a user's own game: any program or function that scores named parameters on a seed.
// It makes that game a search.Problem, and the search a train.Trainer. It also runs the user's program.
package own

import (
	"fmt"

	"stackwright/ga"
	"stackwright/internal/train"
	"stackwright/tuner/search"
	"stackwright/weights"
)

// Kind names this trainer in a checkpoint.
const Kind = "own"

// State is a tuning between two generations. It is a train.Trainer.
type State struct {
	Settings Settings `json:"settings"`
	// Search has its effort as effort.go says. A candidate is a value for each parameter.
	Search search.State[[]float64] `json:"search"`
	Games  int64                   `json:"games"` // played, in training and validation
	// First is the champion of the first generation, in a run that has no start.
	First []float64 `json:"first,omitempty"`
	// Failures are those of the Games that failed.
	Failures train.Failures `json:"failures,omitzero"`
	// FailedInARow counts the seeds of the latest generations in which no game gave a score.
	FailedInARow int `json:"failed_in_a_row,omitempty"`
	// Credit is the games saved up for the next validation.
	Credit float64 `json:"credit"`
	Trend  trend   `json:"trend,omitempty"`
	// Variance is that among the candidates' fitnesses, lately.
	Variance float64 `json:"variance,omitempty"`
	// Average is a running average of the search's centre, as genes. Age is about how many generations it spans.
	Average []float64 `json:"average"`
	Age     float64   `json:"age,omitempty"`
	Title   title     `json:"title,omitzero"`
	// Spread is each gene's standard deviation as of the last validation.
	Spread []float64 `json:"spread,omitempty"`
	// Scouted is the gene that the next scouts try.
	Scouted int `json:"scouted,omitempty"`
	// Fingerprint is nil until a generation has been played.
	Fingerprint *fingerprint `json:"fingerprint,omitempty"`
}

// Start returns the state before the first generation.
func Start(s Settings) (*State, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	space := s.space()
	origin := space.Start()
	if !s.populationAdapts() {
		s.Population = s.firstPopulation()
	}
	optimizer, err := s.NewOptimizer(ga.Config{
		Algorithm:  s.Algorithm,
		Population: s.firstPopulation(),
		Start:      origin,
		Sigma:      1, // the space has each parameter's own
		Reach:      space.Reach(),
		Seed:       uint64(train.Searching.Seed(s.Seed)),
	})
	if err != nil {
		return nil, err
	}
	if adjustable, ok := optimizer.(ga.Adjustable); ok {
		adjustable.SetDeviations(s.firstSpread(space))
	}

	state := &State{Settings: s, Average: origin}
	state.Search.Effort = 1
	if len(s.Start) > 0 {
		state.Search.Champion.Holder = space.Weights(origin)
		state.Search.Champion.IsStart = true
	}
	state.Search.Optimizer, err = ga.Save(optimizer)
	return state, err
}

// Check returns an error unless a stored state has sound settings.
func (s *State) Check() error { return s.Settings.Check() }

// Progress implements train.Trainer. Its work is counted in games,
// and its LastCost is exactly that of the next generation.
func (s *State) Progress() train.Progress {
	champion := &s.Search.Champion
	return train.Progress{
		Generation: s.Search.Generation,
		Work:       s.Games,
		LastCost:   s.plan().cost(),
		Fitness:    champion.Fitness,
		Stderr:     champion.Stderr,
		Evidence:   champion.Evidence,
		Failures:   s.Failures,
	}
}

// About implements train.Trainer.
func (s *State) About() train.About {
	set := &s.Settings
	return train.About{
		Kind:     Kind,
		Name:     set.Name,
		Game:     set.Game(),
		Seed:     set.Seed,
		Method:   string(set.Algorithm),
		Detail:   set.describePopulation(),
		Subject:  fmt.Sprint(len(set.Params), " parameters"),
		Features: set.Params,
		Weights:  set.Params,
		Tracks:   train.Tracks{Title: "Each parameter's path", Axis: "value at the search's centre"},
		DiversityNote: "The root mean square distance of the candidates. " +
			"Each parameter counts in its first generation's standard deviations.",
		MoveCost: 1,
		NextStep: s.nextStep,
		Config:   set.config(),
	}
}

// Best implements train.Trainer.
func (s *State) Best() *weights.Policy {
	values := s.champion()
	if values == nil {
		return nil
	}
	set := &s.Settings
	best := &weights.Policy{Name: set.Name, Weights: weights.Vector{}, OwnGame: true, Base: set.Base}
	best.Integers = set.Integers()
	best.Minimize = set.Minimize
	for i, name := range set.Params {
		best.Weights[name] = values[i]
	}
	best.Origin = fmt.Sprintf("evolve: %s, seed %d, %s, %d generations, %d games",
		set.Algorithm, set.Seed, set.describePopulation(), s.Search.Generation, s.Games)
	if len(set.Start) > 0 {
		best.Origin += ", from given weights"
	}
	return best
}
