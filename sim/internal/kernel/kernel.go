// Package kernel chooses and plays one move in each of many games at once.
//
// Games with the same piece share a register, a game a lane. The sieve tries
// every placement on all of them and measures only the columns that change.
// That is exact for moves that clear no row, so it keeps the best of those and
// lists the few that do clear. The scorer then plays each listed move in full,
// a move a lane, and the best one stands. When few games are left, or a feature
// cannot be measured that way, every placement goes straight to the scorer.
package kernel

//go:generate go run -C gen . -out ../vector_gen_amd64.s -stubs ../vector_gen_amd64.go -pkg kernel

import (
	"math"
	"math/bits"
	"unsafe"

	"stackwright/board"
	"stackwright/features"
)

// Game is one board. The zero value is an empty one, played by policy 0.
type Game struct {
	Cols    [board.Width]uint32
	weights uint32 // byte offset of the vector in use
	Policy  uint32
	Piece   board.Piece // to be played next

	// Play sets these. It reads Stack too, so use SetBoard to load a board.
	move  uint8
	Lines uint8 // cleared by the last move
	Stack uint8 // height of the tallest column
	Area  uint8 // sum of the columns' heights
	Lost  bool  // the piece had no legal placement; the board is as it was

	best int64 // score << 32 | (63 - move) << 16 | entry
}

// The assembly relies on this layout.
var _, _ = [1]struct{}{}[unsafe.Sizeof(Game{})-64], [1]struct{}{}[unsafe.Offsetof(Game{}.weights)-40]

// SetBoard loads a board.
func (g *Game) SetBoard(b *board.Board) { g.Cols, g.Stack = b.Cols, uint8(b.Stack()) }

// Placement returns the last move.
func (g *Game) Placement() board.Placement { return placementOf(uint32(g.move)) }

// Score returns the score of the last move.
func (g *Game) Score() int32 { return int32(g.best >> 32) }

// An entry names a move to score: game << 9 | piece << 6 | turn << 4 | column.
const (
	entryMoveBits = 9
	// MaxGames is the most games that one call to Play takes.
	MaxGames = 1 << (32 - entryMoveBits - 1)
	// lowStack is the tallest stack on which any piece stays within 16 bits.
	lowStack = 12
	// scoreAt entries are enough to be worth scoring; one more group of games must still fit.
	scoreAt = 160
	// Rows of the scorer's results, after the ten columns.
	outFacts, outScore, outRows = 10, 11, 12
)

func placementOf(move uint32) board.Placement {
	return board.Placement{Turn: int(move >> 4 & 3), Column: int(move & 15)}
}

// Kernel holds the policies and the working memory of one worker.
type Kernel struct {
	policies
	height  int
	engines [2]*engine // for low stacks, and for tall ones
	queues  [2][8][]uint32

	entries [outStride]uint32
	listed  int // entries
	out     [outRows * outStride]uint32
	move    board.Move
}

// New returns a kernel of a kind that this CPU can run.
func New(kind Kind) *Kernel {
	low, tall := kind.variants()
	return &Kernel{engines: [2]*engine{newEngine(low), newEngine(tall)}}
}

// Reset sets the board's height and the features, and forgets all policies.
func (k *Kernel) Reset(height int, list []*features.Feature) {
	k.height = height
	k.reset(list)
	for _, e := range k.engines {
		e.fill(e.frame[e.heightAt:], uint32(height))
	}
}

// Play makes the best move in every game.
func (k *Kernel) Play(games []Game) {
	for i := range games {
		g := &games[i]
		g.weights, g.best = k.vectorFor(g), math.MinInt64
		queue := &k.queues[uint32(lowStack-int32(g.Stack))>>31][g.Piece&7]
		*queue = append(*queue, uint32(i)<<entryMoveBits|uint32(g.Piece)<<6)
	}
	for class, e := range k.engines {
		for p := range board.Piece(board.Pieces) {
			for queue := k.queues[class][p]; len(queue) > 0; {
				n := min(len(queue), e.lanes)
				// A sieve's run costs the same however few lanes are in use.
				if k.siftable() && 8*n >= 3*e.lanes {
					k.sieve(e, games, p, queue[:n])
				} else {
					k.listAll(p, queue[:n])
				}
				if queue = queue[n:]; k.listed >= scoreAt {
					k.settle(e, games)
				}
			}
			k.queues[class][p] = k.queues[class][p][:0]
		}
		if k.listed > 0 {
			k.settle(e, games)
		}
	}
}

