//! Help that depends on what was written: other languages' spellings, near misses and likely aims.

/// The right spelling for a function of another language.
pub(super) fn foreign_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write `a..b`, which includes both ends: `range(a, b)` is `a..b - 1`",
        "sqrt" => "write `isqrt`, which rounds down",
        "pow" => "write `a ** b`",
        "size" | "length" => "write `len`",
        "sort" => "write `sorted`",
        "set" => "write `{x for x in xs}`",
        "list" => "write `[x for x in xs]`",
        "int" => "to count a condition, write `(1 if c else 0)`",
        "str" => "`digits(n)` lists the digits of a number",
        "enumerate" => "write `for i in indices(xs)`",
        "rows" | "cols" | "columns" => "a board has `height(b)` and `width(b)`",
        "nodes" => "write `vertices(g)`",
        "degree" => "write `len(neighbours(g, v))`",
        "adjacent" | "has_edge" => "write `v in neighbours(g, u)`",
        "powerset" => "write `subsets`",
        "floor" | "ceil" => "`a // b` rounds down, and `(a + b - 1) // b` rounds up",
        "__gcd" => "write `gcd`",
        "__builtin_popcount" | "__builtin_popcountll" => "write `popcount`",
        "__builtin_ctz" | "__builtin_ctzll" => "write `v2`",
        _ => return None,
    })
}
