package main

// These lowerings serve more than one vector target.

// countByBytes is opCount. inBytes gives a mask's worth as terms whose bytes are each a sum, and sumBytes adds up each
// lane's bytes. Terms add up byte by byte for as long as none can overflow.
func countByBytes(b *builder, masks []*node, shifts []int, inBytes func(mask *node, shift int) []*node, sumBytes func(*node) *node) *node {
	total, perByte, bound := b.num(0), b.num(0), 0
	for i, mask := range masks {
		if bound += 8 << shifts[i]; bound > 255 {
			total, perByte, bound = b.add(total, sumBytes(perByte)), b.num(0), 8<<shifts[i]
		}
		perByte = all(b.add, append([]*node{perByte}, inBytes(mask, shifts[i])...)...)
	}
	return b.add(total, sumBytes(perByte))
}

// dotByPairs is opDot: it lays x and y side by side in each word, as their weights are.
func dotByPairs(b *builder, o operation, args []*node) *node {
	x, y := args[0], args[1]
	if o.bits == 32 {
		x = b.or(x, b.shl(y, 16))
	}
	return b.apply(opPairDot, b.widen(x, y)[o.amount], args[2])
}

// entryByte lays out the table of opLookup for a lookup of bytes: its entries' low bytes, and then their high ones.
// So a lane's low byte gets the index, and its next byte the index + 8.
func (o operation) entryByte(i int) int { return o.table[i%8] >> (i / 8 * 8) }

// entry lays out the table of opLookupTiny for a lookup of bytes.
func (o operation) entry(i int) int { return o.table[i%len(o.table)] }
