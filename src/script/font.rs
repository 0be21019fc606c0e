//! The built-in font's measures. It is fixed-width, so that text can be laid out without its picture.

pub const GLYPH_WIDTH: i32 = 6;
pub const GLYPH_HEIGHT: i32 = 9;
pub const LINE_HEIGHT: i32 = 10;

/// A character's number in the font, which has ASCII, the rest of Latin-1, and four arrows.
pub fn glyph_of(character: char) -> Option<i32> {
    match character {
        ' '..='~' => Some(character as i32 - ' ' as i32),
        '\u{a0}'..='ÿ' => Some(95 + character as i32 - 0xa0),
        '←'..='↓' => Some(191 + character as i32 - '←' as i32),
        _ => None,
    }
}

/// The box that stands for any other character.
pub const UNKNOWN_GLYPH: i32 = 195;

/// Breaks text into lines of at most that many characters, at spaces where it can.
pub fn wrap_text(text: &str, columns: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines().map(str::trim_end) {
        while let Some((limit, next)) = rest.char_indices().nth(columns.max(1)) {
            let end =
                if next == ' ' { limit } else { rest[..limit].rfind(' ').filter(|&space| space > 0).unwrap_or(limit) };
            lines.push(rest[..end].trim_end());
            rest = rest[end..].trim_start();
        }
        lines.push(rest);
    }
    lines
}
