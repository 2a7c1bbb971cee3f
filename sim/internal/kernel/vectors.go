package kernel

import (
	"math"
	"slices"

	"stackwright/features"
	"stackwright/features/formula"
	"stackwright/weights"
	"stackwright/weights/network"
)

// slot says which block computes a feature, and which half word of a packed vector holds its weight.
type slot struct{ block, half int }

// slotOf returns a feature's slot, if a block computes it. A user's formula has none, whatever its name.
func slotOf(f *features.Feature) (slot, bool) {
	s, ok := slots[f.Name]
	return s, ok && features.ByName(f.Name) == f
}

// The bits of two blocks.
var (
	firstRowBlock = uint64(1) << slots["best_row_cells"].block
	bagBlock      = uint64(1) << slots["bag_fits"].block
)

// vectorSet holds the players' weights. Player i has vectors 2i and 2i+1; the second is used from its switch height up.
type vectorSet struct {
	blocks     uint64 // a bit for each block in use, with jointBit, landingBit and beforeBit
	moveBlocks uint64 // a bit for each of those that has a move feature in use
	groups     uint64 // a bit for each groupWords of a packed vector that those blocks read

	packed    []uint32  // the vectors as the routines read them: weightWords each, with weights in their slots
	vectors   [][]int16 // the same vectors, with a weight for each feature in the players' order
	switches  []int32   // each player's switch height
	switching bool      // some player's two vectors differ

	values    [][]uint32       // for each feature, where its value for each listed move goes
	formulas  []formulaFeature // the features that no block computes, but for those of ofEvent
	ofEvent   []eventFeature   // if seesFacts, those that depend on the event alone
	ofMove    []int            // the indexes of the move features, but for those of ofEvent
	seesFacts bool             // a formula reads a fact: see events.go
	before    bool             // features are computed before rows clear
	critic    *network.Network // if the players have one

	hasMoveFormula bool // one of the formulas is a move feature
}

// formulaFeature is a feature that is run from its formula.
type formulaFeature struct {
	result *formula.Node
	index  int // in the players' list of features
}

// noSlot stands for the half word of a feature that no block computes.
const noSlot = -1

func (k *Kernel) loadVectors(players []*weights.Player) {
	k.vectorSet = vectorSet{
		blocks: 1, // the routines always compute the first block
		// These keep their memory.
		packed:   k.packed[:0],
		vectors:  k.vectors[:0],
		switches: k.switches[:0],
		values:   k.values[:0],
	}
	if len(players) == 0 {
		return
	}
	first := players[0]
	k.critic = first.Critic.Network()
	k.before = first.Timing == weights.Before
	halves := k.placeFeatures(first.Features)
	k.completeBlocks()
	for _, player := range players {
		k.addPlayer(player, halves)
	}
}

// placeFeatures decides what computes each feature. It returns the half word of each one's weight, or noSlot.
func (k *Kernel) placeFeatures(list []*features.Feature) (halves []int) {
	k.seesFacts = slices.ContainsFunc(list, func(f *features.Feature) bool {
		_, inBlock := slotOf(f)
		return !inBlock && readsFacts(f)
	})
	halves = slices.Repeat([]int{noSlot}, len(list))
	for i, f := range list {
		s, inBlock := slotOf(f)
		switch {
		case inBlock:
			halves[i] = s.half
			k.addBlockFeature(f, i, s)
		case k.seesFacts && dependsOnEventAlone(f):
			k.ofEvent = append(k.ofEvent, eventFeature{Feature: f, index: i})
			k.values = append(k.values, make([]uint32, outStride))
		default:
			k.addFormulaFeature(f, i)
		}
	}
	return halves
}

func (k *Kernel) addBlockFeature(f *features.Feature, index int, s slot) {
	k.blocks |= 1 << s.block
	k.values = append(k.values, k.outRow(outValues+s.half))
	if f.OfMove() {
		k.moveBlocks |= 1 << s.block
		k.ofMove = append(k.ofMove, index)
	}
}

func (k *Kernel) addFormulaFeature(f *features.Feature, index int) {
	k.formulas = append(k.formulas, formulaFeature{result: f.Formula().Result, index: index})
	k.values = append(k.values, make([]uint32, outStride))
	if f.OfMove() {
		k.hasMoveFormula = true
		k.ofMove = append(k.ofMove, index)
	}
}

// completeBlocks sets what follows from the blocks in use: the groups of weights to gather, and the special bits.
func (s *vectorSet) completeBlocks() {
	if s.blocks&bagBlock != 0 {
		s.blocks |= firstRowBlock // which finds the best row for it
	}
	for _, slot := range slots {
		inUse := s.blocks >> slot.block & 1
		group := slot.half / (2 * groupWords)
		s.groups |= inUse << group
	}
	const joint = 1<<(lastJoint+1) - 1<<firstJoint // the bits from firstJoint to lastJoint
	if s.blocks&joint == joint {
		s.blocks &^= joint
		s.blocks |= 1 << jointBit
	}
	if s.before {
		s.blocks |= 1 << beforeBit
	}
}

func (s *vectorSet) addPlayer(player *weights.Player, halves []int) {
	low := player.VectorFor(-1)
	high := player.VectorFor(math.MaxInt)
	s.switches = append(s.switches, int32(min(player.SwitchHeight, math.MaxInt16)))
	s.switching = s.switching || !slices.Equal(low, high)
	s.addVector(low, halves)
	s.addVector(high, halves)
}

func (s *vectorSet) addVector(vector []int16, halves []int) {
	var words [weightWords]uint32
	for i, half := range halves {
		if half != noSlot {
			weight := uint32(uint16(vector[i])) // without the sign's extension, which would spoil the other half
			words[half/2] |= weight << (half % 2 * 16)
		}
	}
	s.packed = append(s.packed, words[:]...)
	s.vectors = append(s.vectors, vector)
}

// siftable reports whether the sieve can compute every block in use.
func (s *vectorSet) siftable() bool {
	const harmless = 1<<beforeBit | 1<<landingBit | 1<<jointBit
	return (s.blocks&^harmless)>>siftableBlocks == 0
}

// noteBags tells the rater what has left the bag of each listed move's game, if a block reads that.
func (k *Kernel) noteBags(games []Game) {
	if k.blocks&bagBlock == 0 {
		return
	}
	dealt := k.outRow(outDealt)
	for i, entry := range k.entries[:k.listed] {
		dealt[i] = uint32(games[entry>>entryMoveBits].Dealt())
	}
}

// formulaResults returns the last step of each formula.
func (s *vectorSet) formulaResults() (results []*formula.Node) {
	for _, f := range s.formulas {
		results = append(results, f.result)
	}
	return results
}

// PickVectors gives each game the vector that its stack calls for.
func (s *vectorSet) PickVectors(games []Game) {
	if !s.switching {
		return
	}
	for i := range games {
		g := &games[i]
		// The difference is negative from the switch height up, and then its sign bit picks the second vector.
		second := uint32(s.switches[g.vector/2]-1-int32(g.Stack)) >> 31
		g.vector = g.vector&^1 | uint16(second)
	}
}
