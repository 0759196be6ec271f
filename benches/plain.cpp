// Plain programs for games that no special analysis fits. Build with `g++ -O2`.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using std::vector;

// Subtract a non-zero digit: Grundy values of 0..last.
long long digits(int last) {
    vector<uint8_t> g(last + 1);
    long long sum = 0;
    for (int n = 1; n <= last; ++n) {
        unsigned seen = 0;
        for (int rest = n; rest > 0; rest /= 10)
            if (rest % 10) seen |= 1u << g[n - rest % 10];
        sum += g[n] = __builtin_ctz(~seen);
    }
    return sum;
}

// Subtract a multiple of one number from the other: Grundy values of 0..last by 0..last.
long long quotient(int last) {
    vector<vector<int>> g(last + 1, vector<int>(last + 1));
    vector<int> seen(last + 2, -1);
    long long sum = 0;
    for (int x = 1, mark = 0; x <= last; ++x)
        for (int y = 1; y <= last; ++y, ++mark) {
            for (int k = 1; k <= x / y; ++k) seen[g[x - k * y][y]] = mark;
            for (int k = 1; k <= y / x; ++k) seen[g[x][y - k * x]] = mark;
            while (seen[g[x][y]] == mark) ++g[x][y];
            sum += g[x][y];
        }
    return sum;
}

// Subtract up to 40, as an irregular condition allows: Grundy values of 0..last.
long long mixing(int last) {
    vector<uint8_t> g(last + 1);
    long long sum = 0;
    for (int n = 1; n <= last; ++n) {
        uint64_t seen = 0;
        for (int x = 1; x <= std::min(n, 40); ++x)
            if ((n * x + n / x) % 7 < 3) seen |= 1ull << g[n - x];
        sum += g[n] = __builtin_ctzll(~seen);
    }
    return sum;
}

int main(int argc, char** argv) {
    std::string name = argc == 3 ? argv[1] : "";
    auto game = name == "digits" ? digits : name == "quotient" ? quotient : name == "mixing" ? mixing : nullptr;
    if (!game) {
        fputs("usage: plain digits|quotient|mixing N\n", stderr);
        return 2;
    }
    printf("grundy_sum %lld\n", game(atoi(argv[2])));
}
