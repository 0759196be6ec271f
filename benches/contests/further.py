"""Twenty more, which a model wrote down from memory with their known solutions."""

from collections import Counter
from functools import reduce
from itertools import accumulate
from operator import xor
from random import Random

from problem import LETTERS, Case, Upto, problem, row, tree


def numbers(rng: Random, count: int, low: int, high: int) -> list[int]:
    return [rng.randint(low, high) for _ in range(count)]


@problem("""param k in 3..10**9
state n in 0..10**9
move n -= x for x in [1, 2, k]
input "t: n k"; output "Alice", "Bob" """)
def cf1194d(rng: Random, upto: Upto) -> Case:
    cases = [(rng.randint(0, upto(30, 10**9)), 2 + rng.randint(1, upto(7, 10**9 - 2))) for _ in range(upto(3, 100))]
    rests = [n if k % 3 else n % (k + 1) for n, k in cases]
    wins = [rest % 3 != 0 or (k % 3 == 0 and rest == k) for rest, (_, k) in zip(rests, cases, strict=False)]
    return row([len(cases)]) + "".join(map(row, cases)), " ".join("Alice" if it else "Bob" for it in wins)


@problem("""state s: text in "01"
move s = s[:i] + s[i + 2:] for i in 0..len(s) - 2 if s[i] != s[i + 1]
input "t: s"; output "DA", "NET" """)
def cf1373b(rng: Random, upto: Upto) -> Case:
    texts = ["".join(rng.choices("01", k=upto(8, 100))) for _ in range(upto(2, 1000))]
    answers = ["DA" if min(s.count("0"), s.count("1")) % 2 else "NET" for s in texts]
    return row([len(texts)]) + row(texts), " ".join(answers)


@problem("""state a: list in 1..10**9
move a[0] -= x if len(a) > 0 for x in 1..a[0] - 1
move a = a[1:] if len(a) > 0
input "t: n / a[n]"; output "First", "Second" """)
def cf1382b(rng: Random, upto: Upto) -> Case:
    n = upto(5, 10**5)
    ones = rng.randint(0, n)
    a = [1] * ones + numbers(rng, n - ones, 2, 1 + upto(3, 10**9 - 1))
    return f"1\n{n}\n{row(a)}", "First" if (ones % 2 == 1) == (ones == n) else "Second"


@problem("""param g: tree
param x
require x in vertices(g)
state alive: set = vertices(g)
move alive -= {v} for v in alive if len(neighbours(g, v) & alive) <= 1
mover wins if x not in alive
input "t: n x / g[n - 1]"; output "Ayush", "Ashish" """)
def cf1363c(rng: Random, upto: Upto) -> Case:
    n = upto(8, 1000)
    parent, edges = tree(rng, n)
    x = rng.randint(1, n)
    degree = parent.count(x) + (x > 1)
    return f"1\n{n} {x}\n{edges}", "Ayush" if degree <= 1 or n % 2 == 0 else "Ashish"


