package main

// action is one step of a scheduled run: it computes the value, or if it has an address, stores it there.
// A prefetch has only an address.
type action struct {
	value *node
	to    *address
}

// schedule orders a run depth first, which keeps few values alive. Nodes that no store needs are left out.
// A load is no action, and happens where it is needed. So a store to an address that the run reads has to
// wait until all values are computed.
func schedule(stores []store, cond *node) []action {
	var actions, lateStores []action
	computed := map[*node]bool{nil: true}
	var compute func(n *node)
	compute = func(n *node) {
		if computed[n] || n.isLoad() {
			return
		}
		computed[n] = true
		for _, arg := range n.args {
			compute(arg)
		}
		actions = append(actions, action{value: n})
	}

	read := addressesRead(stores, cond)
	for _, s := range stores {
		compute(s.value)
		switch {
		case s.at.space == nowhere: // it only had to be computed
		case read[s.at]:
			lateStores = append(lateStores, action{value: s.value, to: &s.at})
		default:
			actions = append(actions, action{value: s.value, to: &s.at})
		}
	}
	if cond != nil {
		compute(cond)
	}
	return append(actions, lateStores...)
}

// addressesRead returns those that a run loads from.
func addressesRead(stores []store, cond *node) map[address]bool {
	read := map[address]bool{}
	seen := map[*node]bool{nil: true}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if n.isLoad() {
			read[n.at] = true
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	for _, s := range stores {
		visit(s.value)
	}
	visit(cond)
	return read
}
