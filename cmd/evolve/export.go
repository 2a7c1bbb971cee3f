package main

import (
	"github.com/spf13/cobra"

	"stackwright/internal/cli"
	"stackwright/internal/config"
	"stackwright/internal/convert"
	"stackwright/internal/words"
)

type exportFlags struct {
	weights                  cli.Weights
	features, format, output string
}

func exportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{Use: "export", Short: "Write weights in another format", Args: cobra.NoArgs, RunE: f.run}
	flags := cmd.Flags()
	f.weights.Add(flags)
	flags.StringVar(&f.features, "features", "", unnamedHelp)
	formats := convert.FormatNames()
	cli.Choice(flags, &f.format, "format", words.Or(formats)+" (default: by the file's ending, or json)", formats...)
	flags.StringVarP(&f.output, "output", "o", "", "the file to write (default: stdout)")
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, _ []string) error {
	unnamed, err := convert.FeatureNames(f.features, nil)
	if err != nil {
		return err
	}
	found, err := f.weights.Read(unnamed)
	if err != nil {
		return err
	}
	cli.NoteWeights(found)
	if found.Parameters != nil { // the user's game takes these, under the names that it was sent
		found.Policy = found.Parameters
	}
	format := convert.ChooseFormat(f.format, f.output)
	data, err := convert.Export(found.Policy, format)
	if err != nil {
		return err
	}
	if found.Rules != nil && !format.HoldsRules() {
		cli.Note("note: %s cannot hold the rules. To play the same game with this file, give: %s",
			format, config.RuleFlags(*found.Rules))
	}
	output := cli.Output{Path: f.output, Format: string(format), Inputs: []string{found.Path}}
	return output.Write(cmd, data)
}
