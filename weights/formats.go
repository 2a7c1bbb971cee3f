package weights

import (
	"errors"
	"fmt"
	"strconv"
)

// This file is all that knows of older weight files. Each format has only added keys to the one before it:
//
//	1  one vector of weights
//	2  high_weights and switch_height
//	3  beam, measure, formulas, critic, own_game, and rules beyond the plain game
//	4  base, and the rules moves, row_frames, key_frames and garbage, and the objective attack
//
// So an older file is decoded as the newest is. A format that changes what a key means has its migration here.

// NewestFormat is the format number of every weight file that is written.
const NewestFormat = 4

// ErrUnknownFormat is the cause of the error for a format number that this release does not read.
var ErrUnknownFormat = errors.New("this release reads formats 1 to 4: a newer release may read it")

// CheckFormat returns an error if the text is a number, and not that of a format which this release reads.
func CheckFormat(text string) error {
	number, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return nil
	}
	for format := 1; format <= NewestFormat; format++ {
		if number == float64(format) {
			return nil
		}
	}
	return fmt.Errorf("the file has format %.40s, and %w", text, ErrUnknownFormat)
}
