package foreign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// This file is --pick, by which the user says which set is the weights.

var (
	lineRange = regexp.MustCompile(`^(\d+)-(\d+)$`)
	// commentMark begins a line that a language's lexer would pass over.
	commentMark = regexp.MustCompile(`(?m)^[ \t]*(#+|//+|/?\*+|--|%|;+|>)[ \t]*`)
	// looseNumber is a number that is no part of a name, with any sign before it. R's arrow "<-" is no sign.
	looseNumber = regexp.MustCompile(`(?:<-[ (]*|([-+])[ (]*|^|[^\pL\d_.])` +
		`((?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)`)
)

// choose returns the set that the user picked by its place or its name, or else the one that is plainly the weights.
func (r *reader) choose(sets []*node) (*node, error) {
	pick := r.options.Pick
	if place, err := strconv.Atoi(pick); err == nil {
		if place < 1 || place > len(sets) {
			return nil, fmt.Errorf("there is no set %d; a single line is written as a range, such as 1-1", place)
		}
		return sets[place-1], nil
	}
	if pick != "" {
		sets = filter(sets, func(set *node) bool { return sameKey(append(set.keys(), set.name()), pick) != "" })
	}
	chosen := r.plainly(sets)
	switch {
	case len(sets) == 0 && pick != "":
		return nil, fmt.Errorf("no set is named %.60q", pick)
	case len(sets) == 0:
		return nil, errNoWeights
	case chosen == nil:
		err := errors.New("there are several sets of numbers, and no fitness tells which is the best")
		return nil, r.advise(err, "To take the first of those below", Options{Pick: "1"})
	case chosen.isComputed() && pick == "":
		return nil, fmt.Errorf("the numbers on lines %s stand in an expression, which may change them", chosen.lines())
	}
	return chosen, nil
}

// offerSets adds to a refusal the sets that the file has, and how to pick one.
func (r *reader) offerSets(err error, sets []*node) error {
	// A program is full of counters, which are shown only if it has nothing likelier.
	mostShown := min(12, cmp.Or(count(sets, func(set *node) bool { return set.rank > unlikely }), len(sets)))
	how := "The --pick of evolve import takes a range of lines as FIRST-LAST, or a set by its place or its name"
	if r.options.forOwnGame() { // that command reads features, and not parameters
		how = "If the file has several sets, save the one that you mean in a file of its own"
	}
	list := make([]string, len(sets))
	for i, set := range sets[:mostShown] {
		name := cmp.Or(set.name(), "no name")
		list[i] = fmt.Sprintf("%d. %.60s (lines %s): %s", i+1, name, set.lines(), set.summary())
	}
	return fmt.Errorf("%w\n%s", err, strings.Join(append([]string{how}, shortened(list, mostShown)...), "\n  "))
}

// readLines reads the lines that the user picked, whatever the rest of the file is.
func (r *reader) readLines(text string) error {
	o := r.options
	match := lineRange.FindStringSubmatch(o.Pick)
	first, _ := strconv.Atoi(match[1]) // one out of range is the largest
	last, _ := strconv.Atoi(match[2])
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if first < 1 || first > last || last > len(lines) {
		return fmt.Errorf("there are no lines %s: the file has lines 1-%d", o.Pick, len(lines))
	}
	// A set on just these lines keeps what the rest of the file says of it, such as a table's headings.
	whole := newReader(o)
	sets, _ := whole.survey(text, o.Path, false)
	sets = filter(sets, func(set *node) bool { return set.rank >= likely && set.lines() == o.Pick })
	if len(sets) == 1 && o.Features == nil && whole.readWeights(sets[0]) == nil {
		*r = *whole
		return nil
	}

	r.note("only lines %s were read", o.Pick)
	excerpt := strings.Repeat("\n", first-1) + strings.Join(lines[first-1:last], "\n")
	code, err := lex(excerpt, lexerFor(o.Path))
	if err != nil {
		return err
	}
	if !someNumber.MatchString(code.source) { // they are in a comment
		excerpt = commentMark.ReplaceAllString(excerpt, "")
		code, _ = lex(excerpt, nil) // it is no larger than before
	}
	sets, _ = r.survey(excerpt, o.Path, true)
	if len(sets) == 0 { // they may not be in the file's language
		sets, _ = r.survey(excerpt, "", true)
	}
	set := r.plainly(sets)
	if set != nil && (o.Features == nil || set.isList() && count(set.items, (*node).isNumber) == len(o.Features)) {
		return r.readWeights(set)
	}

	// What is left is to take every number in order, whatever stands between them.
	set = group("")
	for _, match := range looseNumber.FindAllStringSubmatch(plainText.Replace(code.source), maxItems+1) {
		set.add(leaf("", match[1]+match[2], first))
	}
	if len(set.items) == 0 {
		return fmt.Errorf("lines %s have no numbers", o.Pick)
	}
	set.computed = true
	return cmp.Or(checkSigns(excerpt), r.readWeights(set))
}
