// Command evolve tunes the weights of a Tetris bot.
package main

import "stackwright/internal/cli"

func main() {
	root := tuneCommand()
	root.AddCommand(criticCommand(), resumeCommand(), reportCommand(), exportCommand(), workerCommand(), featuresCommand())
	cli.Main(root)
}
