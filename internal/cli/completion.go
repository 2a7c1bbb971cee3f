package cli

import (
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"stackwright/features"
	"stackwright/internal/settings"
	"stackwright/weights"
)

// release is set by the linker in release archives.
var release string

// version returns the release, or else what Go recorded of the checkout.
func version() string {
	info, ok := debug.ReadBuildInfo()
	switch {
	case !ok:
		return "unknown"
	case release != "":
		return release + " (" + info.GoVersion + ")"
	}
	return strings.Trim(info.Main.Version, "()") + " (" + info.GoVersion + ")"
}

// CompleteWeights offers the names of weights. If none fits, the shell offers files.
func CompleteWeights(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return slices.DeleteFunc(weights.Names(), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
}

func completeFeatures(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndex(typed, ",")+1]
	for _, set := range features.Sets() {
		offers = append(offers, earlier+set.Name)
	}
	for _, f := range features.All() {
		offers = append(offers, earlier+f.Name)
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// addCompletions teaches the shell the values of flags, in a command and all below it.
func addCompletions(cmd *cobra.Command) {
	byName := map[string]cobra.CompletionFunc{"weights": CompleteWeights, "from": CompleteWeights, "features": completeFeatures}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		complete := byName[f.Name]
		if choices := f.Annotations[settings.ChoicesAnnotation]; choices != nil {
			complete = cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
		}
		if complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // it fails only for a flag that has one
		}
	})
	for _, below := range cmd.Commands() {
		addCompletions(below)
	}
}
