
for line in open(0):
    cells, piece, coming, held, bag = (word.strip("-") for word in line.split())
    rows = [[c == "#" for c in cells[i:i + 10]] for i in range(0, len(cells), 10)]
    c = choose(rows, piece, coming, held, bag)
    step = None if coming else search(board_of(rows), len(rows), piece, held, bag)
    print(*([int(c["hold"]), c["r"], c["x"], *sum(c["cells"], [])] if c else ["lost"]), *(f[0](step.move) for f in FEATURES if step))
