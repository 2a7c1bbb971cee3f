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
	_ = [1]struct{}{}[netPatterns-network.FirstPatternRow]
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
			if k.listed >= longEnough {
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
	k.criticize(e, games, nil)
	k.commit(games, k.leaders(0))
	k.listed = 0
}

// criticize is rateList with the critic: a move's rating is its risk, negated.
// If o is not nil, it fills in the moves' Risks and Inputs.
func (k *Kernel) criticize(e *engine, games []Game, o *Outcomes) {
	const noWeights, noBlocks = 0, 0
	entries, ratings := k.closeList(e)
	words := e.words
	stride := 2 * words // of a row of the description
	described := e.frame[e.describedAt:][:describedRows*stride]
	joined := k.critic.Joined()
	net := (*uint32)(unsafe.Pointer(&joined[0]))
	netRows := uint64(len(joined))
	assessFrame := &k.engines[lowEngine].frame[0] // the network's numbers have 16 bits, whatever the stack

	for first := 0; first < len(entries); first += e.lanes {
		group := entries[first:min(first+e.lanes, len(entries))]

		// Play the moves, and describe the boards.
		e.gather(&e.frame[0], &k.entries[first], &games[0].Cols[0], &moveRecords[0][0], &k.packed[0], noWeights)
		e.describe(&e.frame[0], &k.out[first], noBlocks)
		describeBags(described, stride, games, group)

		// Run the network on every board before reading any result, so that the CPU can overlap them.
		for lane := 0; lane < len(group); lane += assessedBoards {
			k.assess(assessFrame, &k.partialRisks[lane*words], &described[lane], net, netRows)
		}
		for lane := range group {
			ratings[first+lane] = -k.partialRisks[lane*words]
		}

		if o != nil {
			for lane, place := range k.places[first:][:len(group)] {
				o.Risks[place] = network.Risk(-ratings[first+lane])
				var in network.JoinedInputs
				readDescription(&in, described[lane:], stride)
				o.Inputs[place] = in.Split()
			}
		}
	}
}

// bagOffsets holds network.BagRows as a description does, for each set of pieces.
var bagOffsets = func() (offsets [netBagRows][2]uint32) {
	for dealt := range offsets {
		for image, row := range network.BagRows(uint8(dealt)) {
			offsets[dealt][image] = uint32(row) * netRowBytes
		}
	}
	return offsets
}()

// describeBags completes the description of some entries, since the routine does not see their games' bags.
func describeBags(described []uint32, stride int, games []Game, entries []uint32) {
	ofBoard := described[criticFeatures*stride:][:len(entries)]
	ofMirror := described[(criticFeatures+criticPatterns)*stride:][:len(entries)]
	for lane, entry := range entries {
		offsets := &bagOffsets[games[entry>>entryMoveBits].Dealt()%netBagRows]
		ofBoard[lane] = offsets[0]
		ofMirror[lane] = offsets[1]
	}
}

// readDescription reads the first lane of a description whose rows are stride words apart.
func readDescription(in *network.JoinedInputs, described []uint32, stride int) {
	for f := range in.Features {
		in.Features[f] = int16(described[f*stride])
	}
	for image := range in.Rows {
		for p := range in.Rows[image] {
			offset := described[(criticFeatures+image*criticPatterns+p)*stride]
			in.Rows[image][p] = uint16(offset / netRowBytes)
		}
	}
}

// assessGo does what the routine of gen/network.go does, for the one lane of pure Go.
func assessGo(_, out, description, net *uint32, rows uint64) {
	const stride = 2 // two registers of one word
	var in network.JoinedInputs
	readDescription(&in, unsafe.Slice(description, (describedRows-1)*stride+1), stride)
	critic := network.Joined(unsafe.Slice((*network.Row)(unsafe.Pointer(net)), rows))
	*out = uint32(critic.Risk(&in))
}
