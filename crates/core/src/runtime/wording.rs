//! Enums of errors in which each variant stands once, with its values, its sentence and its help.

/// An error whose `Display` is its sentence.
pub trait Worded: std::fmt::Display {
    /// How to mend it, where its values are enough to say.
    fn help(&self) -> Option<String>;
}

/// Declares a [`Worded`] enum. A variant is `Name(value: Type) => "sentence", help "advice";`,
/// of which the values and the help are optional. Both texts are format strings over the values.
#[macro_export]
macro_rules! worded {
    ($(#[$attribute:meta])* $visibility:vis enum $name:ident {$(
        $(#[$note:meta])*
        $variant:ident $(($($value:ident: $type:ty),+))? => $sentence:literal $(, help $help:literal)?;
    )*}) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$note])* $variant $(($($type),+))?,)*
        }

        // A value may be for the sentence alone, or for the help.
        #[allow(unused_variables)]
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant $(($($value),+))? => write!(f, $sentence),)*
                }
            }
        }

        #[allow(unused_variables)]
        impl $crate::runtime::Worded for $name {
            fn help(&self) -> Option<String> {
                match self {
                    $(Self::$variant $(($($value),+))? => [$(format!($help))?].into_iter().next(),)*
                }
            }
        }
    };
}
