//! The words, numbers and symbols that rules are made of.

use logos::Logos;

use crate::diagnostic::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\x0C\u{A0}\u{3000}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub(super) enum Kind {
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    Word,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Number,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r"'([^'\\\n]|\\[^\n])*'")]
    Quoted,
    #[regex(
        r"\*\*|//|<<|>>|\.\.=?|&&|\|\||=[<>]|<>|//=|\*\*=|<<=|>>=|[-+*/%&|^<>=!]=?|[()\[\]{},:]"
    )]
    Symbol,
    /// The end of a statement.
    #[token("\n")]
    #[token(";")]
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// It is the first on its line.
    pub opens_line: bool,
}
