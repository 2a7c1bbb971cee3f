// What a game needs for a baked bot to play it: the places that a piece can reach, and the keys that take it there.
"use strict";

/** The bot presses one key in this many frames, which is six keys a second. */
const KEY_FRAMES = 10;

/**
 * @typedef {Object} Route Where the falling piece is after some keys.
 * @property {Piece} piece
 * @property {string} [key] the last of them, which may be "wait"
 * @property {Route} [before] the route up to that key, which saves copying a list at every step
 */

/** The keys of a route that has locked. @type {(route: Route) => string[]} */
function keysOf(route) {
  const keys = [];
  for (let step = route; step.before; step = step.before) keys.unshift(step.key);
  while (keys.at(-1) === "wait") keys.pop(); // a drop ends in the same place, and sooner
  return [...keys, "drop"];
}

/**
 * The routes that go on from these with one more key, and only one for each place.
 * @type {(game: Tetris, routes: Route[]) => Route[]}
 */
function withAnotherKey(game, routes) {
  const longer = [];
  const seen = Array(64).fill(false);
  // Waiting is tried first, so that a place keeps the route that came to it soonest.
  for (const key of ["wait", "cw", "ccw", "left", "right"]) {
    for (const route of routes) {
      const piece = key === "wait" ? route.piece : game.moved(route.piece, key);
      if (!piece) continue;
      // They have all fallen to the same row. A piece's box may stick out two columns on the left.
      const place = 4 * (piece.column + 2) + piece.turn;
      if (!seen[place]) longer.push({piece, key, before: route});
      seen[place] = true;
    }
  }
  return longer;
}

/**
 * A route to every place where a piece that has just appeared can lock. It follows all the routes at once,
 * a frame at a time, by the game's own rules. So it finds tucks and spins too.
 * @type {(game: Tetris) => Route[]}
 */
function reach(game) {
  const locked = [];
  let falling = [{piece: game.piece}];
  for (let age = 1; falling.length > 0; age++) {
    if (age % game.rowFrames === 0) {
      const lower = [];
      for (const route of falling) {
        const piece = game.moved(route.piece, "fall");
        if (piece) lower.push({piece, key: route.key, before: route.before});
        else locked.push(route);
      }
      falling = lower;
    }
    if (age % KEY_FRAMES === 0) falling = withAnotherKey(game, falling);
  }
  return locked;
}

/** Plays a game by pressing its keys. */
class Player {
  /**
   * @param {Tetris} game
   * @param {Function} choose that of a baked library
   * @param {Object<string, number>} [weights] in place of the baked ones
   */
  constructor(game, choose, weights) {
    this.game = game;
    this.choose = choose;
    this.weights = weights;
    /** The keys that are still to press for the falling piece. @type {string[]} */
    this.keys = [];
    /** Where those will put it. @type {Cells} */
    this.target = [];
    this.plan();
  }

  /** Asks the bot where to put the piece that has just appeared. @returns {void} */
  plan() {
    const game = this.game;
    const routes = reach(game);
    const placements = routes.map(route => game.cells(route.piece));
    const move = this.choose(game.rows, game.piece.letter, null, null, null, {placements, weights: this.weights});

    /** @type {(cell: number[]) => boolean} */
    const isChosen = ([row, column]) => move.cells.some(cell => cell[0] === row && cell[1] === column);
    // Two turns of a piece may cover the same cells, so there can be several ways.
    const ways = routes.filter((route, i) => placements[i].every(isChosen)).map(keysOf);
    this.keys = ways.sort((a, b) => a.length - b.length)[0];
    this.target = move.cells;
  }

  /** Lets a frame of the game pass, and returns the key that was pressed in it, if any. @returns {?string} */
  tick() {
    const game = this.game;
    game.tick();
    const isDue = game.age > 0 && game.age % KEY_FRAMES === 0;
    const key = isDue ? this.keys.shift() : "wait";
    if (key !== "wait") game.press(key);
    if (game.age === 0 && !game.over) this.plan();
    return key === "wait" ? null : key;
  }
}

if (typeof module === "object") module.exports = {Player};
