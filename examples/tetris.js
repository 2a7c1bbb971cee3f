// A small Tetris with gravity, which knows nothing of bots or screens. Call tick() 60 times a second, and press(key).
"use strict";

const WIDTH = 10;
const HEIGHT = 20;
/** How many frames a piece takes to fall a row, by level. The last level goes on for ever. */
const ROW_FRAMES = [12, 10, 8, 7, 6];
const LINES_A_LEVEL = 5;
/** What a piece earns, by the rows that it clears. */
const POINTS = [0, 40, 100, 300, 1200];

/** @typedef {number[][]} Cells Four [row, column] pairs. Row 0 is the top one. */
/** @typedef {{letter: string, turn: number, row: number, column: number}} Piece Row and column are its box's corner. */

/**
 * A piece's cells in a square box, after 0, 1, 2 and 3 clockwise turns of that box.
 * @param {string[]} box the rows of the box
 * @returns {Cells[]}
 */
function turnsOf(...box) {
  /** @type {Cells} */
  let cells = [];
  box.forEach((text, row) => [...text].forEach((mark, column) => {
    if (mark === "#") cells.push([row, column]);
  }));
  const turns = [];
  while (turns.length < 4) {
    turns.push(cells);
    cells = cells.map(([row, column]) => [column, box.length - 1 - row]);
  }
  return turns;
}

/** @type {Object<string, Cells[]>} */
const TURNS = {
  I: turnsOf("....", "####", "....", "...."),
  J: turnsOf("#..", "###", "..."),
  L: turnsOf("..#", "###", "..."),
  O: turnsOf("##", "##"),
  S: turnsOf(".##", "##.", "..."),
  T: turnsOf(".#.", "###", "..."),
  Z: turnsOf("##.", ".##", "..."),
};

/** @type {(count: number) => string[][]} */
const emptyRows = count => Array.from({length: count}, () => Array(WIDTH).fill(""));

class Tetris {
  /** @param {number} seed decides the pieces, each of which is as likely as any other */
  constructor(seed) {
    this.chance = seed;
    /** The cells that have locked, top row first: a piece's letter, or "". The falling piece is not among them. */
    this.rows = emptyRows(HEIGHT);
    this.lines = 0;
    this.points = 0;
    this.pieces = 0; // that have locked
    this.over = false;
    this.age = 0; // frames since the falling piece appeared
    this.next = this.deal();
    this.piece = this.appear();
  }

  /** @returns {number} from 0 */
  get level() {
    return Math.min(Math.floor(this.lines / LINES_A_LEVEL), ROW_FRAMES.length - 1);
  }

  /** @returns {number} */
  get rowFrames() {
    return ROW_FRAMES[this.level];
  }

  /** @type {(piece: Piece) => Cells} */
  cells(piece) {
    return TURNS[piece.letter][piece.turn].map(([row, column]) => [piece.row + row, piece.column + column]);
  }

  /** Whether a piece is on the board, and covers only empty cells. @type {(piece: Piece) => boolean} */
  fits(piece) {
    for (const cell of TURNS[piece.letter][piece.turn]) {
      const row = piece.row + cell[0];
      const column = piece.column + cell[1];
      if (row >= HEIGHT || column < 0 || column >= WIDTH || this.rows[row][column]) return false;
    }
    return true;
  }

  /**
   * A piece after one step, or null if something is in its way. This changes nothing in the game.
   * @type {(piece: Piece, step: "left"|"right"|"cw"|"ccw"|"fall") => ?Piece}
   */
  moved(piece, step) {
    const moved = {letter: piece.letter, turn: piece.turn, row: piece.row, column: piece.column};
    if (step === "left") moved.column--;
    if (step === "right") moved.column++;
    if (step === "cw") moved.turn = (piece.turn + 1) % 4;
    if (step === "ccw") moved.turn = (piece.turn + 3) % 4;
    if (step === "fall") moved.row++;
    return this.fits(moved) ? moved : null;
  }

  /** @type {(key: "left"|"right"|"cw"|"ccw"|"drop") => void} */
  press(key) {
    if (key !== "drop") {
      this.piece = this.moved(this.piece, key) ?? this.piece;
      return;
    }
    const before = this.pieces;
    while (this.pieces === before) this.fall();
  }

  /** Lets a frame pass. @returns {void} */
  tick() {
    this.age++;
    if (this.age % this.rowFrames === 0) this.fall();
  }

  /** Moves the piece down a row, or locks it if it cannot fall. @returns {void} */
  fall() {
    const lower = this.moved(this.piece, "fall");
    if (lower) {
      this.piece = lower;
      return;
    }
    for (const [row, column] of this.cells(this.piece)) this.rows[row][column] = this.piece.letter;
    const kept = this.rows.filter(row => row.includes(""));
    const cleared = HEIGHT - kept.length;
    this.rows = emptyRows(cleared).concat(kept);
    this.lines += cleared;
    this.points += POINTS[cleared];
    this.pieces++;
    this.age = 0;
    this.piece = this.appear();
    this.over = !this.fits(this.piece);
  }

  /** Takes the next piece, and deals another in its place. @returns {Piece} */
  appear() {
    const letter = this.next;
    this.next = this.deal();
    return {letter, turn: 0, row: 0, column: letter === "O" ? 4 : 3};
  }

  /** @returns {string} */
  deal() {
    // Math.random takes no seed, so this is a linear congruential generator. Its high bits are its best.
    this.chance = (Math.imul(this.chance, 1664525) + 1013904223) >>> 0;
    return "IJLOSTZ"[Math.floor(this.chance / 2 ** 32 * 7)];
  }
}

if (typeof module === "object") module.exports = {Tetris};
