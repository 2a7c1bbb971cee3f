// The game of page.html with no screen, for tuning a bot inside it:
//
//   play bake --library --weights dt20 -o examples/bot.js
//   evolve --from dt20 -- node examples/game.js
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const {Tetris} = require("./tetris.js");
const {Player} = require("./player.js");

/** A game ends here, if it is not lost sooner. */
const MOST_PIECES = 150;

const botFile = path.join(__dirname, "bot.js");
if (!fs.existsSync(botFile)) {
  console.error(`The game needs a bot. Make one with: play bake --library --weights dt20 -o ${botFile}`);
  process.exit(1);
}
const {choose} = require(botFile);

/** Plays a game, and returns its points. @type {(weights: Object<string, number>, seed: number) => number} */
function play(weights, seed) {
  const game = new Tetris(seed);
  const player = new Player(game, choose, weights);
  while (!game.over && game.pieces < MOST_PIECES) player.tick();
  return game.points;
}

// Each line asks for a game, and its answer is one number. Anything else that you print must go to stderr.
readline.createInterface({input: process.stdin}).on("line", line => {
  const request = JSON.parse(line);
  console.log(play(request.weights, request.seed));
});
