package kernel

import (
	"math"

	"stackwright/board"
	"stackwright/features/formula"
)

// chunk moves are enough to pay for a call, and few enough that a program's values stay in the nearest cache.
const chunk = 64

// listFormulas adds formulas to the rater's results, a chunk of moves at a time.
type listFormulas struct {
	program
	weights [][]uint32    // of each formula, for each move
	vectors [chunk]uint32 // the vector that each move's weights were last copied from
	total   []uint32      // the weighted sum of the formulas, for each move

	readsFacts bool
	events     [chunk]*eventValues // if so, those of each move
}

func (p *listFormulas) load(k *Kernel) {
	p.link(k, k.engines[tallEngine], chunk)
	p.weighResults()
	p.readsFacts = p.reads(formula.MoveFact)
	for i := range p.vectors {
		p.vectors[i] = math.MaxUint32 // none yet
	}
	if p.reads(formula.Previous) || p.reads(formula.Landed) {
		k.blocks |= 1 << landingBit
	}
}

// weighResults ends the program with the calls that make the total.
func (p *listFormulas) weighResults() {
	p.total = p.elements(p.freshSlot())
	product := p.row(p.total, 1) // the slot has rows to spare
	p.weights = p.weights[:0]
	for j, result := range p.results {
		weights := p.elements(p.freshSlot())
		p.weights = append(p.weights, weights)
		if j == 0 {
			p.addCall("Mul", p.total, result, weights, 1)
		} else {
			p.addCall("Mul", product, result, weights, 1)
			p.addCall("Add", p.total, p.total, product, 1)
		}
	}
}

// addRatings adds the formulas to the ratings of the moves that the rater has just played.
func (p *listFormulas) addRatings(k *Kernel, games []Game, withValues bool) {
	addIfLegal := p.engine.lists["AddIfLegal"]
	for first := 0; first < k.listed; first += chunk {
		entries := k.entries[first:min(first+chunk, k.listed)]
		p.fillInputs(k, games, entries, first)
		p.fillWeights(k, games, entries)
		p.run(p.calls)
		ratings := &k.out[outRating*outStride+first]
		addIfLegal(&p.engine.frame[0], ratings, ratings, &p.total[0], chunk)
		if withValues {
			for j, f := range k.formulas {
				copy(k.values[f.index][first:], p.results[j][:chunk])
			}
		}
	}
}

// outRowOf gives the first of the rater's ten rows for each input of a program that is a board.
var outRowOf = [...]int{formula.Filled: 0, formula.Previous: outPrevious, formula.Landed: outLanded}

// fillInputs sets the program's inputs for some entries, which begin at that place of the list.
func (p *listFormulas) fillInputs(k *Kernel, games []Game, entries []uint32, first int) {
	if p.readsFacts {
		p.findEvents(k, games, first, len(entries))
	}
	for _, in := range p.inputs {
		switch in.what {
		case formula.Dealt:
			for i, entry := range entries {
				in.rows[i] = uint32(games[entry>>entryMoveBits].Dealt())
			}
		case formula.MoveFact:
			for i, event := range p.events[:len(entries)] {
				in.rows[i] = uint32(event.facts[in.fact])
			}
		default:
			for x := range formula.Columns {
				row := outRowOf[in.what] + x
				copy(in.rows[x*chunk:][:chunk], k.out[row*outStride+first:])
			}
		}
	}
}

// findEvents sets the events for that many entries, which begin at that place of the list.
func (p *listFormulas) findEvents(k *Kernel, games []Game, first, count int) {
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

// fillWeights sets each move's weights, unless the last move in its place had the same vector.
func (p *listFormulas) fillWeights(k *Kernel, games []Game, entries []uint32) {
	for i, entry := range entries {
		vector := uint32(games[entry>>entryMoveBits].vector)
		if vector == p.vectors[i%chunk] {
			continue
		}
		p.vectors[i%chunk] = vector
		for j, weight := range k.weightsOfFormulas(uint16(vector)) {
			p.weights[j][i] = weight
		}
	}
}

// sieveFormulas adds formulas to the sieve's results, a turn of the piece at a
// time. A row of its program has a register for each column that the piece is dropped in.
type sieveFormulas struct {
	program
	usable bool // the kernel sifts, and any formulas fit the engine's lanes and do not see the bag

	// These are rows with a word for each lane.
	weights []uint32 // a row for each formula
	best    []uint32 // a row of the best rating so far, and one of its placement
}

func (p *sieveFormulas) load(k *Kernel, e *engine) {
	p.usable = k.Sifts() && (e.bits == 32 || formula.FitsIn16Bits(k.height, k.formulaResults()))
	if !p.usable || len(k.formulas) == 0 {
		return
	}
	p.link(k, e, board.Width*e.words)
	p.usable = !p.reads(formula.Dealt)
	// Pure Go sees every list as a slice of up to board.Width words, which must lie within the memory.
	p.weights = aligned(len(k.formulas)*e.lanes + board.Width)
	p.best = p.elements(p.freshSlot())
}

// begin takes a group of games that the sieve has just prepared.
func (p *sieveFormulas) begin(k *Kernel, games []Game, group []uint32) {
	const illegal = 1 << 31 // Illegal, as a word
	k.sifting = p
	weights := p.weights // copies, which the loops need not load again after each store
	lanes := p.engine.lanes
	for lane, game := range group {
		for j, weight := range k.weightsOfFormulas(games[game>>entryMoveBits].vector) {
			weights[j*lanes+lane] = weight
		}
		p.best[lane] = illegal
		p.best[lanes+lane] = 0
	}
}

// addRatings corrects all that the sieve has found for a turn: each move's rating, and each game's best.
// No row clears in a move that the sieve rates, so its board is the same under either timing.
func (p *sieveFormulas) addRatings(t turn) {
	e := p.engine
	frame := &e.frame[0]
	pieceWidth := board.Width + 1 - t.columns
	for _, in := range p.inputs {
		switch in.what {
		case formula.Filled:
			e.boards[pieceWidth](frame, &in.rows[0], 0)
		case formula.Previous:
			e.boards[0](frame, &in.rows[0], 0)
		default: // formula.Landed
			e.pieces[pieceWidth-1](frame, &in.rows[0], 0)
		}
	}
	p.run(p.calls)
	words := uint64(t.columns * e.words)
	for j, result := range p.results {
		e.addFormula(frame, frame, &result[0], &p.weights[j*e.lanes], words)
	}
	e.rerank(frame, frame, t.move, &p.best[0], words)
}

// formulaRoutines are a variant's routines for formulas.
type formulaRoutines struct{}

// sift is the sieve's routine for a turn, with the formulas.
func (p *sieveFormulas) sift(t turn, blocks uint64) {
	t.sift(&p.engine.frame[0], blocks)
	p.addRatings(t)
}

// reranks says that of a game's best quiet move, the sieve gives only the placement.
const reranks = true

// addFormulas adds the formulas to the ratings of the moves that the engine's rater has just played.
func (k *Kernel) addFormulas(_ *engine, games []Game, withValues bool) {
	k.listFormulas.addRatings(k, games, withValues)
}

// noteBags tells the rater what has left the bag of each listed move's game, if a block reads that.
func (k *Kernel) noteBags([]Game) {}
