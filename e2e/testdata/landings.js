// Plays the examples' game with seed 7. It fails unless every piece locks where the bot aimed it, by keys that are
// at least ten frames apart. It prints the lines after each piece.
const assert = require("node:assert");
const {Tetris} = require("./tetris.js"), {Player} = require("./player.js"), {choose} = require("./bot.js");
const game = new Tetris(7), player = new Player(game, choose);
const fall = game.fall;
game.fall = () => {
  const locks = !game.moved(game.piece, "fall");
  if (locks) assert.deepEqual(game.cells(game.piece).sort((a, b) => a[0] - b[0] || a[1] - b[1]), player.target);
  fall.call(game);
  if (locks) console.log(`${game.pieces} pieces, ${game.lines} lines`);
};
for (let frame = 0, lastKey = -10; !game.over && game.pieces < 500; frame++) {
  if (!player.tick()) continue;
  assert(frame - lastKey >= 10);
  lastKey = frame;
}
