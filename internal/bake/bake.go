// Package bake turns a policy into one source file: a bot to submit to the judge, or a library for any game.
package bake

import (
	"errors"
	"fmt"

	"stackwright/board"
	"stackwright/internal/judge"
	"stackwright/internal/proof"
	"stackwright/weights"
)

// sourceLimit is the judge's limit on a file, in bytes.
const sourceLimit = 512_000

// Library returns one source file that exports choose, rank and RULES.
// It plays exactly as the policy does under the rules.
func Library(lang Language, p *weights.Policy, rules board.Rules) ([]byte, error) {
	player, err := p.Player()
	if err != nil {
		return nil, err
	}
	if err := player.Check(rules); err != nil {
		return nil, err
	}
	isModule := lang == Module
	if isModule {
		lang = JavaScript
	}
	if err := checkMoves(lang, rules); err != nil {
		return nil, err
	}
	// A caller may give a weight to any feature that the policy names, even if it weighs nothing now.
	data, err := sourceOf(lang, p, player, p.Features())
	if err != nil {
		return nil, err
	}
	data.Module = isModule
	data.Game = DescribeGame(p, rules)
	data.Rules = rulesOf(rules)
	return lang.render("library.tmpl", data)
}

// DescribeGame says which game a library is for. A user's own game may have other rules than any of ours.
func DescribeGame(p *weights.Policy, rules board.Rules) string {
	if p.TunedInOwnGame() {
		return fmt.Sprintf("your own game (its RULES are %v)", rules)
	}
	return rules.String()
}

// Bake returns the source of a bot for the judge. A Go bot carries the weights and their features;
// the others carry the proof's table of moves, so the policy must always win.
func Bake(lang Language, p *weights.Policy, proof *proof.Proof, o judge.Orientations) ([]byte, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	switch lang {
	case JavaScript, Module:
		return nil, errors.New("a bot for the judge is in go, cpp or python; for js, add --library")
	case Go:
		return botWithWeights(p, proof, o)
	default:
		return botWithTable(lang, p, proof, o)
	}
}

func botWithWeights(p *weights.Policy, proof *proof.Proof, o judge.Orientations) ([]byte, error) {
	if p.Critic != nil {
		return nil, errors.New("a Go bot would carry the critic, which is over the judge's 512 KB. " +
			"Bake it with --lang cpp or python")
	}
	player, err := p.Player()
	if err != nil {
		return nil, err
	}
	data, err := sourceOf(Go, p, player, player.Features)
	if err != nil {
		return nil, err
	}
	data.Rules = rulesOf(board.JudgeRules())
	data.Proof = proof.String()
	data.Orientations = o[:]
	text, err := Go.render("bot.tmpl", data)
	if len(text) > sourceLimit {
		return nil, fmt.Errorf("the formulas make a file of %d KB, over the judge's limit of 512 KB. "+
			"Bake it with --lang cpp or python", len(text)/1000)
	}
	return text, err
}

func botWithTable(lang Language, p *weights.Policy, proof *proof.Proof, o judge.Orientations) ([]byte, error) {
	if !proof.AlwaysWins {
		return nil, fmt.Errorf("a %s bot carries a proved table of moves, and this policy is %v. "+
			"Bake it with --lang go", lang, proof)
	}
	data := &source{Name: commentSafe(p.Name), Proof: proof.String(), Moves: tableOfMoves(proof.Table, o)}
	text, err := lang.render("bot.tmpl", data)
	if len(text) > sourceLimit {
		return nil, fmt.Errorf("the table of moves makes a file of %d KB, over the judge's 512 KB. "+
			"Bake it with --lang go", len(text)/1000)
	}
	return text, err
}

// tableOfMoves returns a row for each position of a proof, with a number for each piece: 64 * next + 16 * r + x,
// where r and x are the answer to the judge, and next is the row to go on from. As x counts from 1, that is
// never 0, which marks a piece that the bag cannot deal.
func tableOfMoves(nodes []proof.Node, o judge.Orientations) [][]int {
	rows := make([][]int, len(nodes))
	for i, node := range nodes {
		rows[i] = make([]int, len(node))
		for piece, edge := range node {
			if !edge.Possible {
				continue
			}
			placement := board.Placement{Turn: int(edge.Turn), Column: int(edge.Column)}
			r, x := o.Answer(board.Piece(piece), placement)
			rows[i][piece] = 64*int(edge.Next) + 16*r + x
		}
	}
	return rows
}
