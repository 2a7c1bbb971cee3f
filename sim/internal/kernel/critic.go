package kernel

import (
	"slices"
	"unsafe"

	"stackwright/board"
	"stackwright/weights/network"
)

// An index other than 0 is out of range, so these do not compile unless the routines and package network agree.
var (
	_ = [1]struct{}{}[criticFeatures-network.Features]
	_ = [1]struct{}{}[criticPatterns-network.JoinedPatterns]
	_ = [1]struct{}{}[netUnits-network.Units]
	_ = [1]struct{}{}[netSecondOutput-network.SecondOutputRow]
)

// PlaySafest makes in every game the move of its shortlist to which the critic gives the least risk.
// It returns those moves' risks, negated, or Illegal. They hold until the kernel's next call.
func (k *Kernel) PlaySafest(games []Game) []int32 {
	moves, ends := k.shortlist(games, network.Shortlist)
	k.ratings = resize(k.ratings, len(games))
	for class, e := range k.engines {
		start := 0
		for i, end := range ends {
			shortlist := moves[start:end]
			start = end
			switch {
			case len(shortlist) == 0:
				k.ratings[i] = Illegal
				games[i].Lose()
			case shortlist[0] != noCandidate && engineOf(&games[i]) == uint32(class):
				// Ties go to the latest entry, which should be the move that the weights rate highest.
				for _, move := range slices.Backward(shortlist) {
					k.entries[k.listed] = move.entry()
					k.listed++
				}
				// The move may raise the stack into the next engine's class. This mark keeps that from playing again.
				shortlist[0] = noCandidate
			}
			if k.listed > mostDescribed-network.Shortlist {
				k.playSafestListed(e, games)
			}
		}
		if k.listed > 0 {
			k.playSafestListed(e, games)
		}
	}
	if k.tracksStreaks() {
		for i := range games {
			if !games[i].Lost() {
				games[i].extendStreak(board.NoSpin)
			}
		}
	}
	return k.ratings
}

// playSafestListed plays each game's listed move of least risk, and empties the list.
func (k *Kernel) playSafestListed(e *engine, games []Game) {
	k.criticize(e, games)
	k.commit(games, k.leaders())
	k.listed = 0
}

// criticize is rateList with the critic, for up to mostDescribed moves. A move's rating is its risk, negated.
func (k *Kernel) criticize(e *engine, games []Game) {
	_, ratings := k.closeList(e)
	joined := k.critic.Joined()
	net := (*uint32)(unsafe.Pointer(&joined[0]))
	frame := &k.engines[lowEngine].frame[0] // the network's numbers have 16 bits, whatever the stack
	atOnce := min(assessedBoards, e.lanes)
	// Both routines are long. Taking turns, they would push each other out of the CPU's cache of instructions.
	for first := 0; first < len(ratings); first += e.lanes {
		k.describe(e, games, first)
	}
	for first := 0; first < len(ratings); first += atOnce {
		k.assess(frame, &k.risks[0], &k.out[outDescribed+first], net, uint64(len(joined)))
		for i := range min(atOnce, len(ratings)-first) {
			ratings[first+i] = -k.risks[i*e.words]
		}
	}
}

// describe plays a listed move in each lane, from that place on, and describes the boards that follow.
func (k *Kernel) describe(e *engine, games []Game, first int) {
	const noWeights, noBlocks = 0, 0
	e.gather(&e.frame[0], &k.entries[first], &games[0].Cols[0], &moveRecords[0][0], &k.packed[0], noWeights)
	e.describe(&e.frame[0], &k.out[first], noBlocks)
	describeBags(k.out[outDescribed+first:], games, k.entries[first:][:e.lanes])
}

// noteRisks fills in the Risks and the Inputs of the moves that were just criticized.
func (k *Kernel) noteRisks(o *Outcomes) {
	for i, place := range k.places {
		o.Risks[place] = network.Risk(-k.outRow(outRating)[i])
		var in network.JoinedInputs
		readDescription(&in, k.out[outDescribed+i:])
		o.Inputs[place] = in.Split()
	}
}

// describeBags completes the description of some listed moves, since the routine does not see their games' bags.
func describeBags(described []uint32, games []Game, entries []uint32) {
	offsets := described[criticFeatures*describedStride:][:len(entries)]
	for lane, entry := range entries {
		dealt := uint32(games[entry>>entryMoveBits].Dealt())
		offsets[lane] = (network.FirstBagPair + dealt) * netPairBytes
	}
}

// readDescription reads the first of some descriptions.
func readDescription(in *network.JoinedInputs, described []uint32) {
	for f := range in.Features {
		in.Features[f] = int16(described[f*describedStride])
	}
	for p := range in.Pairs {
		offset := described[(criticFeatures+p)*describedStride]
		in.Pairs[p] = uint16(offset / netPairBytes)
	}
}

// assessGo does what the routine of gen/network.go does, for the one lane of pure Go.
func assessGo(_, out, description, net *uint32, rows uint64) {
	var in network.JoinedInputs
	readDescription(&in, unsafe.Slice(description, (describedRows-1)*describedStride+1))
	critic := network.Joined(unsafe.Slice((*network.Row)(unsafe.Pointer(net)), rows))
	*out = uint32(critic.Risk(&in))
}
