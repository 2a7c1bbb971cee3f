// Some of the macros of windows.h, which must neither break the library nor be lost after it.
#include <cstdio>
#include <iostream>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define pascal
#define cdecl
#define IN
#define OUT
#define OPTIONAL
#define small char
#define hyper long long
#define interface struct
#define ERROR 0
#define DELETE 0x00010000L
#define ABSOLUTE 1
#define RELATIVE 2
using namespace std;
#include "bot.hpp"
static_assert(min(1, 2) + max(1, 2) == 3);
struct Options {}; // a game's own

string word() {
    string text;
    cin >> text;
    return text == "_" ? "" : text;
}

// Only some libraries have these fields. For the others, the first of each two functions does not exist.
template <class Choice> auto print_keys(const Choice& move, int) -> decltype(void(move.keys)) {
    string keys;
    for (const string& key : move.keys) keys += (keys.empty() ? "" : ",") + key;
    printf("%s %s ", keys.empty() ? "_" : keys.c_str(), move.spin.c_str());
}
template <class Choice> void print_keys(const Choice&, long) { printf("_ _ "); }

template <class Choice> auto print_earned(const Choice& move, int) -> decltype(void(move.attack)) {
    printf("%d %d %s ", move.attack, move.combo, move.back_to_back ? "true" : "false");
}
template <class Choice> void print_earned(const Choice&, long) { printf("_ _ _ "); }

int main() {
    const auto& r = stackwright::RULES;
    cout << boolalpha << r.objective << ' ' << r.height << ' ' << r.randomizer << ' ' << r.max_pieces << ' ';
    for (int points : r.points) cout << points << ' ';
    cout << r.preview << ' ' << r.hold << ' ' << r.top_out << ' ' << r.moves << ' ' << r.garbage << endl;
    for (string cells; cin >> cells;) {
        vector<vector<bool>> rows((cells.size() + 9) / 10);
        for (size_t i = 0; i < cells.size(); i++) rows[i / 10].push_back(cells[i] == '#');
        const string piece = word(), next = word(), held = word(), letters = word();
        const char* bag = letters == "?" ? nullptr : letters.c_str();
        stackwright::Options options;
        options.beam = stoi(word());
        options.combo = stoi(word());
        options.back_to_back = word() == "true";
        for (int n = stoi(word()); n > 0; n--) {
            const string name = word();
            options.weights[name] = stod(word());
        }
        const int count = stoi(word());
        if (count >= 0) {
            options.placements.emplace(count);
            for (auto& placement : *options.placements) {
                for (auto& [row, column] : placement) cin >> row >> column;
            }
        }
        try {
            auto moves = stackwright::rank(rows, piece, next, held, bag, options);
            if (const auto best = choose(rows, piece, next, held, bag, options)) moves.insert(moves.begin(), *best);
            for (const auto& move : moves) {
                printf("%d %d %d ", move.hold, move.r, move.x);
                for (const auto& [row, column] : move.cells) printf("%d %d ", row, column);
                printf("%.17g ", move.score);
                print_keys(move, 0);
                print_earned(move, 0);
            }
            puts("");
        } catch (const invalid_argument& error) {
            printf("error: %s\n", error.what());
        }
    }
}
