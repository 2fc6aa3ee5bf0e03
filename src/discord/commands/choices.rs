//! Options that take one of a few words.

/// Declares the words that Discord offers for a setting, since the core knows nothing of poise.
macro_rules! choices {
    ($choice:ident for $setting:ident: $($variant:ident $word:tt),+) => {
        #[derive(poise::ChoiceParameter)]
        pub(super) enum $choice { $(#[name = $word] $variant),+ }

        impl From<$choice> for $setting {
            fn from(choice: $choice) -> Self {
                match choice { $($choice::$variant => Self::$variant),+ }
            }
        }
    };
}

pub(super) use choices;
