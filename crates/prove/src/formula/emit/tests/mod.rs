//! Takes many terms through their text to code, runs that, and holds it to the exact reference.

mod reference;
mod samples;

use std::cell::Cell;
use std::process::Command;

use fastrand::Rng;
use num_traits::ToPrimitive;

use crate::formula::{Helpers, Language};
use caniwin_core::runtime::system::seeds;
use reference::Reference;
use samples::{Inputs, Sample};

/// What a driver prints where a function stops with an error.
const STOPPED: &str = "stopped";

struct Toolchain {
    language: Language,
    file: &'static str,
    script: &'static str,
    /// Reads lines of `x y length items`, and for each does `$CALLS`.
    driver: &'static str,
    /// Prints the result of the function `$NAME`.
    call: &'static str,
    /// If no number in a formula has more bits, the code must give the answer.
    sure_bits: Option<u64>,
}

const CPP: Toolchain = Toolchain {
    language: Language::Cpp,
    file: "main.cpp",
    script: "g++ -std=gnu++11 -Wall -Werror -Wno-tautological-compare \
        -fsanitize=undefined -fsanitize-undefined-trap-on-error main.cpp && ./a.out < input",
    driver: r#"#include <iostream>
#include <vector>
#define SHOW(f) try { std::cout << f(x, y, a) << "\n"; } catch (std::exception&) { std::cout << "stopped\n"; }
int main() {
    for (long long x, y, n; std::cin >> x >> y >> n;) {
        std::vector<long long> a(n);
        for (long long& item : a) std::cin >> item;
        $CALLS
    }
}"#,
    call: "SHOW($NAME)",
    sure_bits: Some(119),
};

/// As on a 32-bit judge, and after headers that define many macros.
const NARROW_CPP: Toolchain = Toolchain {
    script: "g++ -std=gnu++17 -U__SIZEOF_INT128__ -Di386=1 -include cstdio -include cerrno \
        -fsanitize=undefined -fsanitize-undefined-trap-on-error main.cpp && ./a.out < input",
    sure_bits: Some(55),
    ..CPP
};

const PYTHON: Toolchain = Toolchain {
    language: Language::Python,
    file: "main.py",
    script: "python3 main.py < input",
    driver: r#"for line in open(0):
    x, y, _, *a = map(int, line.split())
    for function in [$CALLS]:
        try:
            print(int(function(x, y, a)))
        except (ValueError, ZeroDivisionError, IndexError):
            print("stopped")
"#,
    call: "$NAME,",
    sure_bits: None,
};

/// Judges optimise, and so leave out the compiler's own checks for overflow.
const RUST: Toolchain = Toolchain {
    language: Language::Rust,
    file: "main.rs",
    script: "rustc -C overflow-checks=off main.rs && ./main < input",
    driver: r#"fn show<T: Into<i64>>(function: fn(i64, i64, &[i64]) -> T, numbers: &[i64]) {
    match std::panic::catch_unwind(|| function(numbers[0], numbers[1], &numbers[3..]).into()) {
        Ok(value) => println!("{value}"),
        Err(_) => println!("stopped"),
    }
}
fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    for line in std::io::stdin().lines() {
        let numbers: Vec<i64> = line.unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
        $CALLS
    }
}"#,
    call: "show($NAME, &numbers);",
    sure_bits: Some(119),
};

impl Toolchain {
    fn program(&self, samples: &[Sample]) -> String {
        let (mut helpers, mut functions, mut calls) = (Helpers::default(), Vec::new(), Vec::new());
        for (place, sample) in samples.iter().enumerate() {
            let name = format!("formula{place}");
            functions.push(sample.formula().function(&name, self.language, &mut helpers));
            calls.push(self.call.replace("$NAME", &name));
        }
        functions.push(self.driver.replace("$CALLS", &calls.join(" ")));
        helpers.before(&functions, self.language)
    }

    fn output(&self, samples: &[Sample], inputs: &[Inputs]) -> String {
        let line = |[x, y, list]: &Inputs| {
            let numbers = [x[0], y[0], list.len() as i64].into_iter().chain(list.clone());
            numbers.map(|number| format!("{number} ")).collect::<String>() + "\n"
        };
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(self.file), self.program(samples)).unwrap();
        std::fs::write(folder.path().join("input"), inputs.iter().map(line).collect::<String>())
            .unwrap();
        let ran =
            Command::new("sh").args(["-c", self.script]).current_dir(&folder).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        String::from_utf8(ran.stdout).unwrap()
    }

    fn is_exact_on(&self, samples: &[Sample], all_inputs: &[Inputs]) {
        let output = self.output(samples, all_inputs);
        let mut printed = output.lines();
        for inputs in all_inputs {
            for Sample { expression, .. } in samples {
                let reference = Reference { expression, inputs, most_bits: Cell::new(0) };
                let can_be_returned =
                    |value: &_| self.sure_bits.is_none() || ToPrimitive::to_i64(value).is_some();
                let value = reference.value().filter(can_be_returned);
                let wanted = value.map_or(STOPPED.into(), |value| value.to_string());
                let may_stop = self.sure_bits.is_some_and(|bits| reference.most_bits.get() > bits);
                let got = printed.next().unwrap();
                assert!(
                    got == wanted || (may_stop && got == STOPPED),
                    "{} at {inputs:?} is {wanted}, but {} gives {got}",
                    expression.show(),
                    self.script
                );
            }
        }
    }

    fn is_exact(&self) {
        for seed in seeds(1) {
            let rng = &mut Rng::with_seed(seed);
            let mut samples = samples::of_each_head(rng);
            samples.extend((0..120).map(|_| samples::of_integers(rng)));
            samples.extend((0..120).map(|_| samples::of_a_list(rng)));
            self.is_exact_on(&samples, &samples::inputs(rng));
        }
        let samples = samples::of_factors(&mut Rng::with_seed(0));
        self.is_exact_on(&samples, &samples::inputs_to_factor());
    }
}

#[test]
fn cpp_is_exact_or_stops() {
    CPP.is_exact();
}

#[test]
fn cpp_without_128_bits_is_exact_or_stops() {
    NARROW_CPP.is_exact();
}

#[test]
fn python_is_exact() {
    PYTHON.is_exact();
}

#[test]
fn rust_is_exact_or_stops() {
    RUST.is_exact();
}
