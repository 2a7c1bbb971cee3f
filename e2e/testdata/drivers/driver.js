for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const [cells, piece, next, held, bag] = line.replaceAll("-", "").split(" ");
  const rows = cells.match(/.{10}/g).map(row => [...row].map(c => c === "#"));
  const c = module.exports.choose(rows, piece, next, held, bag), step = search(board_of(rows), rows.length, piece, held, bag);
  console.log(c ? [+c.hold, c.r, c.x, ...c.cells.flat(), ...(next ? [] : FEATURES.map(f => f[0](step.move)))].join(" ") : "lost");
}
