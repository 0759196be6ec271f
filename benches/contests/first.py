"""Twelve problems that the solver was built to solve."""

from collections import Counter, deque
from functools import reduce
from itertools import accumulate
from operator import xor
from random import Random

from problem import LETTERS, Case, Upto, problem, row, tree


@problem('''state a: list in 0..10**9
require len(a) >= 2
move a[0] = a[i], a[i] = a[0] - 1 for i in 1..len(a) - 1 if a[0] > 0
input "t: n / a[n]"; output "Alice", "Bob"''')
def cf1747c(rng: Random, upto: Upto) -> Case:
    a = [rng.randint(1, upto(4, 10**9)) for _ in range(upto(3, 10**5) + 1)]
    a[0] = rng.choice([a[0], min(a)])
    return f"1\n{len(a)}\n{row(a)}", "Alice" if a[0] > min(a) else "Bob"


@problem(f'''state s: text in "{LETTERS}"
next wins if sum(count(s, c) % 2 for c in 'a'..'z') <= 1
move s = without(s, i) for i in indices(s)
input "s"; output "First", "Second"''')
def cf276b(rng: Random, upto: Upto) -> Case:
    s = "".join(rng.choices(LETTERS[:rng.choice([2, 4, 26])], k=upto(8, 1000)))
    odd = sum(count % 2 for count in Counter(s).values())
    return s + "\n", "First" if odd == 0 or odd % 2 else "Second"


@problem('''state a: list in 1..10**9
require len(a) > 0 and distinct(a) and xor(a) != 0
move a = without(a, i) for i in indices(a)
mover wins if xor(a) == 0
input "n / a[n]"; output "Win", "Lose"''')
def arc131c(rng: Random, upto: Upto) -> Case:
    a = [1, 1]
    while not reduce(xor, a):
        a = rng.sample(range(1, 16 + upto(1, 10**9 - 16)), upto(7, 4 * 10**5))
    return f"{len(a)}\n{row(a)}", "Win" if len(a) % 2 or reduce(xor, a) in a else "Lose"


@problem('''state n, m in 1..2000
move n -= 1; move m -= 1; move n -= 1, m -= 1
input "n m until 0"; output "Wonderful!", "What a pity!"''')
def hdu2147(rng: Random, upto: Upto) -> Case:
    boards = [(rng.randint(1, upto(9, 2000)), rng.randint(1, upto(9, 2000))) for _ in range(upto(3, 1000))]
    return "".join(map(row, boards)) + "0 0\n", " ".join("What a pity!" if n * m % 2 else "Wonderful!" for n, m in boards)


@problem('''param g: tree
state v
state seen: set = {v}
move v = u, seen = seen | {u} for u in neighbours(g, v) if u not in seen
input "n _ / g[n - 1] / v"; output "Ron", "Hermione"''')
def cf1970c2(rng: Random, upto: Upto) -> Case:
    n = upto(8, 2 * 10**5 - 1) + 1
    parent, edges = tree(rng, n)
    wins = [False] * (n + 1)
    for v in range(n, 1, -1):
        wins[parent[v]] |= not wins[v]
    return f"{n} 1\n{edges}1\n", "Ron" if wins[1] else "Hermione"


@problem('''param g: tree
state alive: set = vertices(g)
move alive = reachable(g, 1, alive - {v}) for v in alive if v != 1
input "n / g[n - 1]"; output "Alice", "Bob"''')
def agc017d(rng: Random, upto: Upto) -> Case:
    half = upto(4, 5 * 10**4 - 1)
    parent = tree(rng, half + 1)[0]
    parent += [1 if up == 1 else up + half for up in parent[2:]]  # two equal halves are a loss
    parent[-1] = rng.choice([parent[-1], rng.randint(1, 2 * half)])
    grundy = [0] * len(parent)
    for v in range(len(parent) - 1, 1, -1):
        grundy[parent[v]] ^= grundy[v] + 1
    return f"{len(parent) - 1}\n" + "".join(row([parent[v], v]) for v in range(2, len(parent))), "Alice" if grundy[1] else "Bob"


@problem('''param g: tree
state coins: set = vertices(g)
move coins = {w for u in coins for w in neighbours(g, u) if distance(g, w, v) < distance(g, u, v)} for v in coins
input "n / g[n - 1]"; output "First", "Second"''')
def agc033c(rng: Random, upto: Upto) -> Case:
    n = upto(8, 2 * 10**5 - 1) + 1
    parent, edges = tree(rng, n)
    height, diameter = [0] * (n + 1), 0
    for v in range(n, 1, -1):
        diameter = max(diameter, height[parent[v]] + height[v] + 1)
        height[parent[v]] = max(height[parent[v]], height[v] + 1)
    return f"{n}\n{edges}", "Second" if diameter % 3 == 1 else "First"


