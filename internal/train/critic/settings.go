package critic

import (
	"errors"
	"fmt"

	"stackwright/board"
	"stackwright/internal/config"
	"stackwright/weights"
)

// Settings are all that a run's path depends on.
type Settings struct {
	Name  string      `json:"name"`
	Rules board.Rules `json:"rules"`
	Seed  uint64      `json:"seed"`
	// From supplies the shortlist.
	From *weights.Policy `json:"from"`
}

// Check returns an error that names the first setting out of range.
func (s *Settings) Check() error {
	if s.From == nil || s.From.Weights == nil {
		return errors.New("a critic picks among the best moves of some weights: " +
			"name those with --from, such as --from survivor20")
	}
	if err := s.Rules.Check(); err != nil {
		return err
	}
	if err := config.CheckName(s.Name); err != nil {
		return err
	}
	if err := s.From.Check(); err != nil {
		return err
	}
	if !s.Rules.Endless() {
		return fmt.Errorf("a critic learns to outlast, so it needs --objective survival and no --max-pieces, not %v",
			s.Rules)
	}
	if s.Rules.Searches() {
		return errors.New("a critic cannot play with a preview or hold: leave out --preview and --hold")
	}
	if s.Rules.Movement != board.StraightDrop {
		return fmt.Errorf("a critic picks among straight drops, so it cannot play with the moves %q", s.Rules.Movement)
	}
	if s.Rules.Garbage > 0 {
		return errors.New("a critic cannot play with garbage: leave out --garbage")
	}
	return nil
}

// policy returns the weights with a critic, which may be nil.
func (s *Settings) policy(c *weights.Critic) *weights.Policy {
	p := s.From.Bare()
	p.Name = s.Name
	p.Rules = &s.Rules
	p.Critic = c
	return p
}

// config returns the Config that gives these settings.
func (s *Settings) config() config.Config {
	start := s.From.Bare()
	return config.Config{
		Command:  config.Critic,
		Name:     new(s.Name),
		Seed:     new(s.Seed),
		Start:    start,
		Formulas: start.Formulas,
		Rules:    config.RulesOf(s.Rules),
		Policy:   config.Policy{Timing: new(start.Timing)},
	}
}
