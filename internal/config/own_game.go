package config

// OwnGame says how the scores of a user's own game are read.
type OwnGame struct {
	Minimize  *bool
	OnFailure *OnFailure
}

// OnFailure is what follows when a game crashes, hangs, or gives no number.
type OnFailure string

// The usual choice, to stop, is held as "".
const (
	StopOnFailure  OnFailure = ""
	WorstOnFailure OnFailure = "worst" // the game is ranked last
)

// Keys returns the keys of a user's own game.
func (g *OwnGame) Keys() Keys {
	return Keys{
		{
			Name: "minimize", Value: onOrOff().Optional(&g.Minimize), Default: "false", OmitDefault: true,
			Help: "in your own game, a lower score is better",
		},
		{
			Name: "on-failure", Value: option("stop", WorstOnFailure).Optional(&g.OnFailure),
			Default: "stop", OmitDefault: true,
			Help: "when a game of your own crashes, hangs or gives no number: stop, or worst to rank it last",
		},
	}
}
