package own

import (
	"stackwright/internal/train"
	"stackwright/tuner/search"
)

// validationShare of the training games is spent on validation, once that makes fewestValidationGames.
const validationShare, fewestValidationGames = 0.15, 16

// plan is the games of a generation. They are known beforehand, so a budget is never passed.
type plan struct {
	// All candidates play a round of that many games, and the leaders another.
	candidates, leaders, roundGames int
	// The challenger, and the champion if there is one, each play that many games.
	validated, validationGames int
	// replays show whether the game repeats.
	replays int
	// creditLeft is what will then be saved up for a later validation.
	creditLeft float64
}

// plan returns that of the next generation.
func (s *State) plan() plan {
	population := s.Settings.Population
	p := plan{
		candidates: population,
		leaders:    max(2, search.UsualLeaders(population)),
		roundGames: int(s.Search.Effort),
		validated:  2,
	}
	if s.Search.Champion.Holder == nil {
		p.validated = 1
	}
	p.creditLeft = s.Credit + validationShare*float64(p.trainingGames())
	if s.Search.Generation == 0 || p.creditLeft >= fewestValidationGames { // a run needs a champion at once
		p.validationGames = int(max(p.creditLeft, fewestValidationGames)) / 2
		p.creditLeft = 0
	}
	if s.Fingerprint == nil {
		p.replays = fingerprintGames
	}
	return p
}

func (p plan) trainingGames() int { return (p.candidates + p.leaders) * p.roundGames }

func (p plan) cost() int64 {
	return int64(p.trainingGames() + p.validated*p.validationGames + p.replays)
}

// seeds returns that many for a purpose. They fit a signed integer of 32 bits, as every
// language's generator asks, and each purpose has a part of that range to itself.
func (s *Settings) seeds(purpose train.Purpose, count int, path ...uint64) []uint32 {
	const randomBits = 29 // the purpose has the two above them
	random := purpose.Seed(s.Seed, path...)
	list := make([]uint32, count)
	for i := range list {
		list[i] = uint32(purpose)<<randomBits | uint32(random.Next()>>(64-randomBits))
	}
	return list
}