@problem("""param L, R in 1..10**9
require L <= R
state a: list in 0..10**9
move a[i] -= x for i in indices(a) for x in L..R
input "n L R / a[n]"; output "First", "Second" """)
def abc297g(rng: Random, upto: Upto) -> Case:
    low, high = sorted(numbers(rng, 2, 1, upto(4, 10**8)))
    a = numbers(rng, upto(3, 2 * 10**5), 1, upto(12, 10**9))
    nimber = reduce(xor, (x % (low + high) // low for x in a))
    return row([len(a), low, high]) + row(a), "First" if nimber else "Second"


@problem("""state x, y in 0..
move x -= 2 * i, y += i for i in 1..x // 2
move y -= 2 * i, x += i for i in 1..y // 2
input "x y"; output "Alice", "Brown" """)
def arc072d(rng: Random, upto: Upto) -> Case:
    x = upto(20, 10**18 - 3)
    y = rng.choice([x + rng.randint(0, 2), rng.randint(0, x)])
    return row([x, y]), "Alice" if abs(x - y) > 1 else "Brown"


@problem("""state a: list in 1..2 * 10**18
move a[i] -= x for i in indices(a) for x in 1..a[i] // 2
input "t: n / a[n]"; output "YES", "NO" """)
def la5059(rng: Random, upto: Upto) -> Case:
    half = numbers(rng, upto(2, 50), 1, upto(12, 10**18 - 1))
    a = half + rng.choice([[2 * x + 1 for x in half], half[1:]])
    nimber = reduce(xor, (x // (2 * ((x + 1) & -(x + 1))) for x in a))
    return f"1\n{len(a)}\n{row(a)}", "YES" if nimber else "NO"


@problem("""state a: list in 1..10**4
state total = 0
move a = without(a, i), total += a[i] for i in indices(a)
mover loses if total % 3 == 0
second wins if len(a) == 0
input "n / a[n]"; output "true", "false" """)
def lc2029(rng: Random, upto: Upto) -> Case:
    a = numbers(rng, upto(7, 10**5), 1, 10**4)
    if rng.random() < 0.5:
        a = [x if x % 3 != 2 else 3 for x in a]
    count = Counter(x % 3 for x in a)
    wins = abs(count[1] - count[2]) > 2 if count[0] % 2 else min(count[1], count[2]) > 0
    return f"{len(a)}\n{row(a)}", str(wins).lower()


@problem("""state a: list in -10**9..10**9
move a = [sum(a[:k])] + a[k:] score sum(a[:k]) for k in 2..len(a)
input "n / a[n]" """)
def lc1872(rng: Random, upto: Upto) -> Case:
    a = numbers(rng, 1 + upto(6, 10**5 - 1), -(10**4), 10**4)
    sums = list(accumulate(a))
    return f"{len(a)}\n{row(a)}", reduce(lambda best, own: max(best, own - best), sums[:0:-1])


@problem("""state a: list in -10**9..10**9
state alice = 0
move a = without(a, i), alice += (a[i] if turn == 0 else 0) for i in indices(a)
first wins if len(a) == 0 and alice % 2 == 0
second wins if len(a) == 0
input "t: n / a[n]"; output "Alice", "Bob" """)
def cf1738c(rng: Random, upto: Upto) -> Case:
    lists = [numbers(rng, upto(6, 100), -(10**9), 10**9) for _ in range(upto(2, 100))]
    odds = [sum(x % 2 for x in a) for a in lists]
    wins = [odd % 4 in (0, 3) or (odd % 4 == 1 and len(a) % 2 == 0) for a, odd in zip(lists, odds, strict=False)]
    text = row([len(lists)]) + "".join(f"{len(a)}\n{row(a)}" for a in lists)
    return text, " ".join("Alice" if it else "Bob" for it in wins)


@problem("""param a: list in 1..10**5
state i in 0..len(a) - 1
move i = j for j in indices(a) if a[j] > a[i] and (j - i) % a[i] == 0
input "n i / a[n]"; output "A", "B" """)
def cf1033c(rng: Random, upto: Upto) -> Case:
    n = upto(8, 10**5)
    a = rng.sample(range(1, n + 1), n)
    wins = [False] * n
    for i in sorted(range(n), key=lambda i: -a[i]):
        wins[i] = any(a[j] > a[i] and not wins[j] for j in range(i % a[i], n, a[i]))
    start = a.index(rng.randint(1, min(n, 20)))
    return row([n, start]) + row(a), "A" if wins[start] else "B"


@problem("""state a: list in 1..10**5
move a = [x for x in without(a, i) if x >= a[i]] for i in indices(a)
input "n / a[n]"; output "Conan", "Agasa" """)
def cf914b(rng: Random, upto: Upto) -> Case:
    half = numbers(rng, upto(3, 5 * 10**4), 1, upto(4, 10**5))
    a = half + rng.choice([half, [*half[1:], 1]])
    return f"{len(a)}\n{row(a)}", "Conan" if any(count % 2 for count in Counter(a).values()) else "Agasa"


@problem("""state a: list in 1..10**6
require len(a) > 0
first minimises score
move a = without(a, i) if len(a) > 1 for i in indices(a)
payoff a[0]
input "n / a[n]" """)
def cf984a(rng: Random, upto: Upto) -> Case:
    a = numbers(rng, upto(7, 1000), 1, 10**6)
    return f"{len(a)}\n{row(a)}", sorted(a)[(len(a) - 1) // 2]


@problem("""state a: list in 1..10**9
move a = without(a, i) score (a[i] if a[i] % 2 == turn else 0) for i in indices(a)
input "t: n / a[n]"; output "Alice", "Bob", "Tie" """)
def cf1472d(rng: Random, upto: Upto) -> Case:
    a = numbers(rng, upto(7, 2 * 10**5), 1, upto(6, 10**9))
    falling = sorted(a, reverse=True)
    margin = sum(x for x in falling[::2] if x % 2 == 0) - sum(x for x in falling[1::2] if x % 2)
    return f"1\n{len(a)}\n{row(a)}", "Alice" if margin > 0 else "Bob" if margin < 0 else "Tie"


@problem(f"""state s: text in "{LETTERS}"
require len(s) >= 3 and all(s[i] != s[i + 1] for i in 0..len(s) - 2)
move s = without(s, i) for i in 1..len(s) - 2 if s[i - 1] != s[i + 1]
input "s"; output "First", "Second" """)
def arc064d(rng: Random, upto: Upto) -> Case:
    steps = numbers(rng, 2 + upto(6, 10**5 - 2), 1, 2)
    s = "".join(LETTERS[code % 3] for code in accumulate(steps))
    return s + "\n", "First" if (len(s) % 2 == 0) == (s[0] == s[-1]) else "Second"


@problem("""state a: list in 0..10**9
move a = [x - k for x in a if x > k] if len(a) > 0 for k in 1..min(a)
require all(x > 0 for x in a)
input "t: n / a[n]"; output "Alice", "Bob" """)
def cf1965a(rng: Random, upto: Upto) -> Case:
    n = upto(4, 2 * 10**5)
    run = rng.randint(0, n)
    a = [*range(1, run + 1), *numbers(rng, n - run, 1, upto(8, 10**9))]
    present = set(a)
    gap = next(x for x in range(1, n + 2) if x not in present)
    return f"1\n{n}\n{row(a)}", "Alice" if min(gap, max(a)) % 2 else "Bob"


@problem("""state p: list in 0..
move p[k] -= x, p[k - 1] += x for k in 1..len(p) - 1 for x in 1..p[k]
input "t: n / p[n]"; output "first", "second" """)
def cses1099(rng: Random, upto: Upto) -> Case:
    p = numbers(rng, 1 + upto(3, 2 * 10**5 - 1), 0, upto(3, 10**9))
    p[1] ^= reduce(xor, p[1::2]) * rng.randint(0, 1)
    return f"1\n{len(p)}\n{row(p)}", "first" if reduce(xor, p[1::2]) else "second"


@problem("""param a: list in 1..10**4
state n in 0..10**4
move n -= x score x for x in a
input "n k / a[k]"; output total""")
def abc270d(rng: Random, upto: Upto) -> Case:
    n = upto(20, 10**4)
    a = [1, *sorted(rng.sample(range(2, n + 2), min(n, upto(3, 99))))]
    a = [x for x in a if x <= n]
    taken = [0]
    for left in range(1, n + 1):
        taken.append(max(left - taken[left - x] for x in a if x <= left))
    return row([n, len(a)]) + row(a), taken[n]


@problem("""state g: tree
move g -= [(u, v)] let held = reachable(g, 1) for u, v in edges(g) if u in held
input "t: n / g[n - 1]"; output "Alice", "Bob" """)
def hdu3094(rng: Random, upto: Upto) -> Case:
    half = upto(3, 5 * 10**4 - 1)
    parent = tree(rng, half + 1)[0]
    parent += [1 if up == 1 else up + half for up in parent[2:]]
    parent[-1] = rng.choice([parent[-1], rng.randint(1, 2 * half)])
    grundy = [0] * len(parent)
    for v in range(len(parent) - 1, 1, -1):
        grundy[parent[v]] ^= grundy[v] + 1
    edges = "".join(row([parent[v], v]) for v in range(2, len(parent)))
    return f"1\n{len(parent) - 1}\n{edges}", "Alice" if grundy[1] else "Bob"


@problem("""param g: tree
state u, v
require u in vertices(g) and v in vertices(g) and u != v
first maximises score
move u = w if turn == 0 and u != v for w in neighbours(g, u)
move v = w score 1 if turn == 1 and u != v for w in neighbours(g, v) if distance(g, w, u) < distance(g, v, u)
input "n u v / g[n - 1]" """)
def abc148f(rng: Random, upto: Upto) -> Case:
    n = 1 + upto(7, 10**5 - 1)
    parent, edges = tree(rng, n)
    u = rng.randint(2, n)
    depth = [0] * (n + 1)
    for w in range(2, n + 1):
        depth[w] = depth[parent[w]] + 1
    top = u
    while 2 * depth[parent[top]] > depth[u]:
        top = parent[top]
    is_below = [w == top for w in range(n + 1)]
    for w in range(top + 1, n + 1):
        is_below[w] = is_below[parent[w]]
    return f"{n} {u} 1\n{edges}", max(depth[w] for w in range(1, n + 1) if is_below[w]) - 1
