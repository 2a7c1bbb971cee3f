// Package formula compiles the language of features to straight programs of
// integer operations. docs/formulas.md describes the language.
//
// A program is a graph of Nodes (program.go), and has no branch or loop. A node's value is a short list of 32-bit
// integers: one number, or one for each column. What varies by row is kept in bits, a row a bit. So a grid of 0 and 1
// is ten column masks, and a grid of larger numbers is one such grid for each binary digit, which is called a plane.
//
// A formula goes through these steps.
//
//  1. Split cuts a file into definitions, and Go's own parser reads each expression (parse.go).
//  2. Compile resolves the names (compile.go), beginning with those that describe the move (inputs.go, facts.go).
//  3. It walks each expression (expression.go), and gives every part a value (value.go). A value knows its shape, its
//     range and its unit, which is the denominator that makes it a whole number. So the compiler refuses
//     any formula that could overflow, and the program needs no checks.
//  4. The operators (operators.go) and functions (functions.go, power.go) add the nodes that compute their values.
//     Those on grids build circuits over planes (planes.go). Equal nodes are shared, and idle ones left out (nodes.go).
//
// A program has three users. Formula.Run interprets it for one move (run.go). Formula.Print writes it as source code
// for a baked bot (print.go). The simulator runs it on many moves at once, in narrow lanes if FitsIn16Bits (narrow.go).
// It computes beforehand the steps that no move changes (fixed.go).
package formula
