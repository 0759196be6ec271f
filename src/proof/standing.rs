//! How far a statement is known to hold.

/// How far a statement about all inputs is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// For every input, by an argument or by trying them all.
    Proved,
    /// Only on a stated range.
    Checked,
    /// It fails for some input.
    Refuted,
    /// Nothing was found.
    None,
}

impl Standing {
    /// `"proved"`, `"checked"`, `"refuted"` or `"none"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Checked => "checked",
            Self::Refuted => "refuted",
            Self::None => "none",
        }
    }
}
