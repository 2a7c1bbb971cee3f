const {choose, rank, RULES: r} = require("./bot.js");
console.log(r.objective, r.height, r.randomizer, r.max_pieces, ...r.points, r.preview, r.hold, r.top_out, r.moves,
  r.garbage);
const extras = m => [m.keys, m.spin, m.attack, m.combo, m.back_to_back].map(value => String(value ?? "_"));
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const words = line.trim().split(" ").map(word => word === "_" ? "" : word === "?" ? null : word);
  const number = () => Number(words.shift());
  const some = (count, make) => Array.from({length: count}, make);
  const [cells, piece, next, held, bag] = words.splice(0, 5);
  const rows = cells.match(/.{1,10}/g).map(row => [...row].map(c => c === "#"));
  const beam = number() || undefined;
  const combo = number();
  const back_to_back = words.shift() === "true";
  const weights = Object.fromEntries(some(number(), () => [words.shift(), number()]));
  const count = number();
  const placements = count < 0 ? null : some(count, () => some(4, () => some(2, number)));
  const call = [rows, piece, next, held, bag, {beam, combo, back_to_back, weights, placements}];
  try {
    const moves = [choose(...call), ...rank(...call)].filter(Boolean);
    console.log(moves.flatMap(m => [+m.hold, m.r, m.x, ...m.cells.flat(), m.score, ...extras(m)]).join(" "));
  } catch (error) {
    console.log("error: " + error.message);
  }
}
