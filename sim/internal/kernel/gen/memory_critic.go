package main

// A board's description, for the critic, is a word in each of some rows. First come the features, each in both halves
// of its word. Then come the patterns, each as the offset in bytes of its pair in a network.Joined.
// The first is the bag's, which Go fills in.
const (
	criticFeatures = 44
	criticPatterns = 33
	describedRows  = criticFeatures + criticPatterns
)

// The descriptions lie among the rater's results, in the place of the features' values. Their rows are much shorter
// than the others, so that they take few pages of memory.
const (
	outDescribed    = outValues * outStride
	mostDescribed   = 128                // boards in a list; any count of lanes divides it
	describedStride = mostDescribed + 16 // assess looks at the boards after its own, so a row has a spare cache line
)

// A critic's network is rows of netUnits 16-bit numbers: one for each feature, and then these.
const (
	netUnits     = 32
	netRowBytes  = 2 * netUnits
	netPairBytes = 2 * netRowBytes // a row for the board, and one for its mirror image
	netUnitBits  = 9               // the bits of a unit's sum that lie after the point

	netBias         = criticFeatures
	netFloor        = netBias + 1
	netOutput       = netFloor + 1
	netSecond       = netOutput + 1
	netSecondBias   = netSecond + netUnits/2
	netSecondOutput = netSecondBias + 1
)

// assessedBoards is how many boards one call of a vector target's routine assess judges. It divides any count of lanes.
const assessedBoards = 4
