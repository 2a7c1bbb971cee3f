package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

// printing lists the commands that can work long only to print a result,
// each with the flags that make it save a file too. A run of evolve is always worth finishing.
var printing = map[string][]string{
	"play ablate":  {"plot"},
	"play bench":   nil,
	"play compare": {"per-game"},
	"play duel":    {"gif"},
	"play eval":    {"per-game"},
	"play grade":   nil,
	"play prove":   nil,
	"play watch":   {"gif"},
}

var errNoReader = errors.New("cannot write the result: broken pipe")

// endWithReader has a command's context end once nothing reads its stdout, as after "| head", if its work is then
// of no use. It asks the system, since a command may write nothing, and so meet no error, until its work is done.
func endWithReader(cmd *cobra.Command, _ []string) {
	fileFlags, prints := printing[cmd.CommandPath()]
	if !prints || slices.ContainsFunc(fileFlags, cmd.Flags().Changed) {
		return
	}
	ctx, cancel := context.WithCancelCause(cmd.Context())
	cmd.SetContext(ctx)
	go func() {
		for stdoutHasReader() {
			time.Sleep(100 * time.Millisecond)
		}
		cancel(errNoReader)
	}()
}
