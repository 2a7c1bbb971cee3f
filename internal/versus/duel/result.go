package duel

import (
	"cmp"
	"maps"

	"gonum.org/v1/gonum/stat/distuv"
)

// Result sums up games. Of each pair, the first is for the first entrant, A.
type Result struct {
	Wins  [2]int `json:"wins"`
	Draws int    `json:"draws"`
	// Interval is the 95% one of A's share of the decided games.
	Interval [2]float64 `json:"interval"`
	Players  [2]Figures `json:"players"`
}

// Figures are one entrant's, over all the games.
type Figures struct {
	Name string `json:"name"`
	// Bot is the name and the version that a program gave itself.
	Bot    string `json:"bot,omitempty"`
	Pieces int    `json:"pieces"`
	// Attack counts the rows that cancelled garbage, as well as those that were sent.
	Attack             int     `json:"attack"`
	AttackPerPiece     float64 `json:"attack_per_piece"`
	CPUSeconds         float64 `json:"cpu_seconds"`
	CPUSecondsPerPiece float64 `json:"cpu_seconds_per_piece"`
	// Losses counts the lost games by their cause. Forfeits is how many of them a fault lost.
	Losses   map[string]int `json:"losses"`
	Forfeits int            `json:"forfeits"`
}

// Games returns how many games there were.
func (r Result) Games() int { return r.Wins[0] + r.Wins[1] + r.Draws }

// add adds a game to the counts.
func (r *Result) add(end outcome) {
	for i := range r.Players {
		player := &r.Players[i]
		player.Bot = cmp.Or(player.Bot, end.accounts[i].Name)
		player.Pieces += end.pieces[i]
		player.Attack += end.attack[i]
		player.CPUSeconds += end.accounts[i].CPUTime.Seconds()
	}
	if end.cause == nil {
		r.Draws++
		return
	}
	r.Wins[1-end.loser]++
	loser := &r.Players[end.loser]
	if loser.Losses == nil {
		loser.Losses = map[string]int{}
	}
	loser.Losses[end.cause.Error()]++
	if end.isForfeit() {
		loser.Forfeits++
	}
}

// completed returns a copy with the names, and with the figures that follow from the counts.
func (r Result) completed(entrants [2]Entrant) Result {
	r.Interval = interval(r.Wins[0], r.Wins[1])
	for i := range r.Players {
		player := &r.Players[i]
		player.Name = entrants[i].Name
		losses := map[string]int{} // so that JSON has an object even if there are none
		maps.Copy(losses, player.Losses)
		player.Losses = losses
		if player.Pieces > 0 {
			player.AttackPerPiece = float64(player.Attack) / float64(player.Pieces)
			player.CPUSecondsPerPiece = player.CPUSeconds / float64(player.Pieces)
		}
	}
	return r
}

// interval returns Clopper and Pearson's 95% interval for the chance of a win. It holds that chance at least 95% of
// the time, however few the games are and however one-sided. With no games it is 0 to 1.
func interval(wins, losses int) [2]float64 {
	const tail = 0.025
	low, high := 0.0, 1.0
	if wins > 0 {
		low = distuv.Beta{Alpha: float64(wins), Beta: float64(losses + 1)}.Quantile(tail)
	}
	if losses > 0 {
		high = distuv.Beta{Alpha: float64(wins + 1), Beta: float64(losses)}.Quantile(1 - tail)
	}
	return [2]float64{low, high}
}
