package train

import (
	"fmt"

	"stackwright/internal/words"
)

// Failure is the error of a game of the user's own that crashed, hung, or gave no number.
type Failure struct {
	Cause   error
	Request string // its weights and seed, as a program is sent them
	Detail  string // more lines, such as the end of its stderr; it may be empty
}

func (f *Failure) Error() string {
	text := fmt.Sprintf("the game failed: %v.\nIts weights and seed: %s", f.Cause, f.Request)
	if f.Detail == "" {
		return text
	}
	return text + "\n" + f.Detail
}

func (f *Failure) Unwrap() error { return f.Cause }

// Failures counts the games that failed, where that stops nothing.
type Failures struct {
	Games int64 `json:"games"`
	// First is the cause of the first, and Request its weights and seed.
	// Its stderr is not kept, as that depends on what else its process has played.
	First   string `json:"first"`
	Request string `json:"request"`
}

// Plus returns the count of these failures and of later ones.
func (f Failures) Plus(later Failures) Failures {
	if f.Games == 0 {
		return later
	}
	f.Games += later.Games
	return f
}

// Describe states, in two lines, the failures among that many games. It returns "" if there are none.
func (f Failures) Describe(games int64) string {
	if f.Games == 0 {
		return ""
	}
	return fmt.Sprintf("%s of %s games failed, and were ranked last. In the first, %s.\n  Its weights and seed: %.300s",
		words.Int(f.Games), words.Int(games), words.Plain(f.First), words.Plain(f.Request))
}
