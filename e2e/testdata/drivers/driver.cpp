#include <iostream>
int main() {
    using namespace stackwright;
    for (std::string cells, piece, next, held, bag; std::cin >> cells >> piece >> next >> held >> bag;) {
        std::vector<std::vector<bool>> rows(cells.size() / 10);
        for (std::size_t i = 0; i < cells.size(); i++) rows[i / 10].push_back(cells[i] == '#');
        const auto c = choose(rows, piece[0], next == "-" ? "" : next, held == "-" ? "" : held, bag);
        const int dealt = total(each<7>([&](int i) { return bag.find("IJLOSTZ"[i]) == std::string::npos ? 1 << i : 0; }));
        if (!c) { std::cout << "lost\n"; continue; }
        std::cout << c->hold << ' ' << c->r << ' ' << c->x;
        Board landed{};
        for (const auto& [r, x] : c->cells) { std::cout << ' ' << r << ' ' << x; landed[x] |= 1 << (rows.size() - 1 - r); }
        for (const Feature& f : FEATURES) if (next == "-") std::cout << ' ' << f.measure(Move(board_of(rows), landed, int(rows.size()), dealt));
        std::cout << '\n';
    }
}
