// A versus game with no screen: a bag, a preview, hold, and garbage that rises. The bot places pieces by their cells.
//
//   play bake --library --weights versus -o examples/bot.js
//   node examples/versus.js [SEED]
"use strict";
const {choose, RULES} = require("./bot.js");

const PIECES_TO_PLAY = 200;

let chance = Number(process.argv[2] ?? 1); // the seed

/** A whole number from 0 to count - 1. @type {(count: number) => number} */
function below(count) {
  // Math.random takes no seed, so this is a linear congruential generator. Its high bits are its best.
  chance = (Math.imul(chance, 1664525) + 1013904223) >>> 0;
  return Math.floor(chance / 2 ** 32 * count);
}

/** @returns {string[]} */
function shuffledBag() {
  const left = [..."IJLOSTZ"];
  return Array.from({length: 7}, () => left.splice(below(left.length), 1)[0]);
}

/**
 * The board after a piece has locked, and full rows have cleared.
 * @type {(rows: number[][], cells: number[][]) => number[][]}
 */
function locked(rows, cells) {
  for (const [row, column] of cells) rows[row][column] = 1;
  const kept = rows.filter(row => row.includes(0));
  while (kept.length < rows.length) kept.unshift(Array(10).fill(0));
  return kept;
}

let rows = Array.from({length: RULES.height}, () => Array(10).fill(0));
const queue = [];
let held = "-"; // the game has hold, and it is empty
let streak = {combo: 0, back_to_back: false};
let pieces = 0;
let attack = 0;
let spins = 0;

while (pieces < PIECES_TO_PLAY) {
  if (queue.length < 7) queue.push(...shuffledBag());
  const piece = queue.shift();
  const move = choose(rows, piece, queue.slice(0, RULES.preview), held, "", streak);
  if (!move) break;
  if (move.hold) {
    if (held === "-") queue.shift(); // the next piece was played in its place
    held = piece;
  }
  rows = locked(rows, move.cells);
  streak = {combo: move.combo, back_to_back: move.back_to_back};
  pieces++;
  attack += move.attack;
  if (move.spin !== "none" && move.combo > 0) spins++;

  // A batch of garbage has 1 to 4 rows, and so 2.5 on average.
  if (below(1000) / 1000 < RULES.garbage / 2.5) {
    const hole = below(10);
    const count = 1 + below(4);
    for (let i = 0; i < count; i++) rows.push(Array(10).fill(1).fill(0, hole, hole + 1));
    const pushedOff = rows.splice(0, count);
    if (pushedOff.flat().includes(1)) break;
  }
}
console.log(`${attack} attack in ${pieces} pieces, with ${spins} clears by T-spins`);
