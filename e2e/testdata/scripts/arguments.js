// Checks that bot.js, which is modern under nes at 3 frames a row, takes what games have and refuses bad options.
const assert = require("node:assert/strict");
const {choose, rank, RULES} = require("./bot.js");

assert.deepEqual([RULES.moves, RULES.row_frames, RULES.key_frames], ["nes", 3, 5]);
const rows = [...Array(38).fill(Array(10).fill(0)), [3, 0, 0, 0, 1, 1, 0, 0, 0, 0], [...Array(9).fill(2), 0]];
const moves = rank(rows, "T", "IO", "-", null, {weights: {holes: -0.5}, key_frames: 4});
assert(moves.length > 34 && moves.some(move => move.hold));
assert.deepEqual(moves, rank(rows.map(row => Uint8Array.from(row)), "t", ["I", "O"], "-", new Set("SZ"), {
  placements: new Set(moves.map(move => move.cells)), weights: new Map([["holes", -0.5]]), key_frames: 4, beam: null,
}));

// A script tag defines the same three names.
const page = {};
require("node:vm").runInNewContext(require("node:fs").readFileSync("bot.js", "utf8"), page);
assert.deepEqual(Object.keys(page), ["choose", "rank", "RULES"]);

for (const [options, words] of [
  [{row_frames: 0}, /1 to 240/],
  [{combo: 1.5}, /combo must be a whole number/],
  [{back_to_back: "false"}, /true or false/],
  [{rowFrames: 2}, /no option rowFrames/],
  [{weights: {holes: "1"}}, /finite/],
  [{weights: {constructor: 1}}, /not baked/],
  [{placements: moves[0].cells}, /placement 0 must be four/],
]) {
  assert.throws(() => choose(rows, "T", "", "", "", options), words);
}
assert.throws(() => choose(rows, "T", "", "", {beam: 2}), /bag must be letters/);

// Only the ratios of the weights matter, from the least float to the greatest. With none, the first move wins.
const names = [...require("node:fs").readFileSync("bot.js", "utf8").matchAll(/\{name: "(\w+)"/g)];
const zeros = Object.fromEntries(names.map(match => [match[1], 0]));
const places = size => rank(rows, "T", "", "", "", {weights: {...zeros, holes: -size}}).map(move => move.cells);
assert.deepEqual(places(5e-324), places(1));
assert.deepEqual(places(1.7e308), places(1));
assert.equal(choose(rows, "T", "", "", "", {weights: zeros}).r, 0);
