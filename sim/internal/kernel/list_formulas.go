package kernel

import "stackwright/features/formula"

// listFormulas adds formulas to the results of each engine's rater.
type listFormulas struct {
	programs [engineCount]listProgram
	// lowFits says that the formulas fit the low engine's lanes. If not, the tall one runs them after either rater.
	lowFits bool
}

func (f *listFormulas) load(k *Kernel) {
	f.lowFits = k.fitsLanes(k.engines[lowEngine])
	f.programs[tallEngine].load(k, k.engines[tallEngine])
	if f.lowFits {
		f.programs[lowEngine].load(k, k.engines[lowEngine])
	}
}

// addFormulas adds the formulas to the ratings of the moves that the engine's rater has just played.
func (k *Kernel) addFormulas(e *engine, games []Game, withValues bool) {
	p := &k.listFormulas.programs[tallEngine]
	if e == k.engines[lowEngine] && k.listFormulas.lowFits {
		p = &k.listFormulas.programs[lowEngine]
	}
	for first := 0; first < k.listed; first += p.chunk {
		p.rateChunk(k, games, first, withValues)
	}
}

// listProgram runs the formulas on a chunk of listed moves, which is one for each lane of a row.
type listProgram struct {
	linked linkedFormulas
	*workspace
	program
	chunk   int
	inputs  []*wordInput
	weights laneWeights
	results []place // of each formula

	ending [1]call        // that gives the ratings or a formula's values to Go
	values []uint32       // room for the latter
	events []*eventValues // of each move, if the formulas read facts
}

var (
	addRatingsCode = codeOf("AddRatings")
	widenCode      = codeOf("Widen")
)

func (p *listProgram) load(k *Kernel, e *engine) {
	if !p.linked.isFor(k, e) {
		p.link(k, e)
	}
	p.weights.load(k)
	for _, in := range p.inputs {
		if in.step.Op == formula.Previous || in.step.Op == formula.Landed {
			k.blocks |= 1 << landingBit
		}
	}
}

func (p *listProgram) link(k *Kernel, e *engine) {
	results := k.formulaResults()
	chunk := rowRegisters * e.lanes
	*p = listProgram{
		linked:    linkedFor(k, e),
		workspace: newWorkspace(e),
		chunk:     chunk,
		weights:   newLaneWeights(len(results), chunk),
		values:    operandMemory(chunk),
	}
	d := &draft{workspace: p.workspace}
	p.results = byElement{draft: d, fixed: formula.FindFixed(k.height, results), inputs: p}.linkResults(results)
	// Nothing is computed after the weighing begins, so the results are still in their slots when the program ends.
	p.weights.weigh(d, "WeighMoves", p.results)
	p.program = d.finish()
}

func (p *listProgram) has(n *formula.Node) bool { return isInput(n.Op) }

func (p *listProgram) place(d *draft, n *formula.Node, rows window) place {
	if n.Op != formula.Filled || !p.linked.before {
		return p.input(n)
	}
	// The rater gives the board after rows clear. Before that, it is the previous board with the piece.
	out := borrowedElements()
	previous := p.input(&formula.Node{Op: formula.Previous, N: formula.Columns})
	landed := p.input(&formula.Node{Op: formula.Landed, N: formula.Columns})
	d.addOn(rows, "Or", out, previous, landed)
	return out
}

// input asks for a step's rows to be filled before the program runs.
func (p *listProgram) input(n *formula.Node) place {
	if n.Op == formula.MoveFact && p.events == nil {
		p.events = make([]*eventValues, p.chunk)
	}
	in := p.newWordInput(n)
	p.inputs = append(p.inputs, in)
	return in.rows
}

// rateChunk does the chunk that begins at that place of the list. The last one's spare lanes work on what is left
// over in the rater's rows, past the end of the list, where nothing reads their ratings.
func (p *listProgram) rateChunk(k *Kernel, games []Game, first int, withValues bool) {
	entries := k.entries[first:min(first+p.chunk, k.listed)]
	p.fillInputs(k, games, entries, first)
	p.weights.fill(games, entries)
	p.run(p.engine)
	p.end(addRatingsCode, k.outRow(outRating)[first:], p.values)
	if !withValues {
		return
	}
	for j, f := range k.formulas {
		p.end(widenCode, p.values, p.memoryAt(p.results[j]))
		copy(k.values[f.index][first:], p.values[:len(entries)])
	}
}

// end runs one more operation, on one row.
func (p *listProgram) end(code uint32, out, left []uint32) {
	p.ending[0] = call{code: code, rows: 1, out: &out[0], left: &left[0], right: &left[0]}
	p.interpret(p.ending[:])
}

// outRowOf gives the first of the rater's ten rows for each input of a program that is a board.
var outRowOf = [...]int{formula.Filled: 0, formula.Previous: outPrevious, formula.Landed: outLanded}

// fillInputs sets the program's inputs for some entries, which begin at that place of the list.
func (p *listProgram) fillInputs(k *Kernel, games []Game, entries []uint32, first int) {
	if p.events != nil {
		p.findEvents(k, games, first, len(entries))
	}
	for _, in := range p.inputs {
		words := in.words
		switch in.step.Op {
		case formula.Dealt:
			for i, entry := range entries {
				words[i] = uint32(games[entry>>entryMoveBits].Dealt())
			}
		case formula.MoveFact:
			for i, event := range p.events[:len(entries)] {
				words[i] = uint32(event.facts[in.step.Value])
			}
		default:
			words = k.outRow(outRowOf[in.step.Op])[first:]
		}
		in.narrow(p.engine, words)
	}
}

// findEvents sets the events for that many entries, which begin at that place of the list.
func (p *listProgram) findEvents(k *Kernel, games []Game, first, count int) {
	var last event
	for i := range count {
		e := k.listedEvent(games, first+i)
		if i > 0 && e == last { // as it mostly is, which spares a look-up
			p.events[i] = p.events[i-1]
		} else {
			p.events[i] = k.valuesOf(e)
		}
		last = e
	}
}
