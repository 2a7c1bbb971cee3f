package bake

import (
	"encoding/base64"
	"slices"

	"stackwright/features"
	"stackwright/weights/network"
)

// critic is what a library needs to run a critic's network.
type critic struct {
	Height    int
	Shortlist int // moves that it picks among
	ReadsBag  bool
	Base64    []string   // the encoded network, in lines
	Inputs    []string   // the name of the function for each feature that the network sees
	Functions []function // those of them that the player does not have already
	Program   program    // computes them all in Python and JavaScript, in place of those two

	// Where the parts of the network begin, as package network has it.
	BiasRow, FloorRow, OutputRow              int
	SecondRow, SecondBiasRow, SecondOutputRow int
	FirstBagRow, FirstPatternRow              int
}

// criticOf returns a network for a file that already has the listed features.
func criticOf(lang Language, net *network.Network, list []*features.Feature) *critic {
	// The bag's rows stay 0 in a critic that was trained without one.
	bagRows := net.Rows[network.FirstBagRow:network.FirstPatternRow]
	c := &critic{
		Height:          net.Height,
		Shortlist:       network.Shortlist,
		ReadsBag:        slices.ContainsFunc(bagRows, func(row network.Row) bool { return row != network.Row{} }),
		BiasRow:         network.BiasRow,
		FloorRow:        network.FloorRow,
		OutputRow:       network.OutputRow,
		SecondRow:       network.SecondRow,
		SecondBiasRow:   network.SecondBiasRow,
		SecondOutputRow: network.SecondOutputRow,
		FirstBagRow:     network.FirstBagRow,
		FirstPatternRow: network.FirstPatternRow,
	}
	const lineLength = 120
	for line := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, net.Encode()), lineLength) {
		c.Base64 = append(c.Base64, string(line))
	}
	var inputs []*features.Feature
	for _, name := range network.FeatureNames {
		inputs = append(inputs, features.ByName(name))
	}
	if syntax, isScript := scriptSyntaxes[lang]; isScript {
		c.Program = programOf(syntax, inputs)
		return c
	}
	for _, f := range inputs {
		if slices.Contains(list, f) {
			c.Inputs = append(c.Inputs, f.Name)
			continue
		}
		// A formula of the user's may have taken the feature's name, but none can begin with a digit.
		code := functionOf(lang, f)
		code.Name = "0_" + f.Name
		c.Functions = append(c.Functions, code)
		c.Inputs = append(c.Inputs, code.Name)
	}
	return c
}
