//! The embedded typeface: measuring, fitting and rasterising text with no system font.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontRef, ScaleFont};

/// A weight and size of DejaVu Sans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    pub size: f64,
    pub bold: bool,
}

/// One character's coverage, placed relative to the pen on the baseline.
#[derive(Default)]
pub struct Glyph {
    pub left: i32,
    pub top: i32,
    pub width: usize,
    pub coverage: Vec<u8>,
}

impl Face {
    /// The height of a capital letter, which is what the eye centres on.
    pub fn cap_height(self) -> f64 {
        self.size * 0.63
    }

    pub fn advance(self, character: char) -> f64 {
        let font = self.font().as_scaled(self.size as f32);
        font.h_advance(font.glyph_id(character)).into()
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    /// The text, cut with an ellipsis if it is wider than `room`.
    pub fn fitted(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let mut left = room - self.advance('…');
        let fits = |character: &char| {
            left -= self.advance(*character);
            left >= 0.0
        };
        format!("{}…", text.chars().take_while(fits).collect::<String>().trim_end())
    }

    pub fn glyph(self, character: char) -> Arc<Glyph> {
        type Key = (char, u64, bool);
        static CACHE: LazyLock<Mutex<HashMap<Key, Arc<Glyph>>>> = LazyLock::new(Mutex::default);

        // Keeping ASCII alone bounds the cache, whatever people name their rows.
        if !character.is_ascii() {
            return Arc::new(self.rasterised(character));
        }
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = cache.entry((character, self.size.to_bits(), self.bold));
        entry.or_insert_with(|| Arc::new(self.rasterised(character))).clone()
    }

    fn rasterised(self, character: char) -> Glyph {
        let font = self.font();
        let scaled = font.glyph_id(character).with_scale(self.size as f32);
        let Some(outline) = font.outline_glyph(scaled) else { return Glyph::default() };
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut coverage = vec![0; width * bounds.height() as usize];
        outline.draw(|x, y, ink| coverage[y as usize * width + x as usize] = (ink * 255.0) as u8);
        Glyph { left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage }
    }

    fn font(self) -> &'static FontRef<'static> {
        &FONTS[usize::from(self.bold)]
    }
}

static FONTS: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
});

/// A person's text on one line, less its emoji; `None` if its words cannot be drawn.
pub fn drawable(text: &str) -> Option<String> {
    let can_draw = |character: char| {
        // The font has Hebrew and Arabic letters, but nothing here can order or join them.
        let is_right_to_left = matches!(character, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fefc}');
        !is_right_to_left && FONTS.iter().all(|font| font.glyph_id(character).0 != 0)
    };
    let mut kept = String::new();
    for character in text.chars() {
        match character {
            _ if character.is_whitespace() => kept.push(' '),
            _ if can_draw(character) => kept.push(character),
            _ if character.is_alphanumeric() => return None,
            _ => {}
        }
    }
    let words: Vec<_> = kept.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_drawn_whole_or_not_at_all() {
        assert_eq!(drawable("🗡️ Épée\nдракона").as_deref(), Some("Épée дракона"));
        for text in ["回復薬", "potion 回復薬", "🧪", "שיקוי", " "] {
            assert_eq!(drawable(text), None, "{text}");
        }
    }

    #[test]
    fn fitted_text_stays_in_its_room() {
        let face = Face { size: 22.0, bold: false };
        let fitted = face.fitted("Wand of the War Mage, +3", 150.0);
        assert!(fitted.ends_with('…') && face.width(&fitted) <= 150.0, "{fitted}");
        assert_eq!(face.fitted("Rope", 150.0), "Rope");
    }
}