@problem('''state x, y in 1..10**9
state a: list in 1..10**9
first maximises score
move x = a[k], a = a[k + 1:] if turn == 0 for k in indices(a)
move y = a[k], a = a[k + 1:] if turn == 1 for k in indices(a)
payoff abs(x - y)
input "n x y / a[n]"''')
def abc078d(rng: Random, upto: Upto) -> Case:
    x, y, *a = (rng.randint(1, 10**9) for _ in range(upto(6, 2000) + 2))
    return f"{len(a)} {x} {y}\n{row(a)}", max(abs(a[-1] - other) for other in [y, *a[-2:-1]])


@problem(f'''state s: text in "{LETTERS}"
move s = s[:i] + s[j:] score sum(c - 'a' + 1 for c in s[i:j])
    if len(s) > 0 for i in 0..len(s) for j in i..len(s) if (j - i) % 2 == turn
input "t: s"''')
def cf1673a(rng: Random, upto: Upto) -> Case:
    s = "".join(rng.choices(LETTERS, k=upto(6, 2 * 10**5)))
    worth = [LETTERS.index(letter) + 1 for letter in s]
    return f"1\n{s}\n", sum(worth) - len(s) % 2 * 2 * min(worth[0], worth[-1])


@problem('''param s: text in "0123456789"
param x: text in "AT"
state i, r = 0
move i += 1, r = (10 * r + d) % 7 if i < len(s) and x[i] == "TA"[turn] for d in [0, s[i] - '0']
move pass: i = i if i < len(s) and x[i] != "TA"[turn]
first wins if i == len(s) and r == 0
second wins if i == len(s)
input "n / s / x"; output "Takahashi", "Aoki"''')
def abc195e(rng: Random, upto: Upto) -> Case:
    n = upto(8, 2 * 10**5)
    s, x = rng.choices("0123456789", k=n), rng.choices("AT", weights=[rng.choice([0, 1]), 9], k=n)
    good = {0}
    for digit, who in zip(reversed(s), reversed(x), strict=False):
        good = {r for r in range(7) if (any if who == "T" else all)((10 * r + d) % 7 in good for d in (0, int(digit)))}
    return f"{n}\n{''.join(s)}\n{''.join(x)}\n", "Takahashi" if 0 in good else "Aoki"


@problem('''param A, B, C, D in 1..10**9
state x: list in 1..10**9
move x = x[l:len(x) - k + l] score sum(x[:l]) + sum(x[len(x) - k + l:]) - cost
    if len(x) > 0 for cost, most in [(0, 1), (A, B), (C, D)] let k = min(len(x), most) for l in 0..k
input "n A B C D / x[n]"''')
def abc303g(rng: Random, upto: Upto) -> Case:
    n = upto(7, 3000)
    x = [rng.randint(1, 10**9) for _ in range(n)]
    offers = [(rng.randint(1, 10**9), rng.randint(1, n // rng.choice([1, 30]) + 1)) for _ in range(2)]
    total = [0, *accumulate(x)]
    kept = [[0] * (n + 1)]  # by length and start: a run's sum, plus its margin for the player to move
    for length in range(1, n + 1):
        choices = []
        for cost, most in [(0, 1), *offers]:
            k = min(most, length)
            rest, least = kept[length - k], []
            window: deque[int] = deque()
            for end, value in enumerate(rest):
                while window and rest[window[-1]] >= value:
                    window.pop()
                window.append(end)
                if window[0] < end - k:
                    window.popleft()
                least.append(rest[window[0]] + cost)
            choices.append(least[k:])
        kept.append([2 * (total[i + length] - total[i]) - min(paid) for i, paid in enumerate(zip(*choices, strict=False))])
    return row([n, *offers[0], *offers[1]]) + row(x), kept[n][0] - total[n]


@problem('''state a: list in 1..10**9
move a = a[1:] score a[0] if len(a) > 0
move a = a[:-1] score a[-1] if len(a) > 0
input "n / a[n]"''')
def dp_l(rng: Random, upto: Upto) -> Case:
    a = [rng.randint(1, 10**9) for _ in range(upto(8, 3000))]
    margin = [0] * (len(a) + 1)
    for last in range(len(a)):
        margin = [max(a[i] - margin[i + 1], a[i + last] - margin[i]) for i in range(len(a) - last)]
    return f"{len(a)}\n{row(a)}", margin[0]


