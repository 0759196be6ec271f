//! `games`

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Formatter};

use serde::Serialize;
use serde::ser::SerializeMap;

use super::job::Job;
use crate::request::catalogue::{Entry, catalogue};
use crate::request::json::{Array, Keys, Written};
use crate::request::options::options;
use crate::request::refusal::Refusal;
use crate::request::rules::Rules;
use crate::request::{Answer, subject};
use caniwin_core::runtime::Result;
use caniwin_lang::{Builtin, Declaration, Program, Structure};

options! {
    /// The catalogue; with a name, that game's rules.
    #[command(after_help = "\
Examples:
  caniwin games
  caniwin games pick")]
    pub struct GamesRequest {
        /// The game whose rules to print
        pub name: Option<String>,
        /// Or the rules themselves, to be checked and described.
        #[arg(skip)]
        pub rules: Option<String>,
        /// The text of the file that `name` names, if it names one.
        #[arg(skip)]
        pub files: BTreeMap<String, String>,
    }
}

/// Games and their rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GamesAnswer {
    /// Every game of the catalogue.
    Catalogue(Vec<(Entry, Rules)>),
    /// The game that was named.
    One(Rules),
}

impl GamesRequest {
    pub(in crate::request) fn run(&self, job: &mut Job) -> Result<()> {
        let with_rules = |entry: &Entry| Ok((*entry, Rules::compile(entry.name, entry.source)?));
        job.answer = Some(Answer::Games(match (&self.name, &self.rules) {
            (Some(_), Some(_)) => return Err(Refusal::NameAndRules.into()),
            (Some(name), None) => GamesAnswer::One(subject::load(name, &mut job.reader)?),
            (None, Some(source)) => GamesAnswer::One(Rules::parse(source)?),
            (None, None) => {
                GamesAnswer::Catalogue(catalogue().iter().map(with_rules).collect::<Result<_>>()?)
            }
        }));
        Ok(())
    }
}

#[derive(Serialize)]
struct EntryObject<'a> {
    name: &'a str,
    aliases: &'a [&'a str],
    inputs: Vec<&'a str>,
    title: &'a str,
}

impl<'a> EntryObject<'a> {
    fn of((entry, rules): &'a (Entry, Rules)) -> Self {
        let inputs = rules.input_names().collect();
        Self { name: entry.name, aliases: entry.aliases, inputs, title: entry.title() }
    }
}

/// What another program needs to know to give a value to a parameter or a field.
#[derive(Serialize)]
struct DeclarationObject<'a> {
    name: &'a str,
    kind: &'static str,
    positional: bool,
}

impl<'a> DeclarationObject<'a> {
    fn of(program: &Program, declaration: &'a Declaration) -> Self {
        let kind = kind_of(declaration);
        Self { name: &declaration.name, kind, positional: program.is_positional(declaration) }
    }
}

pub(super) fn kind_of(declaration: &Declaration) -> &'static str {
    match Structure::of(declaration) {
        Structure::Int => "int",
        Structure::Bool => "bool",
        Structure::List | Structure::Parts => "list",
        Structure::Set => "set",
        Structure::Text => "text",
        Structure::Board => "board",
        Structure::Grid => "grid",
        Structure::Graph => "graph",
        Structure::Digraph => "digraph",
        Structure::Tree => "tree",
    }
}

impl GamesAnswer {
    pub(in crate::request) fn write_keys<M: SerializeMap>(&self, keys: &mut Keys<M>) -> Written<M> {
        match self {
            Self::Catalogue(games) => {
                keys.put("games", games.iter().map(EntryObject::of).collect::<Vec<_>>())?;
                keys.put("builtins", Builtin::names().collect::<BTreeSet<_>>())
            }
            Self::One(rules) => {
                keys.put("name", rules.name())?;
                keys.put("inputs", rules.input_names().collect::<Vec<_>>())?;
                keys.put("rules", rules.source())?;
                let describe = |declaration| DeclarationObject::of(&rules.program, declaration);
                keys.put("declarations", Array(rules.program.declarations.iter().map(describe)))
            }
        }
    }

    pub(in crate::request) fn print(&self, f: &mut Formatter) -> fmt::Result {
        let games = match self {
            Self::One(rules) => return writeln!(f, "{}", rules.source().trim_end()),
            Self::Catalogue(games) => games,
        };
        for EntryObject { name, aliases, inputs, title } in games.iter().map(EntryObject::of) {
            let usage = format!("{name} {}", inputs.join(" ").to_uppercase());
            match aliases {
                [] => writeln!(f, "{usage:26} {title}")?,
                _ => writeln!(f, "{usage:26} {title}; also {}", aliases.join(", "))?,
            }
        }
        writeln!(f, "{:26} An octal game, such as octal:0.77", "octal:CODE N")?;
        writeln!(f, "{:26} A subtraction game, such as subtract:2,3,5", "subtract:SET N")
    }
}
