package kernel

import "stackwright/features"

// slot says which block measures a feature, and which 16 bits of a vector weigh it.
type slot struct{ block, half int }

const vectorBytes = 4 * weightWords

// policies holds weight vectors as the routines read them. Policy i has
// vectors 2i and 2i+1; the second is used from its switch height up.
type policies struct {
	features []*features.Feature
	blocks   uint64 // a bit for each block in use
	groups   uint64 // a bit for each four words of a vector that those blocks read
	vectors  []uint32
	switches []int32

	unvectored   []*features.Feature
	extraWeights []int16 // of those features, vector by vector
}

func (p *policies) reset(list []*features.Feature) {
	*p = policies{
		features: list, blocks: 1,
		vectors: p.vectors[:0], switches: p.switches[:0], extraWeights: p.extraWeights[:0],
	}
	for _, f := range list {
		if s, ok := slots[f.Name]; ok {
			p.blocks |= 1 << s.block
		} else {
			p.unvectored = append(p.unvectored, f)
		}
	}
	for _, s := range slots {
		p.groups |= p.blocks >> s.block & 1 << (s.half / 8)
	}
}

// AddPolicy adds the next policy, counting from 0. Its vectors have a weight
// for each feature given to Reset. If high is not empty, it is used instead of
// low when the stack is switchHeight or taller.
func (p *policies) AddPolicy(low, high []int16, switchHeight int) {
	if len(high) == 0 {
		high, switchHeight = low, 1<<8
	}
	p.switches = append(p.switches, int32(switchHeight))
	for _, weights := range [][]int16{low, high} {
		var vector [weightWords]uint32
		for i, f := range p.features {
			if s, ok := slots[f.Name]; ok {
				vector[s.half/2] |= uint32(uint16(weights[i])) << (s.half % 2 * 16)
			} else {
				p.extraWeights = append(p.extraWeights, weights[i])
			}
		}
		p.vectors = append(p.vectors, vector[:]...)
	}
}

// siftable reports whether the sieve can measure every feature.
func (p *policies) siftable() bool { return len(p.unvectored) == 0 && p.blocks>>siftableBlocks == 0 }

// vectorFor returns the byte offset of the vector that plays g's next move.
func (p *policies) vectorFor(g *Game) uint32 {
	return (2*g.Policy + uint32(p.switches[g.Policy]-1-int32(g.Stack))>>31) * vectorBytes
}