func (k *Kernel) listAll(p board.Piece, group []uint32) {
	for _, game := range group {
		list := k.entries[k.listed:][:len(pieceMoves[p])]
		for i, move := range pieceMoves[p] {
			list[i] = game | move
		}
		k.listed += len(list)
	}
}

// sieve lists, for each game, its best move that clears no row and all that clear.
func (k *Kernel) sieve(e *engine, games []Game, p board.Piece, group []uint32) {
	lanes := group
	if len(group) < e.lanes { // spare lanes repeat the first game
		lanes = k.entries[k.listed:][:e.lanes]
		for i := copy(lanes, group); i < len(lanes); i++ {
			lanes[i] = group[0]
		}
	}
	k.gather(e, games, &lanes[0])
	e.prepare(&e.frame[0], k.blocks)
	turns := e.turns[p]
	for _, t := range turns {
		t.sift(&e.frame[0], t.shape, k.blocks)
	}

	rows := e.frame[e.siftedAt+e.lanes:]
	moves, low, high := rows[:len(group)], rows[e.lanes:][:len(group)], rows[2*e.lanes:][:len(group)]
	n, unused := k.listed, uint(16*(board.Turns-len(turns)))&63
	for i, game := range group {
		clears := (uint64(high[i])<<32 | uint64(low[i])) >> unused
		// Most games have under three clears: write those blindly, to spare a branch.
		count, next := bits.OnesCount64(clears), (*[3]uint32)(k.entries[n:])
		next[0] = game | moves[i]
		next[1] = game | uint32(bits.TrailingZeros64(clears|1<<63))
		clears &= clears - 1
		next[2] = game | uint32(bits.TrailingZeros64(clears|1<<63))
		for j := 3; j <= count; j++ {
			clears &= clears - 1
			k.entries[n+j] = game | uint32(bits.TrailingZeros64(clears))
		}
		n += 1 + count
	}
	k.listed = n
}

func (k *Kernel) gather(e *engine, games []Game, entries *uint32) {
	e.gather(&e.frame[0], entries, &games[0].Cols[0], &moveRecords[0][0], &k.vectors[0], k.groups)
}

// settle scores the listed moves, and plays each game's best.
func (k *Kernel) settle(e *engine, games []Game) {
	entries := k.entries[:k.listed]
	for i := len(entries); i&(e.lanes-1) != 0; i++ {
		k.entries[i] = entries[0]
	}
	for i := 0; i < len(entries); i += e.lanes {
		k.gather(e, games, &k.entries[i])
		e.score(&e.frame[0], &k.out[i], k.blocks)
	}
	scores := k.out[outScore*outStride:][:len(entries)]
	if len(k.unvectored) > 0 {
		k.addUnvectored(games, entries, scores)
	}

	// A game's entries are adjacent. Gather the games at the front of the list.
	settled, last := 0, ^uint32(0)
	for i, entry := range entries {
		index := entry >> entryMoveBits
		g := &games[index]
		g.best = max(g.best, int64(scores[i])<<32|int64(^entry&63)<<16|int64(i))
		entries[settled] = index
		settled += int((uint64(index^last) + math.MaxUint32) >> 32)
		last = index
	}
	for _, index := range entries[:settled] {
		g := &games[index]
		if g.Lost = g.Score() == math.MinInt32; g.Lost {
			g.Lines = 0
			continue
		}
		from := (*[outFacts*outStride + 1]uint32)(k.out[uint16(g.best):])
		c := &g.Cols
		c[0], c[1], c[2], c[3], c[4] = from[0], from[outStride], from[2*outStride], from[3*outStride], from[4*outStride]
		c[5], c[6], c[7], c[8], c[9] = from[5*outStride], from[6*outStride], from[7*outStride], from[8*outStride], from[9*outStride]
		facts := from[outFacts*outStride]
		g.move, g.Lines, g.Stack, g.Area = ^uint8(g.best>>16)&63, uint8(facts&7), uint8(facts)>>3, uint8(facts>>8)
	}
	k.listed = 0
}

// addUnvectored adds the features that have only their Go function.
func (k *Kernel) addUnvectored(games []Game, entries, scores []uint32) {
	for i, entry := range entries {
		g := &games[entry>>entryMoveBits]
		b := board.Board{Cols: g.Cols, Height: k.height}
		if !b.Drop(g.Piece, placementOf(entry), &k.move) {
			continue
		}
		weights := k.extraWeights[int(g.weights)/vectorBytes*len(k.unvectored):]
		for j, f := range k.unvectored {
			scores[i] += uint32(int(weights[j]) * f.Raw(&k.move))
		}
	}
}
