package kernel

import (
	"stackwright/board"
	"stackwright/features/formula"
)

// sieveFormulas rates the formulas for the sieve, a turn of the piece at a time. Register x of a row of its programs
// has the piece dropped at x, with a game in each lane. No row clears in a move that the sieve rates, so its board is
// the same under either timing.
type sieveFormulas struct {
	usable bool // the kernel sifts, and any formulas fit the engine's lanes

	linked linkedFormulas
	*workspace
	weights laneWeights
	base    program             // for the boards before the move
	byWidth [pieceCells]program // for a turn, by its width less one; the first call drops the piece
	dealt   *wordInput          // if the formulas see the bag
}

// firstDrop is the code of the operation that drops the first turn. Those of the others follow.
var firstDrop = codeOf("Drop0")

func (p *sieveFormulas) load(k *Kernel, e *engine) {
	p.usable = k.Sifts() && k.fitsLanes(e)
	if !p.usable || len(k.formulas) == 0 {
		return
	}
	if !p.linked.isFor(k, e) {
		p.link(k, e)
	}
	p.weights.load(k)
}

func (p *sieveFormulas) link(k *Kernel, e *engine) {
	results := k.formulaResults()
	*p = sieveFormulas{usable: true, workspace: newWorkspace(e), weights: newLaneWeights(len(results), e.lanes)}
	p.linked = linkedFor(k, e)
	fixed := formula.FindFixed(k.height, results)
	totals := p.findNearTotals(results, fixed)
	unchanged := p.newUnchanged()

	d := &draft{workspace: p.workspace}
	d.add("Columns", unchanged[filled], unchanged[heights], unchanged[holes], 1)
	byDrop{draft: d, fixed: fixed, boards: &sieveBoards{unchanged: unchanged}}.linkBase(totals)
	p.base = d.finish()

	for i := range p.byWidth {
		d := &draft{workspace: p.workspace}
		boards := dropPiece(d, unchanged, i+1)
		in := sieveInputs{sieve: p, boards: boards}
		in.totals = byDrop{draft: d, fixed: fixed, boards: boards}.linkTotals(totals)
		rows := byElement{draft: d, fixed: fixed, inputs: in}.linkResults(results)
		p.weights.weigh(d, "WeighGames", rows)
		p.byWidth[i] = d.finish()
	}
}

// begin takes a group of games that the sieve has just prepared.
func (p *sieveFormulas) begin(k *Kernel, games []Game, group []uint32) {
	k.sifting = p
	p.weights.fill(games, group)
	if p.dealt != nil {
		for lane, game := range group {
			for x := range rowRegisters {
				p.dealt.words[x*p.lanes+lane] = uint32(games[game>>entryMoveBits].Dealt())
			}
		}
		p.dealt.narrow(p.engine, p.dealt.words)
	}
	p.base.run(p.engine)
}

// sift is the sieve's routine for a turn, with the formulas.
func (p *sieveFormulas) sift(t turn, blocks uint64) {
	program := &p.byWidth[board.Width-t.columns]
	program.calls[0].code = firstDrop + uint32(t.index)
	program.run(p.engine)
	t.sift(&p.frame[0], blocks|1<<formulasBit)
}

// sieveInputs are the inputs of byElement in the sieve.
type sieveInputs struct {
	sieve  *sieveFormulas
	boards *sieveBoards
	totals map[*formula.Node]place
}

func (in sieveInputs) has(n *formula.Node) bool {
	_, isTotal := in.totals[n]
	return isTotal || n.Op == formula.Dealt || measureOf(n) != noMeasure
}

func (in sieveInputs) place(d *draft, n *formula.Node, rows window) place {
	switch {
	case n.Op == formula.Reduce:
		return in.totals[n]
	case n.Op != formula.Dealt:
		return in.boards.byElement(d, measureOf(n), rows)
	case in.sieve.dealt == nil:
		in.sieve.dealt = d.newWordInput(n)
	}
	return in.sieve.dealt.rows
}
