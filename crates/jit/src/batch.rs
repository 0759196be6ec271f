//! What compiled moves hand to the packed search.

/// How a position and a move are laid out. An *entry* is a key, any carried words, and a last word
/// for the move's score, or for whether a part is the last of its move, if the rules need one.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub key_words: usize,
    /// Bits of the key's last word that are in use, at most 60.
    pub last_bits: u32,
    pub entry_words: usize,
    pub splits: bool,
    /// Any winning move may be taken before its turn.
    pub any_order: bool,
    /// Where the key is nothing but one list of one length.
    pub list: Option<PackedList>,
}

/// A list in one word, with its last item lowest.
#[derive(Clone, Copy, Debug)]
pub struct PackedList {
    pub len: u32,
    /// Of an item, and the largest that those hold.
    pub bits: u32,
    pub largest: u64,
}

/// Why a batch of moves ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    None,
    More,
    /// The next move fails in the rules.
    Fault,
    /// The next move leads outside what the keys can hold.
    Outgrown,
    /// The next move needs more scratch memory than compiled code has, or a value that it can't hold.
    NoRoom,
}

pub struct Batch {
    /// How many words of entries were written.
    pub words: usize,
    /// Legal moves so far, including those skipped.
    pub moves: u64,
    /// The best value known without search: of moves that end the game, or of having no move.
    /// For Grundy values, 0 if some move leaves nothing. Otherwise `i64::MIN`.
    pub best: i64,
    pub rest: Rest,
}
