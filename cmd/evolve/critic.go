package main

import (
	"github.com/spf13/cobra"

	"stackwright/board"
	"stackwright/internal/settings"
	"stackwright/internal/train/critic"
	"stackwright/weights"
)

func criticCommand() *cobra.Command {
	var f startFlags
	set := critic.Settings{Rules: board.Rules{Objective: board.Survival}, From: &weights.Policy{}}
	cmd := &cobra.Command{
		Use:   "critic --from W",
		Short: "Train a small network that picks among the four best moves of some weights, to survive far longer",
		Long: "Train a critic: a small network that picks among the four best moves of some weights, to survive far longer.\n" +
			"It is for one height, with no preview and no hold. It is a run like any other: \"evolve resume\" takes it further.",
		Example: "  evolve critic --from survivor10 --height 10 --randomizer uniform --time 5m",
		Args:    cobra.NoArgs,
	}
	f.add(cmd.Flags(), set.Declare(), "the weights that supply the moves")
	cmd.Flags().Lookup("game-timeout").Hidden = true
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		tables, err := f.applyConfig(cmd.Flags())
		from := tables.Start
		if err == nil && cmd.Flags().Changed("from") {
			from, err = f.loadStart(weights.ImportOptions{})
		} else if from != nil {
			from.Formulas = tables.Formulas
		}
		if err == nil && from != nil {
			err = inOurGame(from)
		}
		if err == nil {
			set.Rules, err = settings.CompleteRules(set.Rules)
		}
		if err != nil {
			return err
		}
		if from != nil {
			if from.Beam = 0; cmd.Flags().Changed("measure") {
				from.Measure = set.From.Measure
			}
		}
		set.From = from
		state, err := critic.Start(set)
		if err != nil {
			return err
		}
		return f.begin(cmd, state)
	}
	return cmd
}
