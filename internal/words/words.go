// Package words formats figures and names for people.
package words

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"stackwright/board"
	"stackwright/weights"
)

// Score describes a score under its rules: the figure, its standard error, and how it was got.
func Score(rules board.Rules, s *weights.Score) string {
	text := PlusMinus(s.Mean, s.Stderr) + " " + rules.Unit()
	switch {
	case s.Proved:
		return fmt.Sprintf("%s %s, at most %d (proved)", Figure(s.Mean), rules.Unit(), s.Worst)
	case s.Floor && s.Mean == 0:
		return "no figure: too little was played"
	case s.Floor && s.Estimate:
		return fmt.Sprintf("over %s %s (a rough estimate: splitting met no death)", Figure(s.Mean), rules.Unit())
	case s.Floor:
		return fmt.Sprintf("over %s %s (only %s games ended)", Figure(s.Mean), rules.Unit(), Int(s.Games))
	case s.Rough():
		return text + " (a rough estimate, by splitting: it may be several times too high)"
	case s.Estimate:
		return text + " (estimate, by splitting)"
	case s.Games == 1 && s.Stderr == 0:
		text = fmt.Sprintf("%s %s (1 game, so no error can be given", Figure(s.Mean), rules.Unit())
	default:
		text += fmt.Sprintf(" (%s games", Int(s.Games))
	}
	switch {
	case rules.Objective == board.Judge && s.Capped > 0:
		text += fmt.Sprintf("; %s lost; %s had no row yet at the cap of %s pieces", Int(s.Lost-s.Capped), Int(s.Capped), Int(rules.Cap()))
	case rules.Objective == board.Judge:
		text += fmt.Sprintf("; %s lost; the longest took %d pieces", Int(s.Lost), s.Worst)
	case rules.Objective == board.Score:
		text += fmt.Sprintf("; %s ended early", Int(s.Games-s.Capped))
	case s.Capped > 0:
		text += fmt.Sprintf("; %s hit the cap of %s pieces, so uncapped games would score more", Int(s.Capped), Int(rules.Cap()))
	}
	return text + ")"
}

// Plain returns a user's text as it is, or quoted if it could act on a terminal.
func Plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(text)
	}
	return text
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Argument quotes a path for a shell, if it needs that.
func Argument(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if shellSafe.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
