//! The `main` of a contest program: it reads the input, calls the formula and prints the answers.

use super::language::Helpers;
use super::language::Language::{self, Cpp, Python, Rust};
use super::names::Names;
use crate::refusal::Refusal;
use caniwin_core::runtime::Result;
use caniwin_core::values::Outcome;
use caniwin_lang::arithmetic::Arith;
use caniwin_lang::layout::{Cases, Collection, Entry, Size};
use caniwin_lang::{Layout, Piece, Program, Structure, Verdicts};
use caniwin_solve::space::outer_range;

/// What is printed for a case.
#[derive(Clone, Copy)]
pub(crate) enum Printing<'a> {
    /// By `wins`, or for a sum by the xor of `grundy` over its parts.
    Words {
        verdicts: &'a Verdicts,
        has_draws: bool,
    },
    Grundy,
    /// Itself, or by words for its sign. `sign` is 1 if the player to move wants it high.
    Score {
        verdicts: Option<&'a Verdicts>,
        sign: i64,
    },
}

const RUST_NUMBER: &str = "words.next().unwrap().parse().unwrap()";

struct Main<'a> {
    language: Language,
    names: Names,
    /// For the names of the layout.
    numbers: Vec<String>,
    /// For each declaration that is read.
    variables: Vec<Option<String>>,
    program: &'a Program,
    helpers: &'a mut Helpers,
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
    helpers: &mut Helpers,
) -> Result<String> {
    for (slot, declaration) in program.declarations.iter().enumerate() {
        let name = || declaration.name.to_string();
        match (layout.reads(slot), arguments.contains(&slot)) {
            (true, false) => return Err(Refusal::ReadButFixed(name()).into()),
            (false, true) => return Err(caniwin_solve::refusal::Refusal::Unread(name()).into()),
            _ => {}
        }
    }
    let mut names = Names::new(language);
    let numbers = layout.names.iter().map(|name| names.for_user(name)).collect();
    let variables = vec![None; program.declarations.len()];
    let mut main = Main {
        language,
        names,
        numbers,
        variables,
        program,
        helpers,
        depth: 0,
        code: String::new(),
    };
    main.begin();
    main.read(&layout.header);
    main.open_cases(layout.cases);
    let (first, rest) = layout.case.split_at(1);
    main.read(first);
    if layout.cases == Cases::UntilZero {
        let name = &main.numbers[0];
        main.line(&match language {
            Cpp => format!("if ({name} == 0) break;"),
            Python => format!("if {name} == 0:\n            break"),
            Rust => format!("if {name} == 0 {{ break; }}"),
        });
    }
    main.read(rest);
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

    fn open_cases(&mut self, cases: Cases) {
        let count = self.numbers.first().cloned().unwrap_or_default();
        self.open(&match (cases, self.language) {
            (Cases::One, _) => return,
            (Cases::Counted, Cpp) => format!("for (long long test = 0; test < {count}; test++)"),
            (Cases::Counted, Python) => format!("for _ in range({count})"),
            (Cases::Counted, Rust) => format!("for _ in 0..{count}"),
            (_, Cpp) => "while (!std::cin.eof() && !(std::cin >> std::ws).eof())".into(),
            (_, Python) => "while words.__length_hint__() > 0".into(),
            (_, Rust) => "while words.peek().is_some()".into(),
        });
    }

    fn read(&mut self, entries: &[Entry]) {
        for entry in entries {
            let name = match entry {
                Entry::LineBreak => continue,
                Entry::Ignored => {
                    let name = self.names.for_variable("ignored");
                    self.read_number(name)
                }
                Entry::Number { name, .. } => self.read_number(self.numbers[*name].clone()),
                Entry::Collection(read) => self.read_collection(read),
            };
            entry.slot().into_iter().for_each(|slot| self.variables[slot] = Some(name.clone()));
        }
    }

    fn read_number(&mut self, name: String) -> String {
        self.lines(match self.language {
            Cpp => vec![format!("long long {name};"), format!("std::cin >> {name};")],
            Python => vec![format!("{name} = int(next(words))")],
            Rust => vec![format!("let {name}: i64 = {RUST_NUMBER};")],
        });
        name
    }

    fn lines(&mut self, lines: Vec<String>) {
        lines.iter().for_each(|line| self.line(line));
    }

    fn read_collection(&mut self, read: &Collection) -> String {
        let name = self.names.for_user(&self.program.declarations[read.slot].name);
        let sizes: Vec<String> = read.sizes.iter().map(|size| self.size(size)).collect();
        match (read.structure, &sizes[..]) {
            (Structure::Text, _) => self.read_text(&name, sizes.first()),
            (Structure::Board | Structure::Grid, [height, width @ ..]) => {
                self.read_rows(&name, read.structure, height, width.first())
            }
            (graph, [count]) if graph.has_edges() => self.read_graph(&name, read, count),
            _ => self.read_list(&name, &sizes[0]),
        }
        name
    }

    fn read_list(&mut self, name: &str, size: &str) {
        self.lines(match self.language {
            Cpp => vec![
                format!("std::vector<long long> {name}({size});"),
                format!("for (long long& item : {name}) std::cin >> item;"),
            ],
            Python => vec![format!("{name} = [int(next(words)) for _ in range({size})]")],
            Rust => vec![format!(
                "let {name}: &[i64] = &(0..{size}).map(|_| {RUST_NUMBER}).collect::<Vec<_>>();"
            )],
        });
    }

    fn read_text(&mut self, name: &str, size: Option<&String>) {
        self.lines(match (size, self.language) {
            (Some(size), _) => self.sized_text_lines(name, size),
            (None, Cpp) => vec![format!("std::string {name};"), format!("std::cin >> {name};")],
            (None, Python) => vec![format!("{name} = next(words)")],
            (None, Rust) => vec![format!("let {name} = words.next().unwrap();")],
        });
    }

    fn read_rows(
        &mut self,
        name: &str,
        structure: Structure,
        height: &str,
        width: Option<&String>,
    ) {
        let row = self.names.for_variable("row");
        let ty =
            if structure == Structure::Board { "std::string" } else { "std::vector<long long>" };
        let (start, heading, keep) = match self.language {
            Cpp => (
                format!("std::vector<{ty}> {name};"),
                format!("for (long long rows = 0; rows < {height}; rows++)"),
                format!("{name}.push_back({row});"),
            ),
            Python => (
                format!("{name} = []"),
                format!("for _ in range({height})"),
                format!("{name}.append({row})"),
            ),
            Rust => (
                format!("let {name} = &mut Vec::new();"),
                format!("for _ in 0..{height}"),
                format!("{name}.push({row}[..].to_owned());"),
            ),
        };
        self.line(&start);
        self.open(&heading);
        match width {
            Some(width) if structure == Structure::Grid => self.read_list(&row, width),
            width => self.read_text(&row, width),
        }
        self.line(&keep);
        self.close();
    }

    /// Its vertices are numbered as in `judge`.
    fn read_graph(&mut self, name: &str, read: &Collection, count: &str) {
        let given = self.names.for_variable("given");
        let (helper, vertices) = match read.vertices {
            _ if read.is_of_parents => ("of_parents", String::new()),
            Some(vertices) => ("with_vertices", format!("{}, ", self.numbers[vertices])),
            None if read.structure == Structure::Tree => (
                "with_vertices",
                format!("{}, ", self.language.choice(&format!("{count} == 0"), "1", "0")),
            ),
            None => ("with_vertices", "0, ".into()),
        };
        match (read.is_of_parents, self.language) {
            (true, _) => self.read_list(&given, count),
            (false, Cpp) => self.lines(vec![
                format!("Edges {given}({count});"),
                format!("for (auto& edge : {given}) std::cin >> edge.first >> edge.second;"),
            ]),
            (false, Python) => self.line(&format!("{given} = [(int(next(words)), int(next(words))) for _ in range({count})]")),
            (false, Rust) => self.line(&format!("let {given}: Vec<(i64, i64)> = (0..{count}).map(|_| ({RUST_NUMBER}, {RUST_NUMBER})).collect();")),
        }
        let declared = outer_range(&self.program.declarations[read.slot]).low;
        let least = if declared == i64::MIN { 1 } else { declared.max(0) };
        self.helpers.add(helper);
        self.line(&match self.language {
            Cpp => format!("const Edges {name} = {helper}({given}, {vertices}{least});"),
            Python => format!("{name} = {helper}({given}, {vertices}{least})"),
            Rust => format!("let {name} = &{helper}({given}.to_vec(), {vertices}{least});"),
        });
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
                let wins =
                    nimber.map_or_else(|| self.call("wins", arguments), |it| format!("{it} != 0"));
                let draws = has_draws.then(|| self.call("draws", arguments));
                self.verdict(verdicts, &wins, draws, None)
            }
            Printing::Score { verdicts: None, .. } => self.call("score", arguments),
            Printing::Score { verdicts: Some(verdicts), sign } => {
                let (total, call) =
                    (self.names.for_variable("total"), self.call("score", arguments));
                self.line(&match self.language {
                    Cpp => format!("const long long {total} = {call};"),
                    Python => format!("{total} = {call}"),
                    Rust => format!("let {total} = {call};"),
                });
                let wins = format!("{total} {} 0", if sign > 0 { ">" } else { "<" });
                self.verdict(verdicts, &wins, Some(format!("{total} == 0")), Some(&total))
            }
        };
        self.line(&match self.language {
            Cpp => format!("std::cout << ({answer}) << '\\n';"),
            Python => format!("print({answer})"),
            Rust => format!("print(&({answer}));"),
        });
    }

    /// The word for a win, a draw or a loss, by those conditions.
    fn verdict(
        &self,
        verdicts: &Verdicts,
        wins: &str,
        draws: Option<String>,
        score: Option<&str>,
    ) -> String {
        let word = |outcome| self.word(verdicts.pieces(outcome), score);
        let mut otherwise = word(Outcome::Loss);
        if let Some(draws) = draws.filter(|_| verdicts.draw.is_some()) {
            otherwise = self.language.choice(&draws, &word(Outcome::Draw), &otherwise);
        }
        self.language.choice(wins, &word(Outcome::Win), &otherwise)
    }

    /// With a `score`, every word is a string that has been built, so that all have one type.
    fn word(&self, pieces: Vec<Piece>, score: Option<&str>) -> String {
        let code = |piece| match (piece, score, self.language) {
            (Piece::Text(text), ..) => self.literal(&text),
            (Piece::Score, Some(score), Cpp) => format!("std::to_string({score})"),
            (Piece::Score, Some(score), Python) => format!("str({score})"),
            (Piece::Score, Some(score), Rust) => format!("&{score}.to_string()"),
            (piece, ..) => unreachable!("no program is written for a word with {piece:?}"),
        };
        let empty = score.and_then(|_| match self.language {
            Cpp => Some("std::string()".into()),
            Python => None,
            Rust => Some("String::new()".into()),
        });
        Vec::from_iter(empty.into_iter().chain(pieces.into_iter().map(code))).join(" + ")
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
