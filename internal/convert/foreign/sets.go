package foreign

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"stackwright/internal/words"
)

// This file finds the sets in a tree, which are the groups that hold numbers of their own, and ranks them.

// rank is how plainly a set is the weights.
type rank int

const (
	unlikely rank = iota // one number, or statistics
	possible             // several numbers
	likely               // it has the names of features, or is called weights
	champion             // it is that, and is called the best
)

// isList reports whether a set's numbers have no names.
func (n *node) isList() bool { return !slices.ContainsFunc(n.items, (*node).isNamed) }

// keys returns those of a set and of the groups around it, from the inside out.
func (n *node) keys() []string {
	return mapped(filter(n.around(), (*node).hasKey), func(outer *node) string { return outer.key })
}

// name returns a set's keys from the outside in, in a form that is safe to print.
func (n *node) name() string {
	keys := n.keys()
	slices.Reverse(keys)
	return words.Plain(strings.Join(keys, "."))
}

// lines returns the range of lines that a set's numbers are on, as --pick takes it.
func (n *node) lines() string {
	numbers := filter(n.items, (*node).hasNumber)
	return fmt.Sprintf("%d-%d", numbers[0].line, numbers[len(numbers)-1].line)
}

// isComputed reports whether a set stands in an expression, which may change its numbers.
func (n *node) isComputed() bool {
	return n != nil && (n.computed || !n.hasKey() && n.parent.isComputed())
}

// summary gives a set's first numbers.
func (n *node) summary() string {
	items := mapped(filter(n.items, (*node).hasNumber), func(item *node) string {
		return words.Plain(strings.TrimSpace(fmt.Sprintf("%.30s %.24s", item.key, item.text)))
	})
	return strings.Join(shortened(items, 8), ", ")
}

// findSets returns the sets in a tree, the likeliest first, and otherwise in the order of the file.
// That order does not depend on --rename or --skip, so a set keeps its place when the user adds them.
func (r *reader) findSets(n *node) []*node {
	var sets []*node
	if slices.ContainsFunc(n.items, func(item *node) bool { return item.isNumber() || r.isWeighed(item) }) {
		n.rank = r.rankOf(n)
		sets = append(sets, n)
	}
	for _, item := range filter(n.items, (*node).isGroup) {
		sets = append(sets, r.findSets(item)...)
	}
	slices.SortStableFunc(sets, func(a, b *node) int { return cmp.Compare(b.rank, a.rank) })
	return sets
}

// isWeighed reports whether an item gives a feature's name a value with a number in it.
func (r *reader) isWeighed(n *node) bool { return r.known(n.key) && n.hasNumber() }

func (r *reader) rankOf(set *node) rank {
	keys := append(mapped(set.keys(), squash), "", "")
	// A zero says nothing, as it starts a counter or a search.
	numbers := filter(set.items, func(n *node) bool {
		x, _ := parseNumber(n.text)
		return r.isWeighed(n) && !n.computed && (x != 0 || !n.isNumber()) || x != 0 && !isStatistic(n)
	})
	// One whole number under a feature's name may as well be a score or a size, as in HEIGHT = 20.
	named := filter(numbers, func(n *node) bool { return r.known(n.key) && !isTotal(n) })
	hasNames := len(named) > 1 || len(named) == 1 && (!isCount(named[0]) || r.options.forOwnGame())
	isPlainList := set.isList() && !set.computed
	isCalledBest := bestKey.MatchString(keys[0]) || listKey.MatchString(keys[0]) && bestKey.MatchString(keys[1])
	isCalledWeights := weightsKey.MatchString(keys[0]) || isPlainList && listKey.MatchString(keys[0])
	switch {
	case asideKey.MatchString(keys[0]):
		return unlikely
	case isCalledBest && (hasNames || isPlainList) && count(numbers, isCount) < len(numbers): // counts are its scores
		return champion
	case hasNames || len(numbers) > 0 && isCalledWeights:
		return likely
	case len(numbers) > 1 || set.isList() && count(set.items, (*node).isNumber) > 1:
		return possible
	}
	return unlikely
}

// plainly returns the one of some sets that is plainly the weights, or nil. That is the only one of the highest rank,
// or the fittest, if each of those has a fitness of its own and all are under the same key.
func (r *reader) plainly(sets []*node) *node {
	sets = filter(sets, func(set *node) bool { return set.rank == sets[0].rank })
	if len(sets) == 1 {
		return sets[0]
	}
	var best, previous *node
	place, bestValue := 0, math.Inf(-1)
	for i, set := range sets {
		fitness := r.fitnessOf(set)
		if fitness == nil || previous != nil && (fitness == previous || fitness.key != previous.key) {
			return nil
		}
		previous = fitness
		value, ok := parseNumber(fitness.text)
		if !ok && fitness.hasNumber() || maybeThousands.MatchString(fitness.text) {
			return nil
		}
		if r.options.Minimize {
			value = -value
		}
		// A row is passed over if its fitness is blank or NaN, or if Optuna stopped it early.
		isPruned := slices.ContainsFunc(set.items, func(n *node) bool { return n.text == "PRUNED" })
		if ok && !isPruned && value > bestValue {
			best = fitness
			place, bestValue = i, value
		}
	}
	if best == nil {
		return nil
	}
	r.note("took the fittest row of %d: row %d, with %s %s", len(sets), place+1, best.key, best.text)
	return sets[place]
}

// fitnessOf returns the fitness in a set, or in the nearest record around it that has one, or nil.
func (r *reader) fitnessOf(set *node) *node {
	keys := fitnessKeys
	if r.options.forOwnGame() { // only there do we know whether a "value" should be high or low
		keys = append(slices.Clone(keys), trialValueKey)
	}
	for _, record := range filter(set.around(), func(n *node) bool { return len(n.items) <= maxItems }) {
		for _, key := range keys {
			found := filter(record.matching(key), func(n *node) bool { return !n.group && !r.known(n.key) })
			if len(found) == 1 {
				return found[0]
			}
		}
	}
	return nil
}
