package main

import "fmt"

// widestPiece is the most columns that a piece spans.
const widestPiece = 4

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

	for width := range widestPiece + 1 {
		layout := &view{builder: b, mode: base, width: width}
		b.routine(fmt.Sprint("Boards", width), rowsSignature, layout.layOutBoards)
		if width > 0 {
			b.routine(fmt.Sprint("Pieces", width), rowsSignature, layout.layOutPieces)
		}
	}
	b.routine("AddFormula", listSignature, b.viewOf(delta).addFormula)
	b.routine("Rerank", listSignature, b.viewOf(delta).rerank)

	b.routine("Describe", outSignature, b.viewOf(whole).describe)
	if v.bits == 16 { // as the network's numbers are
		b.routine("Assess", listSignature, b.assess)
	}

	for _, name := range listNames() {
		b.routine(name, listSignature, func() { b.listOperation(name) })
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
