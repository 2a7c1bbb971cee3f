// Reads a call on each line, as JSON, and prints what rank and choose give for it.
import {readFileSync} from "node:fs";
import {choose, rank} from "./bot.mjs";

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const {rows, piece, next, held, bag, options} = JSON.parse(line);
  const args = [rows, piece, next, held, bag, options];
  console.log(JSON.stringify({rank: rank(...args), choose: choose(...args)}));
}
