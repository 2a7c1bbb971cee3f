package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/cli"
	"stackwright/internal/convert"
	"stackwright/internal/train"
	"stackwright/internal/words"
	"stackwright/weights"
)

// unnamedHelp describes --features where it names the numbers of a file.
const unnamedHelp = "the features, in order, of a file that has numbers without names; _ leaves one out"

func importCommand() *cobra.Command {
	var request convert.ImportRequest
	cmd := &cobra.Command{
		Use:     "import FILE -o OUT",
		Short:   "Read another program's weights into a weight file, and show what each became",
		Example: "  evolve import their_bot.py -o theirs.json --rename well_depth=open_well_cells --skip combo",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Path = args[0]
			return runImport(cmd, request)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&request.Output, "output", "o", "", "the weight file to write (default: stdout)")
	flags.StringVar(&request.Pick, "pick", "",
		"which numbers are the weights: a `SET` by its name or its place in a refusal's list, or lines such as 12-14")
	flags.StringVar(&request.Features, "features", "", unnamedHelp)
	flags.StringSliceVar(&request.Renames, "rename", nil,
		"read a key of the file as a feature, as in old=new; may be repeated")
	flags.StringSliceVar(&request.Skip, "skip", nil, "leave out a key of the file; may be repeated")
	flags.StringSliceVar(&request.Negate, "negate", nil,
		"change every sign, for a program that plays its lowest score; --negate=a,b changes only those `keys`")
	flags.Lookup("negate").NoOptDefVal = convert.NegateAll
	flags.StringVar(&request.FormulasPath, "formulas", "",
		"a file of features that the weights need, and that are not built in")
	beamHelp := "`K|all` sequences that a search keeps after each piece of the preview (default %d)"
	flags.Func("beam", fmt.Sprintf(beamHelp, weights.DefaultBeam), func(text string) error {
		beam, err := weights.ParseBeam(text)
		request.Beam = &beam
		return err
	})
	cli.Choice(flags, &request.Timing, "measure",
		`features see the board after or before full rows clear (default "after")`, "after", "before")
	return cmd
}

func runImport(cmd *cobra.Command, request convert.ImportRequest) (err error) {
	output := cli.Output{Path: request.Output, Format: "json", Inputs: []string{request.Path, request.FormulasPath}}
	if err := output.Check(); err != nil {
		return err
	}
	if cmd.Flags().Changed("formulas") {
		request.Formulas, err = loadFormulas(request.FormulasPath)
		if err != nil {
			return err
		}
	}
	read, err := convert.ImportFile(request)
	if err != nil {
		return err
	}
	data, err := read.Encode()
	if err != nil {
		return err
	}
	if err := output.Write(cmd, data); err != nil {
		return err
	}
	if output.IsStdout() { // which then holds the weight file alone
		cmd.SetOut(cmd.ErrOrStderr())
	}
	printImported(cmd, read)
	return printSignCheck(cmd, read, request)
}

// printImported shows what each key of the file became.
func printImported(cmd *cobra.Command, read convert.Imported) {
	cli.Print(cmd, "Check that each means what its program meant. Features are measured %s rows clear.\n",
		cmp.Or(read.Timing, weights.After))
	for _, f := range read.Features() {
		key := cmp.Or(read.Keys[f.Name], f.Name)
		weight := fmt.Sprintf("%g", read.Weights[f.Name])
		if read.High != nil {
			weight += fmt.Sprintf(", or %g on a high stack", read.High[f.Name])
		}
		cli.Print(cmd, "  %s -> %s = %s\n      %s", words.Plain(key), f.Name, weight, f.Definition)
	}
	cli.Print(cmd, "")
	for _, note := range read.Notes {
		cli.Note("note: %s", words.Plain(note))
	}
}

// printSignCheck shows how well the weights play, and says so if they play far better with other signs.
func printSignCheck(cmd *cobra.Command, read convert.Imported, request convert.ImportRequest) error {
	if err := read.CheckRounding(); err != nil {
		cli.Note("warning: the weights are imported, but cannot be played as they are: %v", err)
		return nil
	}
	check, err := convert.CheckSigns(cmd.Context(), read, train.Evaluation.Seed(1))
	if err != nil {
		return err
	}
	cli.Print(cmd, "On %dx%d with uniform pieces, the weights score %s.",
		board.Width, check.Rules.Height, check.AsRead.Describe(check.Rules))
	if check.OtherIsFarBetter() && read.Critic == nil {
		request.Negate = check.Negate
		cli.Print(cmd, "With other signs they play far better: %s. To import them so:\n  %s",
			check.Other.Describe(check.Rules), request.Command())
	}
	return nil
}
