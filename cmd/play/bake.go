package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/bake"
	"stackwright/internal/cli"
	"stackwright/internal/judge"
	"stackwright/internal/words"
)

type bakeFlags struct {
	proofFlags
	rules                      cli.Rules
	lang, output, orientations string
	library                    bool
}

func bakeCommand() *cobra.Command {
	var f bakeFlags
	cmd := &cobra.Command{
		Use:   "bake -o FILE",
		Short: "Write the bot as one source file: to submit, or as a library for your own game",
		Args:  cobra.NoArgs,
		RunE:  f.run,
	}
	f.add(cmd)
	flags := cmd.Flags()
	cli.Choice(flags, &f.lang, "lang",
		"go, cpp, python, or for a library js or mjs, an ES module (default: by the file's ending, or go)",
		"go", "cpp", "python", "js", "mjs")
	flags.BoolVar(&f.library, "library", false,
		"write a file that exports choose(rows, piece, next, held), for your own game")
	flags.StringVarP(&f.output, "output", "o", "", "the file to write (default: stdout)")
	addOrientations(flags, &f.orientations)
	cmd.MarkFlagsMutuallyExclusive("library", "orientations")
	f.rules.Add(flags, board.Survival)
	return cmd
}

func (f *bakeFlags) run(cmd *cobra.Command, _ []string) error {
	lang, err := bake.ChooseLanguage(f.lang, f.output)
	if err != nil {
		return err
	}
	if f.library {
		return f.writeLibrary(cmd, lang)
	}
	return f.writeBot(cmd, lang)
}

// writeBot writes the bot for the judge.
func (f *bakeFlags) writeBot(cmd *cobra.Command, lang bake.Language) error {
	if f.rules.Given() {
		return errors.New("the judge's game has its own rules: flags for others need --library")
	}
	orientations, err := judge.LoadOrientations(f.orientations)
	if err != nil {
		return err
	}
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	if err := checkJudgeGame(found.Policy); err != nil {
		return err
	}
	output := cli.Output{Path: f.output, Format: string(lang), Inputs: []string{found.Path, f.orientations}}
	if err := output.Check(); err != nil {
		return err
	}
	bot, err := f.prover().Bake(cli.Interruptible(cmd.Context()), lang, found.Policy, orientations)
	if err != nil {
		return err
	}
	if err := output.Write(cmd, bot.Source); err != nil {
		return err
	}
	if output.IsStdout() {
		cli.Note("The bot is %v.", bot.Proof)
	} else {
		cli.Print(cmd, "Baked %s. It is %v.", describeFile(output, bot.Source), bot.Proof)
	}
	return nil
}

// writeLibrary writes the bot for a user's own game.
func (f *bakeFlags) writeLibrary(cmd *cobra.Command, lang bake.Language) error {
	if _, given := f.weights.Given(); !given {
		return errors.New("a library needs --weights, such as dt20, since the judge's bot is no use in a whole game. " +
			`"play weights" lists the shipped ones`)
	}
	found, _, err := f.weights.Player()
	if err != nil {
		return err
	}
	rules, err := f.rules.For(found.Policy)
	if err != nil {
		return err
	}
	source, err := bake.Library(lang, found.Policy, rules)
	if err != nil {
		return err
	}
	output := cli.Output{Path: f.output, Format: string(lang), Inputs: []string{found.Path}}
	if err := output.Write(cmd, source); err != nil {
		return err
	}
	if !output.IsStdout() {
		exports := "choose(rows, piece, next, held, bag, options), rank and RULES"
		if lang == bake.Go {
			exports = "Choose, ChooseWith, Rank and RULES"
		}
		cli.Print(cmd, "Baked %s, for %v. It exports %s.",
			describeFile(output, source), bake.DescribeGame(found.Policy, rules), exports)
	}
	return nil
}

func describeFile(output cli.Output, source []byte) string {
	kilobytes := (len(source) + 999) / 1000 // rounded up
	return fmt.Sprintf("%s (%s, %d KB)", words.Plain(output.Path), output.Format, kilobytes)
}
