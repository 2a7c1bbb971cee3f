package own

import (
	"stackwright/internal/train"
)

// plan is the games of a generation. They are known beforehand, so a budget is never passed.
type plan struct {
	// The candidates, the scouts and the probe, if there is one, each play roundGames.
	candidates, scouts, probes, roundGames int
	// The contenders for the championship each play validationGames, which is mostly 0.
	contenders, validationGames int
	// replays show whether the game repeats.
	replays int
	// creditLeft is what will then be saved up for a later validation.
	creditLeft float64
}

// plan returns that of the next generation.
func (s *State) plan() plan {
	var p plan
	p.candidates, p.roundGames = s.Settings.divideEffort(s.Search.Effort)
	p.scouts = s.scoutsFor(p.candidates)
	if s.Title.Follows || s.Title.Exact {
		p.probes = 1
	}

	p.contenders = 3 // the centre, the leader and the champion
	if s.Search.Champion.Holder == nil {
		p.contenders = 2
	}
	p.creditLeft = s.Credit + s.validationShare()*float64(p.trainingGames())
	wanted := s.validationGames()
	cost := float64(p.contenders * wanted)
	if s.Search.Generation == 0 || p.creditLeft >= cost { // a run needs a champion at once
		p.validationGames = wanted
		p.creditLeft = max(p.creditLeft-cost, 0)
	}

	if s.Fingerprint == nil {
		p.replays = fingerprintGames
	}
	return p
}

// In a run's first games, the start is challenged more often, so that even a very short run can replace a poor one.
const earlyGames = 100

// validationShare returns the games that validation gets for each in training. Once the start
// has been replaced, it is only a safeguard. Until then, nothing that the search finds counts without it.
func (s *State) validationShare() float64 {
	champion := s.Search.Champion
	switch {
	case champion.Challenge > 0: // the challengers show promise
		return 0.5
	case champion.IsStart && s.Games < earlyGames:
		return 0.5
	case champion.IsStart:
		return 0.2
	}
	return 0.04
}

// validationGames returns those of each contender in the next validation.
// They grow with the run, whose gains grow smaller.
func (s *State) validationGames() int {
	const inFirst, whileEarly = 3, 5
	switch {
	case s.Search.Generation == 0:
		return inFirst
	case s.Search.Champion.IsStart && s.Games < earlyGames:
		return whileEarly
	case s.Search.Champion.IsStart: // each validation is a chance for luck, so they are few and large
		const fewest, runPerGame = 8, 40
		return max(int(s.Games/runPerGame), fewest)
	}
	const fewest, most, runPerGame = 5, 400, 300
	return min(max(int(s.Games/runPerGame), fewest), most)
}

func (p plan) trainingGames() int { return (p.candidates + p.scouts + p.probes) * p.roundGames }

func (p plan) cost() int64 {
	return int64(p.trainingGames() + p.contenders*p.validationGames + p.replays)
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
