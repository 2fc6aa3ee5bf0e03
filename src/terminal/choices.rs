//! Options that take one of a few words.

/// Declares the words that clap takes for a setting, since the core knows nothing of clap.
macro_rules! choices {
    ($choice:ident for $setting:ident: $($variant:ident),+) => {
        #[derive(Clone, Copy, clap::ValueEnum)]
        pub enum $choice { $($variant),+ }

        impl From<$choice> for $setting {
            fn from(choice: $choice) -> Self {
                match choice { $($choice::$variant => Self::$variant),+ }
            }
        }
    };
}

pub(super) use choices;
