// Bitboards, a table and a simple order of moves, for three games that caniwin was not tuned on.
// others pawns H W | four-in-a-row H W | dots-and-boxes ROWS COLUMNS
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using Bits = uint64_t;

// Rows are W + 1 bits apart, so that a shift never wraps onto the next row.
int H, W, STRIDE;
Bits BOARD;
Bits row(int r) { return ((Bits(1) << W) - 1) << r * STRIDE; }
Bits shift(Bits b, int by) { return (by > 0 ? b << by : b >> -by) & BOARD; }

struct Entry { Bits mine, theirs; int8_t side = -1, low, high; };
std::vector<Entry> table(1 << 22);
Entry& slot(Bits mine, Bits theirs) { return table[(mine * 0x9E3779B97F4A7C15 ^ theirs * 0xC2B2AE3D27D4EB4F) * 0xBF58476D1CE4E5B9 >> 42]; }

// Alpha-beta around `search`, which gets the window and gives the best worth.
template <class Search>
int remembered(Bits mine, Bits theirs, int side, int most, int low, int high, Search search) {
    Entry& known = slot(mine, theirs);
    bool holds = known.mine == mine && known.theirs == theirs && known.side == side;
    Entry entry = holds ? known : Entry{mine, theirs, int8_t(side), int8_t(-most), int8_t(most)};
    if (entry.low >= high || entry.low == entry.high) return entry.low;
    if (entry.high <= low) return entry.high;
    low = std::max<int>(low, entry.low), high = std::min<int>(high, entry.high);
    int best = search(low, high);
    if (best > low) entry.low = best;
    if (best < high) entry.high = best;
    known = entry;
    return best;
}

// Captures first, and then the pawns that are furthest on.
int pawns(Bits mine, Bits theirs, int side) {
    int ahead = side ? -STRIDE : STRIDE;
    Bits targets[] = {shift(mine, ahead - 1) & theirs, shift(mine, ahead + 1) & theirs, shift(mine, ahead) & ~mine & ~theirs};
    if ((targets[0] | targets[1] | targets[2]) & row(side ? 0 : H - 1)) return 1;
    return remembered(mine, theirs, side, 1, -1, 1, [&](int, int) {
        int steps[] = {ahead - 1, ahead + 1, ahead};
        for (int kind = 0; kind < 3; kind++)
            for (Bits left = targets[kind]; left;) {
                Bits to = side ? left & -left : Bits(1) << (63 - __builtin_clzll(left));
                left ^= to;
                if (pawns(theirs & ~to, mine ^ to ^ shift(to, -steps[kind]), !side) < 0) return 1;
            }
        return -1;
    });
}

Bits completing(Bits stones) {
    Bits found = 0;
    for (int step : {1, STRIDE - 1, STRIDE, STRIDE + 1})
        for (int way : {step, -step}) {
            Bits two = shift(stones, way) & shift(shift(stones, way), way);
            found |= two & (shift(two, way) | shift(stones, -way));
        }
    return found;
}

// Wins at once, forced blocks, and then the cells nearest the middle.
std::vector<Bits> from_middle;
int four_in_a_row(Bits mine, Bits theirs, int low, int high) {
    Bits empty = BOARD & ~mine & ~theirs, threats = completing(theirs) & empty;
    if (!empty) return 0;
    if (completing(mine) & empty) return 1;
    if (threats & (threats - 1)) return -1;
    return remembered(mine, theirs, 0, 1, low, high, [&](int low, int high) {
        int best = -1;
        for (Bits cell : from_middle)
            if (best < high && cell & (threats ? threats : empty))
                best = std::max(best, -four_in_a_row(theirs, mine | cell, -high, -std::max(low, best)));
        return best;
    });
}

// The sides of the boxes beside each line. Lines that close a box go first, and those that offer one last.
std::vector<std::vector<Bits>> beside;
int dots_and_boxes(Bits drawn, int open, int low, int high) {
    if (!open) return 0;
    return remembered(drawn, 0, 0, open, low, high, [&](int low, int high) {
        int best = -open;
        for (int pass = 0; pass < 3; pass++)
            for (size_t line = 0; line < beside.size() && best < high; line++) {
                if (drawn >> line & 1) continue;
                Bits after = drawn | Bits(1) << line;
                int closed = 0, offered = 0, from = std::max(low, best);
                for (Bits box : beside[line]) closed += !(box & ~after), offered += __builtin_popcountll(box & ~after) == 1;
                if (pass != (closed ? 0 : offered ? 2 : 1)) continue;
                best = std::max(best, closed ? closed + dots_and_boxes(after, open - closed, from - closed, high - closed)
                                             : -dots_and_boxes(after, open, -high, -from));
            }
        return best;
    });
}

int main(int, char** argv) {
    std::string game = argv[1];
    H = atoi(argv[2]), W = atoi(argv[3]), STRIDE = W + 1;
    if (game == "dots-and-boxes") {
        int level = (H + 1) * W;
        beside.resize(level + H * STRIDE);
        for (int r = 0; r < H; r++)
            for (int c = 0; c < W; c++) {
                int sides[] = {r * W + c, (r + 1) * W + c, level + r * STRIDE + c, level + r * STRIDE + c + 1};
                Bits box = 0;
                for (int side : sides) box |= Bits(1) << side;
                for (int side : sides) beside[side].push_back(box);
            }
        printf("score %d\n", dots_and_boxes(0, H * W, -H * W, H * W));
        return 0;
    }
    for (int r = 0; r < H; r++) BOARD |= row(r);
    for (Bits left = BOARD; left; left &= left - 1) from_middle.push_back(left & -left);
    auto distance = [](Bits cell) { int at = __builtin_ctzll(cell); return abs(2 * (at / STRIDE) - H + 1) + abs(2 * (at % STRIDE) - W + 1); };
    std::stable_sort(from_middle.begin(), from_middle.end(), [&](Bits a, Bits b) { return distance(a) < distance(b); });
    int value = game == "pawns" ? pawns(row(0), row(H - 1), 0) : four_in_a_row(0, 0, -1, 1);
    printf("outcome %s\n", value > 0 ? "win" : value < 0 ? "loss" : "draw");
}
