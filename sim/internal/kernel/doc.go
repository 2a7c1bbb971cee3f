// Package kernel chooses moves in many games at once, with vector instructions. It is only an accelerator: it plays
// the moves that weights.Player plays, and tests hold it to that.
//
// A vector register is divided into lanes, and a lane works on one board. A board is ten column masks, so ten
// registers hold a board for each lane. Low stacks fit lanes of 16 bits and tall ones need 32, so a Kernel has two
// engines (engine.go). An engine is a set of routines with their memory, which is called a frame. The routines are
// written by the program in the folder gen, once for each Kind of CPU (kind.go), and are the files *_gen*.
//
// A move's rating is the weighted sum of its features' values. The weights of one player are its vectors
// (vectors.go), and each game names the vector that it is played by. Kernel.Play finds the move with the highest
// rating in three stages.
//
//  1. The sieve (sieve.go) takes a group of games with the same piece (expand.go), one in each lane. It computes the
//     features of the boards once. Then it tries every placement on all the boards, and computes only what the piece
//     changes. That is exact for a quiet move, which is one that clears no row. So the sieve keeps each game's best
//     quiet move, and puts the few moves that clear on a list. If the group is small, or a feature cannot be computed
//     in that way, every move goes on the list.
//  2. The rater (rater.go) plays each listed move in full, a move in each lane, and rates it.
//  3. The best quiet moves are played (quiet.go), and over them any listed moves that are better (select.go).
//
// The list holds entries, each a word that names a game and a move. layout_gen.go describes those, and all the other
// memory that the routines share with Go.
//
// Most built-in features are computed by the routines, in blocks of a few. Any other feature is run from its formula,
// an operation at a time over many moves (program.go). There are programs for the sieve (sieve_formulas.go and
// sieve_boards.go) and for the rater's results (list_formulas.go). linker.go turns a formula's steps into their calls,
// with the values laid out in one of two ways (by_element.go and by_drop.go), and draft.go finds memory for those.
//
// Under a way to move other than the straight drop, package board lists where each piece can rest (reach.go). The
// drops among those go through the same stages, and the others go to the rater as pieces already placed (placed.go).
//
// Formulas may also read a move's spin, attack and streak, and the held piece. Those that read little else are looked
// up by the move's event (events.go). For such a player, as for any that the sieve cannot serve, Rate lists just the
// moves that can be reached, and gives them all to the rater (listed.go).
//
// A search needs more than the best move. It calls Rate (candidates.go), or RateBest if it wants only a few (top.go).
// Then Keep selects the best (sorting.go), plays them (apply.go), and may merge those that end alike (merge.go). For
// its last piece RateAhead is quicker (ahead.go), and PlayAhead is all of the shortest search (play_ahead.go).
// A player with a critic has its best few moves judged by a network (critic.go).
//
// Which move is best, and which clear rows, cannot be predicted, and a mispredicted branch costs as much as dozens of
// instructions. So the hot loops here use arithmetic in place of branches. Most often they take the sign bit of a
// difference, which is 1 if one number is less than the other.
package kernel

//go:generate go run -C gen .
