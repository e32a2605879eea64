//! What the benchmark's messages say.

use serde::Serialize;

/// None holds a character that JSON escapes, or a `~`.
#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    English,
    /// Latin with accents, Cyrillic, Greek, Japanese, Chinese and emoji
    Mixed,
    /// One letter, repeated
    Filler,
}

impl Language {
    /// Exactly `bytes` long.
    pub fn text(self, bytes: usize) -> String {
        let passage = match self {
            Self::English => {
                "The deploy of the billing service stopped after its second step, because one migration waited for \
                 a lock. I rolled it back, checked the error rate and asked for a review. Shall we try again tonight, \
                 or hold the release until Monday morning? "
            }
            Self::Mixed => {
                "Prüfung für Zürich läuft, déjà vérifié. Сборка прошла, ждём проверки. 明日の朝に再試行します。\
                 数据库迁移已经完成。Η δοκιμή πέτυχε 🚀 "
            }
            Self::Filler => "x",
        };
        let mut text = passage.repeat(bytes.div_ceil(passage.len()));
        text.truncate(text.floor_char_boundary(bytes));
        text.extend(std::iter::repeat_n(' ', bytes - text.len()));
        text
    }
}
