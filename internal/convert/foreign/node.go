package foreign

import (
	"fmt"
	"regexp"
	"slices"
)

// node is a part of a file of any kind: a leaf, which is some text, or a group of other parts.
type node struct {
	key, text string
	line      int
	group     bool
	computed  bool // it is part of an expression, so the program may not use it as it is written
	isBlock   bool // it is the body of a class or a function, and no value
	rank      rank // of a set
	parent    *node
	items     []*node
}

func leaf(key, text string, line int) *node { return &node{key: key, text: text, line: line} }

func group(key string, items ...*node) *node {
	n := &node{key: key, text: "a list", group: true}
	n.add(items...)
	return n
}

func (n *node) add(items ...*node) {
	for _, item := range items {
		item.parent = n
	}
	n.items = append(n.items, items...)
}

func (n *node) hasKey() bool    { return n.key != "" }
func (n *node) isGroup() bool   { return n.group }
func (n *node) isNamed() bool   { return n.hasKey() && !n.group }
func (n *node) holdsMore() bool { return n.hasKey() || n.group }
func (n *node) isNumber() bool  { return isNumber(n.text) }
func (n *node) hasNumber() bool { return n.isNumber() || someNumber.MatchString(n.text) }

// matching returns the items whose keys match, once they are squashed.
func (n *node) matching(key *regexp.Regexp) []*node {
	return filter(n.items, func(item *node) bool { return item.hasKey() && key.MatchString(squash(item.key)) })
}

// around returns the node and the groups that it lies in, from the inside out.
func (n *node) around() []*node {
	if n == nil {
		return nil
	}
	return append([]*node{n}, n.parent.around()...)
}

// joinPairs turns each ["holes", -4] or {"feature": "holes", "weight": -4} below n into a number with a name.
func (r *reader) joinPairs(n *node) {
	for _, item := range n.items {
		r.joinPairs(item)
		name, value := r.asPair(item)
		if name == nil {
			continue
		}
		// Its other items stay with it, to be named as left out.
		others := filter(item.items, func(other *node) bool { return other != name && other != value })
		*item = node{key: name.text, text: value.text, line: value.line, items: others}
		// A number with no key may be the rest of the weight, after a decimal comma. Joined to it, it is refused.
		if slices.ContainsFunc(others, func(other *node) bool { return other.isNumber() && !other.hasKey() }) {
			item.text += ", …"
		}
	}
}

// asPair returns the two halves of a pair, or nils if the node is none.
func (r *reader) asPair(n *node) (name, value *node) {
	if n.computed || len(n.items) < 2 || n.items[0].group || n.items[1].group {
		return nil, nil
	}
	names, values := n.matching(nameKey), n.matching(valueKey)
	if len(names) == 1 && len(values) == 1 && !names[0].group && !values[0].group {
		return names[0], values[0]
	}
	name, value = n.items[0], n.items[1]
	if n.hasKey() || name.hasKey() || value.hasKey() || name.isNumber() || r.known(value.text) {
		return nil, nil
	}
	if name.computed && !value.hasNumber() || !r.known(name.text) && (name.computed || !value.isNumber()) {
		return nil, nil // as in a call such as max(x, 0)
	}
	return name, value
}

func texts(nodes []*node) []string { return mapped(nodes, func(n *node) string { return n.text }) }

// shortened returns the first items of a list, and says how many more it has.
func shortened(list []string, most int) []string {
	if len(list) <= most {
		return list
	}
	return append(list[:most:most], fmt.Sprintf("and %d more", len(list)-most))
}

func filter[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !wanted(item) })
}

func mapped[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func count[T any](list []T, matches func(T) bool) int { return len(filter(list, matches)) }
