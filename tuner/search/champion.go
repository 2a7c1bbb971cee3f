package search

import "math"

// Champion is the best candidate so far, by validation.
type Champion[C any] struct {
	// Holder is the candidate. Before the first validation it is the search's start, if that has one.
	Holder C `json:"holder"`
	// IsStart says that the Holder is still the start that the user gave, which only evidence can replace.
	IsStart bool `json:"is_start,omitempty"`
	// Challenge is the evidence so far that the challengers are better than that start; see weighChallenge.
	Challenge float64 `json:"challenge,omitempty"`
	// Generation is that of its latest validation, or 0 if there has been none.
	Generation int `json:"generation"`
	// These are from that Validation.
	Fitness  float64 `json:"fitness"`
	Stderr   float64 `json:"stderr"`
	Estimate bool    `json:"estimate,omitempty"`
	Cost     float64 `json:"cost,omitempty"`
	Evidence
}

// Figure is a mean with its standard error.
type Figure struct{ Mean, Stderr float64 }

// Validation is how a candidate did on seeds that no race uses.
type Validation[C any] struct {
	Candidate C
	// Fitness is the figure that is reported. Higher is better.
	Fitness Figure
	// Merit is the same on the scale that gains are judged on, such as its logarithm.
	Merit Figure
	// Low is the low end of the fitness's 95% interval, or nil if it is too rough for one.
	Low *float64
	// Estimate says that the fitness was estimated, and not counted in whole games.
	Estimate bool
	// Cost is how dear the candidate is to play, in the problem's own terms. It may plan the next validation by that.
	Cost float64
}

// ExactValidation returns that of a candidate whose fitness has no error at all.
func ExactValidation[C any](candidate C, fitness float64) *Validation[C] {
	figure := Figure{Mean: fitness}
	return &Validation[C]{Candidate: candidate, Fitness: figure, Merit: figure}
}

// Match sets a challenger against the champion. If only one of them is there, that one wins.
// With neither, there was no validation.
type Match[C any] struct {
	Challenger *Validation[C]
	// Defender is the champion, scored afresh so that one lucky validation does not keep it in place for ever.
	Defender *Validation[C]
	// Lead is by how much the challenger is the better, if both are there.
	Lead Figure
	// Paired says that Lead is from the differences on each seed. Those can show a gain however noisy each score is.
	Paired bool
	// Seeds is how many differences a paired Lead is the mean of, where they are so few that all may be alike by luck.
	// Otherwise it is 0.
	Seeds int
	// Exact says that the fitnesses have no error at all.
	Exact bool
}

// Lead returns how far one figure is above another that was measured apart from it.
func Lead(figure, other Figure) Figure {
	return Figure{Mean: figure.Mean - other.Mean, Stderr: math.Hypot(figure.Stderr, other.Stderr)}
}

// IsClearlyNegative reports whether a lead is more than two standard errors under 0.
func (f Figure) IsClearlyNegative() bool { return f.Mean < -2*f.Stderr }

// isClearGain asks for three standard errors, since a long run has many validations to be lucky in.
func (f Figure) isClearGain() bool { return f.Mean > 3*f.Stderr }

// JudgedLead returns a match's lead with the error by which this champion judges it.
//
// A few wins against as many losses are all alike, so they show no error, and yet may be luck.
// That is no evidence on which to give up the start, so against the start they get the error of the sign test.
func (c *Champion[C]) JudgedLead(m Match[C]) Figure {
	lead := m.Lead
	if c.IsStart && lead.Stderr == 0 && m.Seeds > 0 {
		lead.Stderr = math.Abs(lead.Mean) / math.Sqrt(float64(m.Seeds))
	}
	return lead
}

// winner is the champion's rule. Without noise a challenger must be better. Under noise it has
// learnt more than the champion, so it wins unless it is clearly worse. But nothing says that a
// search knows more than the user did, so the start stays until its challengers have proved better.
func (c *Champion[C]) winner(m Match[C]) *Validation[C] {
	switch {
	case m.Challenger == nil:
		return m.Defender
	case m.Defender == nil:
		return m.Challenger
	}
	var challengerWins bool
	switch {
	case m.Exact:
		challengerWins = m.Lead.Mean > 0
	case c.IsStart:
		challengerWins = c.weighChallenge(m.Lead)
	default:
		challengerWins = !m.Lead.IsClearlyNegative()
	}
	if challengerWins {
		return m.Challenger
	}
	return m.Defender
}

// weighChallenge adds a lead to the evidence against the start, and reports whether that is now enough.
//
// This is Page's cumulative sum, in standard errors. One clear lead is enough, and so is a row of fair ones.
// Each is first docked an allowance, so that luck does not add up however long a run is.
// The sum stops at 0, so that the search's poor beginnings are not held against it.
func (c *Champion[C]) weighChallenge(lead Figure) bool {
	const allowance, enough = 0.5, 3.0
	if lead.Stderr == 0 { // a game without chance
		return lead.Mean > 0
	}
	c.Challenge = max(c.Challenge+lead.Mean/lead.Stderr-allowance, 0)
	return c.Challenge >= enough
}

// Decide makes the winner of a generation's match the champion, and adds its validation to the evidence.
func (c *Champion[C]) Decide(generation int, m Match[C]) {
	m.Lead = c.JudgedLead(m)
	winner := c.winner(m)
	if winner == nil {
		return
	}
	if winner == m.Challenger {
		c.IsStart = false
		c.Challenge = 0
	}
	c.Holder = winner.Candidate
	c.Generation = generation
	c.Fitness = winner.Fitness.Mean
	c.Stderr = winner.Fitness.Stderr
	c.Estimate = winner.Estimate
	c.Cost = winner.Cost

	c.noteMerit(generation, winner.Merit)
	if m.Paired && m.Lead.isClearGain() {
		c.noteGain(generation)
	}
	if m.Exact {
		c.noteExact(c.Fitness)
	} else {
		c.noteLow(winner.Low)
	}
}
