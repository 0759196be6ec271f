//! Declares each option once, for both JSON and the command line.

/// Declares a struct whose fields are the keys of a request and, with the feature `cli`, the
/// options of a command. Its doc comments are the help. Attributes come in the order shown here.
/// `#[both(flatten)]` takes in the options of another such struct.
macro_rules! options {
    (
        $(#[doc = $about:tt])*
        $(#[command $settings:tt])*
        pub struct $name:ident {$(
            $(#[doc = $help:tt])*
            $(#[cfg $condition:tt])?
            $(#[serde $key:tt])?
            $(#[arg $option:tt])?
            $(#[both $flatten:tt])?
            pub $field:ident: $type:ty,
        )*}
    ) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[cfg_attr(feature = "cli", derive(clap::Args) $(, command $settings)*)]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $help])*
            $(#[cfg $condition])?
            $(#[serde $key])?
            $(#[cfg_attr(feature = "cli", arg $option)])?
            $(#[serde $flatten] #[cfg_attr(feature = "cli", command $flatten)])?
            pub $field: $type,
        )*}
    };
}

pub(super) use options;
