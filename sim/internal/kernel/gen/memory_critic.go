package main

// A board's description, for the critic, is a word in each of some rows. First come the features, each in both halves
// of its word. Then come the patterns of the board, and those of its mirror image, each as the offset in bytes of its
// row in a network.Joined. The first of each is the bag's, which Go fills in.
const (
	criticFeatures = 44
	criticPatterns = 33
	describedRows  = criticFeatures + 2*criticPatterns
)

// The descriptions lie among the rater's results, in the place of the features' values. Their rows are much shorter
// than the others, so that they take few pages of memory.
const (
	outDescribed    = outValues * outStride
	mostDescribed   = 64                 // boards in a list; any count of lanes divides it
	describedStride = mostDescribed + 16 // assess looks at the boards after its own, so a row has a spare cache line
)

// A critic's network is rows of netUnits 16-bit numbers: one for each feature, and then these.
const (
	netUnits    = 32
	netRowBytes = 2 * netUnits
	netUnitBits = 9   // the bits of a unit's sum that lie after the point
	netBagRows  = 128 // one for each set of pieces

	netBias         = criticFeatures
	netFloor        = netBias + 1
	netOutput       = netFloor + 1
	netSecond       = netOutput + 1
	netSecondBias   = netSecond + netUnits/2
	netSecondOutput = netSecondBias + 1
	netPatterns     = netSecondOutput + 1 + netBagRows
)

// assessedBoards is how many boards one call of a vector target's routine assess judges. It divides any count of lanes.
const assessedBoards = 4
