package main

// These constants describe the memory that the kernel's Go code shares with its
// routines. The generator copies this file into the kernel.

// A Game is one cache line. Its columns come first.
const (
	gameBytes    = 64
	gameVectorAt = 56 // the index of its vector of weights
)

// An entry names a move: game << entryMoveBits | piece << 6 | turn << 4 | column.
// Its low bits index the records that describe moves, each of moveRecordWords.
const (
	entryMoveBits   = 9
	moveRecordWords = 4
)

// Beside a bit for each block of features in use, the routines take these.
const (
	// jointBit stands for the blocks from firstJoint to lastJoint, as in the set "rich". Measured together, they share much of their work.
	jointBit, firstJoint, lastJoint = 28, 2, 9

	landingBit = 29 // give outPrevious and outLanded
	beforeBit  = 30 // measure before rows clear
)

// A frame holds a routine's variables, in this many registers.
const frameRegisters = 2048

// Input rows, at the start of the frame: a 32-bit word a lane.
const (
	boardRow  = 0  // the columns; two rows go unused
	moveRow   = 12 // the move's record
	weightRow = 16 // two weights a word
)

// Rows of the sieve's result, a 32-bit word a lane.
const (
	siftedScore = iota
	// Of the move with that score: its number << landingMove | its row; and from bit 16, in landingGaps bits, the empty cells that it covers.
	siftedLanding
	siftedClearsLow // with the next row, a bit for each move that clears a row
	siftedClearsHigh
	siftedRows

	landingMove, landingGaps = 5, 7
)

// The scorer's results are rows of outStride words, a word an entry: ten columns, then these.
const (
	outFacts    = 10 // lines | stack height << factsStack | aggregate height << factsArea
	outScore    = 11
	outPrevious = 12 // ten columns of the board before the move
	outLanded   = 22 // ten columns of the piece
	outValues   = 32 // on request, a row for each place in a vector of weights
	outStride   = 1296

	factsStack, factsArea = 3, 8
)

// A board's description, for the critic, is rows of two registers: a word a lane. First come the
// features, each in both halves of its word; then the patterns of the board, and those of its
// mirror image, each as the offset in bytes of its row in the network. The first of each is left for the bag.
const (
	criticFeatures = 44
	criticPatterns = 46
	describedRows  = criticFeatures + 2*criticPatterns
)

// A critic's network is rows of netUnits 16-bit numbers: one for each feature, and then these.
const (
	netUnits        = 32
	netUnitBits     = 9 // of a unit's sum, that lie after the point
	netBias         = criticFeatures
	netFloor        = netBias + 1
	netOutput       = netFloor + 1
	netSecond       = netOutput + 1
	netSecondBias   = netSecond + netUnits/2
	netSecondOutput = netSecondBias + 1
	netPatterns     = netSecondOutput + 1 + 128 // after those for the bag
)
