package main

import "fmt"

// writeRoutines writes all of a variant's routines but gather, and then their constants.
func writeRoutines(v *variant, out emitter) {
	b := &builder{variant: v, out: out, nodes: map[string]*node{}}
	b.variable("inputs", (weightRow+weightWords())*v.halves(), 0) // first, which is where gather puts them
	b.variable("spills", spillSlots, 0)

	b.routine("Prepare", sieveSignature, b.viewOf(base).prepare)
	for i, t := range turns() {
		sieve := &view{builder: b, mode: delta, width: t.shape.Width, turn: t}
		b.routine(fmt.Sprint("Sift", i), sieveSignature, sieve.sift)
	}
	b.writeChoosers()

	b.routine("Rate", outSignature, b.viewOf(whole).rate)
	withValues := &view{builder: b, mode: whole, keepValues: true}
	b.routine("RateWithValues", outSignature, withValues.rate)

	b.routine("Interpret", programSignature, b.interpret)

	b.routine("Describe", outSignature, b.viewOf(whole).describe)
	if v.bits == 16 { // as the network's numbers are
		b.routine("Assess", assessSignature, b.assess)
	}

	out.data(v.prefix+"Data", v.constants)
}

func (b *builder) routine(name string, s signature, body func()) {
	b.out.begin(b.prefix+name, s)
	body()
	b.flush(nil)
	b.out.end()
}

func (b *builder) viewOf(m mode) *view { return &view{builder: b, mode: m} }
