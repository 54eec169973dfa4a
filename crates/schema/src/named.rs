//! Enums whose variants have stable names in files and on the command line.

/// Text that is not a valid spelling of what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` is not a valid {what}; expected {expected}")]
pub struct ParseError {
    what: &'static str,
    found: String,
    expected: String,
}

impl ParseError {
    /// Says that `found` is no `what`, and what would have been.
    #[doc(hidden)]
    pub fn new(what: &'static str, found: &str, expected: impl Into<String>) -> Self {
        Self { what, found: found.escape_debug().to_string(), expected: expected.into() }
    }
}

/// Declares an enum with `ALL`, `name`, `Display` and `FromStr`, from one list of variants.
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $type:ident as $what:literal {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(| $alias:literal)*,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $visibility enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $type {
            /// Every variant, in the order of declaration.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The stable name used in files and on the command line.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::ParseError;

            fn from_str(text: &str) -> ::std::result::Result<Self, Self::Err> {
                match text {
                    $($name $(| $alias)* => Ok(Self::$variant),)+
                    _ => {
                        let expected = format!("one of {}", [$($name),+].join(", "));
                        Err($crate::ParseError::new($what, text, expected))
                    }
                }
            }
        }
    };
}
