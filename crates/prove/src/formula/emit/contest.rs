//! The `main` of a contest program: it reads the input, calls the formula and prints the answers.

use super::language::Language::{self, Cpp, Python, Rust};
use super::names::Names;
use caniwin_core::runtime::{Error, Result};
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::layout::{Collection, Entry, Size};
use caniwin_lang::{Layout, Program, Structure, Verdicts};

/// What is printed for a case.
#[derive(Clone, Copy)]
pub(crate) enum Printing<'a> {
    /// By `wins`, or for a sum by the xor of `grundy` over its parts.
    Words {
        verdicts: &'a Verdicts,
        has_draws: bool,
    },
    Grundy,
}

struct Main<'a> {
    language: Language,
    names: Names,
    /// For the names of the layout.
    numbers: Vec<String>,
    /// For each declaration that is read.
    variables: Vec<Option<String>>,
    program: &'a Program,
    depth: usize,
    code: String,
}

/// `arguments` are the slots of the formula's inputs.
pub(crate) fn emit_main(
    program: &Program,
    layout: &Layout,
    arguments: &[usize],
    printing: Printing,
    language: Language,
) -> Result<String> {
    for (slot, declaration) in program.declarations.iter().enumerate() {
        let cause = match (layout.reads(slot), arguments.contains(&slot)) {
            (true, false) => "is in the contest's input, so the formula needs it to be left free",
            (false, true) => "needs a value, since it is not in the contest's input",
            _ => continue,
        };
        return Err(Error::input(format!("{} {cause}", declaration.name)));
    }
    let mut names = Names::new(language);
    let numbers = layout.names.iter().map(|name| names.for_user(name)).collect();
    let variables = vec![None; program.declarations.len()];
    let mut main =
        Main { language, names, numbers, variables, program, depth: 0, code: String::new() };
    main.begin();
    main.read(&layout.header);
    if layout.has_many_cases() {
        let count = main.numbers[0].clone();
        main.open(&match language {
            Cpp => format!("for (long long test = 0; test < {count}; test++)"),
            Python => format!("for _ in range({count})"),
            Rust => format!("for _ in 0..{count}"),
        });
    }
    main.read(&layout.case);
    main.print(layout, arguments, printing);
    main.end();
    Ok(main.code)
}

