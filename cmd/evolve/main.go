// Command evolve tunes the weights of a Tetris bot.
package main

import "stackwright/internal/cli"

func main() {
	root := tuneCommand()
	root.AddCommand(criticCommand(), resumeCommand(), statusCommand(), sweepCommand(), reportCommand(), importCommand(), exportCommand(), workerCommand(), featuresCommand())
	cli.Main(root)
}
