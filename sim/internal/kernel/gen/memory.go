package main

// These constants describe the memory that the kernel's Go code shares with its
// routines. The generator copies this file into the kernel.

const wordBytes = 4

// A Game is one cache line. Its columns come first.
const (
	gameBytes    = 64
	gameVectorAt = 56 // the offset of the index of its vector of weights, which has 16 bits
)

// An entry is a word that names a move of a game. It leaves rowBits free at the top, and below those it holds:
//
//	game (18 bits) | piece (3 bits) | turn (2 bits) | column (4 bits)
//
// The turn and the column are a placement. With the piece they are a move, which indexes the tables of moves.
const (
	entryTurnShift = 4
	placementBits  = 6
	entryMoveBits  = 9

	columnMask    = 1<<entryTurnShift - 1
	placementMask = 1<<placementBits - 1
	moveMask      = 1<<entryMoveBits - 1
)

// A move's record describes it to the rater. Its first three words hold the piece's cells in each of the board's
// columns, a nibble each. They use only their low 16 bits, so as to fit the narrowest lane.
const (
	recordNibbles = 4 // in a word
	// recordFacts is the word that holds three nibbles: the piece's height; then, with a bit for each of its rows,
	// the low and the high binary digit of the number of cells in that row, less one.
	recordFacts     = 3
	moveRecordWords = 4
)

// The routines take a word with a bit for each block of features in use, and with these bits.
const (
	// jointBit stands for all the blocks from firstJoint to lastJoint, as in the set "rich".
	// Computed together, they share much of their work.
	jointBit   = 28
	placedBit  = 27 // the rater puts each piece in the row that outPlacedRow gives
	landingBit = 29 // give outPrevious and outLanded
	beforeBit  = 30 // compute the features before rows clear

	// The sieve takes one of these two. It keeps either each game's best quiet move, or only its rating.
	formulasBit = 26 // sift adds the ratings that a program of formulas has left
	choosingBit = 25
	ratingBit   = 24
	noWellsBit  = 23 // the block of wells is not in use
	furtherBit  = 22 // a block after that one is
	loadingBit  = 21 // prepare takes the boards from the inputs, and not as the routine play has left them
	totalsBit   = 20 // prepare measures the boards; without it, the sieve rates only what a move changes

	coreBlock  = 0 // which is always in use
	wellsBlock = 1
	firstJoint = 2
	lastJoint  = 9
)

// A frame holds a routine's variables, in this many registers.
const frameRegisters = 2048

// The frame begins with the inputs, which the gather routine fills. Each is a row with a 32-bit word for each lane.
const (
	boardRow  = 0  // the columns, and the two words that follow them in a game
	heldRow   = 10 // the first of those: its low byte is the held piece
	moveRow   = 12 // the move's record
	weightRow = 16 // two weights a word

	groupWords = 4 // the gather routine moves this many words of a lane at a time
)

// The rows of the sieve's result, each with a 32-bit word for each lane.
const (
	siftedRating    = iota // of the best move that clears no row
	siftedUnit             // under choosingBit, 1 << the row in which that move lands
	siftedEffect           // and its effect, as a Game holds that
	siftedClearsLow        // with the next row, a bit for each placement that clears a row
	siftedClearsHigh
	siftedRows
)

// A game's best quiet moves are rows of keys, best first. From the top, a key holds a rating and the complement of a
// placement, so the greater key is the better move. The rating of an illegal move is -topLimit. All others must lie
// closer to 0, and a last row has the largest absolute value of any, by which to tell.
const (
	mostTop    = 8
	topLargest = mostTop
	topRows    = mostTop + 1
	topLimit   = 1 << (31 - placementBits)
)

// dropped stands for the row in which a straight drop ends. It is the greatest number of rowBits, and above any board.
const (
	rowBits = 5
	dropped = 1<<rowBits - 1
)

// The rater's results are rows of outStride words, a word for each entry.
// The first ten are the columns of the board after the move. These follow.
const (
	outFacts    = 10 // lines | stack height << factsStack | aggregate height << factsArea
	outRating   = 11
	outPrevious = 12 // ten columns of the board before the move
	outLanded   = 22 // ten columns of the piece
	// outPlacedRow is a row that the rater reads, under placedBit. It has the row of the piece's lowest cell,
	// or dropped.
	outPlacedRow = 32
	outDealt     = 33 // another that it reads, for the features of the bag: the pieces that have left it
	outValues    = 34 // on request, a row of feature values for each place in a vector of weights

	outStride = 1296

	factsStack = 3
	factsArea  = 8
)