impl Main<'_> {
    fn line(&mut self, code: &str) {
        self.code += &format!("{}{code}\n", "    ".repeat(self.depth));
    }

    fn open(&mut self, heading: &str) {
        self.line(&format!("{heading}{}", if self.language == Python { ":" } else { " {" }));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        if self.language != Python {
            self.line("}");
        }
    }

    fn begin(&mut self) {
        self.code += match self.language {
            Cpp => include_str!("helpers/main-cpp.txt"),
            Python => include_str!("helpers/main-python.txt"),
            Rust => include_str!("helpers/main-rust.txt"),
        };
        self.depth = 1;
    }

    fn end(&mut self) {
        (0..self.depth).for_each(|_| self.close());
        if self.language == Python {
            self.code += "\n\nif __name__ == \"__main__\":\n    main()\n";
        }
    }

    fn read(&mut self, entries: &[Entry]) {
        for entry in entries {
            let name = match entry {
                Entry::LineBreak => continue,
                Entry::Number { name, .. } => {
                    let name = self.numbers[*name].clone();
                    self.line(&match self.language {
                        Cpp => format!(
                            "long long {name};\n{}std::cin >> {name};",
                            "    ".repeat(self.depth)
                        ),
                        Python => format!("{name} = int(next(words))"),
                        Rust => {
                            format!("let {name}: i64 = words.next().unwrap().parse().unwrap();")
                        }
                    });
                    name
                }
                Entry::Collection(read) => self.read_collection(read),
            };
            entry.slot().into_iter().for_each(|slot| self.variables[slot] = Some(name.clone()));
        }
    }

    /// A text, a list or the parts of a sum, as no formula is over anything else.
    fn read_collection(&mut self, read: &Collection) -> String {
        let name = self.names.for_user(&self.program.declarations[read.slot].name);
        let size = read.sizes.first().map(|size| self.size(size)).unwrap_or_default();
        let lines = match (read.structure, self.language) {
            (Structure::Text, _) if !read.sizes.is_empty() => self.sized_text_lines(&name, &size),
            (Structure::Text, Cpp) => {
                vec![format!("std::string {name};"), format!("std::cin >> {name};")]
            }
            (Structure::Text, Python) => vec![format!("{name} = next(words)")],
            (Structure::Text, Rust) => vec![format!("let {name} = words.next().unwrap();")],
            (_, Cpp) => vec![
                format!("std::vector<long long> {name}({size});"),
                format!("for (long long& item : {name}) std::cin >> item;"),
            ],
            (_, Python) => vec![format!("{name} = [int(next(words)) for _ in range({size})]")],
            (_, Rust) => vec![format!(
                "let {name}: &[i64] = &(0..{size}).map(|_| words.next().unwrap().parse().unwrap()).collect::<Vec<_>>();"
            )],
        };
        lines.iter().for_each(|line| self.line(line));
        name
    }

    /// As in `judge`, a text of a known length may be no word, or its characters may stand apart.
    fn sized_text_lines(&self, name: &str, size: &str) -> Vec<String> {
        match self.language {
            Cpp => vec![
                format!("std::string {name};"),
                format!("for (long long left = {size}; left > 0;) {{"),
                "    std::string word;".into(),
                "    std::cin >> word;".into(),
                format!("    {name} += word;"),
                "    for (unsigned char byte : word) left -= byte >> 6 != 2;".into(),
                "}".into(),
            ],
            Python => vec![
                format!("{name} = \"\""),
                format!("while len({name}) < {size}:"),
                format!("    {name} += next(words)"),
            ],
            Rust => vec![
                format!("let ({name}, mut left) = (&mut String::new(), {size});"),
                "while left > 0 {".into(),
                "    let word = words.next().unwrap();".into(),
                format!("    {name}.push_str(word);"),
                "    left -= word.chars().count() as i64;".into(),
                "}".into(),
            ],
        }
    }

    fn size(&self, size: &Size) -> String {
        let (op, sides) = match size {
            Size::Number(number) => return number.to_string(),
            Size::Name(name) => return self.numbers[*name].clone(),
            Size::Arith(op, sides) => (op, sides),
        };
        let symbol = match op {
            Arith::Add => "+",
            Arith::Sub => "-",
            Arith::Mul => "*",
            _ if self.language == Python => "//",
            _ => "/",
        };
        format!("({} {symbol} {})", self.size(&sides[0]), self.size(&sides[1]))
    }

    fn call(&self, function: &str, arguments: &[usize]) -> String {
        let arguments: Vec<&str> =
            arguments.iter().filter_map(|&slot| self.variables[slot].as_deref()).collect();
        format!("{function}({})", arguments.join(", "))
    }

    /// Adds up the Grundy values of the parts at `slot`, and gives the name of the result.
    fn add_parts(&mut self, slot: usize, arguments: &[usize]) -> String {
        let nimber = self.names.for_variable("nimber");
        let parts = self.variables[slot].replace("item".into()).unwrap_or_default();
        let (start, heading, end) = match self.language {
            Cpp => {
                (format!("long long {nimber} = 0;"), format!("for (long long item : {parts})"), ";")
            }
            Python => (format!("{nimber} = 0"), format!("for item in {parts}"), ""),
            Rust => (format!("let mut {nimber} = 0;"), format!("for &item in {parts}"), ";"),
        };
        self.line(&start);
        self.open(&heading);
        self.line(&format!("{nimber} ^= {}{end}", self.call("grundy", arguments)));
        self.close();
        nimber
    }

    fn print(&mut self, layout: &Layout, arguments: &[usize], printing: Printing) {
        let nimber = layout.parts().map(|slot| self.add_parts(slot, arguments));
        let answer = match printing {
            Printing::Grundy => nimber.unwrap_or_else(|| self.call("grundy", arguments)),
            Printing::Words { verdicts, has_draws } => {
                let mut otherwise = self.literal(&verdicts.loss);
                if let (true, Some(draw)) = (has_draws, &verdicts.draw) {
                    otherwise = self.choice(&self.call("draws", arguments), draw, &otherwise);
                }
                let wins = nimber.map_or_else(
                    || self.call("wins", arguments),
                    |nimber| format!("{nimber} != 0"),
                );
                self.choice(&wins, &verdicts.win, &otherwise)
            }
        };
        self.line(&match self.language {
            Cpp => format!("std::cout << ({answer}) << '\\n';"),
            Python => format!("print({answer})"),
            Rust => format!("print(&({answer}));"),
        });
    }

    fn choice(&self, condition: &str, word: &str, otherwise: &str) -> String {
        self.language.choice(condition, &self.literal(word), otherwise)
    }

    /// Anything that could end the string, or be read in two ways, is an escape.
    fn literal(&self, word: &str) -> String {
        let escaped = |character: char| match self.language {
            _ if character.is_ascii_alphanumeric() || " !#'+,-.:_".contains(character) => {
                character.to_string()
            }
            Cpp => character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            Python => format!("\\U{:08x}", u32::from(character)),
            Rust => character.escape_unicode().to_string(),
        };
        format!("\"{}\"", word.chars().map(escaped).collect::<String>())
    }
}
