//! Text as editors save it: any common encoding, any line ends.

use std::ops::Range;

#[derive(Clone, Copy)]
enum Encoding {
    /// Any byte that is not valid UTF-8 is taken as Windows-1252, which extends Latin-1.
    Utf8,
    Utf16 {
        big_endian: bool,
    },
}

/// The encoding, and the length of its byte-order mark.
fn detect(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        [0xff, 0xfe, ..] => (Encoding::Utf16 { big_endian: false }, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16 { big_endian: true }, 2),
        [1..=0xff, 0, ..] => (Encoding::Utf16 { big_endian: false }, 0),
        [0, 1..=0xff, ..] => (Encoding::Utf16 { big_endian: true }, 0),
        _ => (Encoding::Utf8, 0),
    }
}

/// It differs from Latin-1 only from 0x80 to 0x9f. The five bytes that it leaves unused stay as they are.
fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(char::from(byte))
}

/// Gives each character of the text, and where it starts in `bytes`.
fn each_character(bytes: &[u8], mut visit: impl FnMut(char, usize)) {
    let (encoding, mut at) = detect(bytes);
    let body = &bytes[at..];
    let mut after_return = false;
    let mut emit = |character: char, length: usize| {
        if !(after_return && character == '\n') {
            visit(if character == '\r' { '\n' } else { character }, at);
        }
        after_return = character == '\r';
        at += length;
    };
    match encoding {
        Encoding::Utf8 => body.utf8_chunks().for_each(|chunk| {
            chunk.valid().chars().for_each(|character| emit(character, character.len_utf8()));
            chunk.invalid().iter().for_each(|&byte| emit(windows_1252(byte), 1));
        }),
        Encoding::Utf16 { big_endian } => {
            let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            for decoded in char::decode_utf16(body.as_chunks().0.iter().map(|&pair| unit(pair))) {
                let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
                emit(character, 2 * character.len_utf16());
            }
        }
    }
}

/// The text, with every line end as `\n` and no byte-order mark.
pub fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(plain) if !['\r', '\0', '\u{feff}'].into_iter().any(|unusual| plain.contains(unusual)) => plain.to_owned(),
        _ => {
            let mut text = String::with_capacity(bytes.len());
            each_character(bytes, |character, _| text.push(character));
            text
        }
    }
}

/// A range of a file's decoded text, and what goes in its place.
pub type Splice = (Range<usize>, String);

/// The file `bytes` with those splices made, and every other byte kept. What is new gets the file's own encoding and
/// line ends. The ranges must not overlap.
pub fn splice_encoded(bytes: &[u8], mut splices: Vec<Splice>) -> Vec<u8> {
    // For each byte of the decoded text, where its character starts.
    let (mut starts, mut first_line_end) = (Vec::with_capacity(bytes.len() + 1), None);
    each_character(bytes, |character, at| {
        first_line_end = first_line_end.or((character == '\n').then_some(starts.len()));
        starts.extend(std::iter::repeat_n(at, character.len_utf8()));
    });
    starts.push(bytes.len());
    let (encoding, is_utf8) = (detect(bytes).0, str::from_utf8(bytes).is_ok());
    let encode = |character: char| match encoding {
        Encoding::Utf8 if !is_utf8 && let Some(byte) = (0..=255).find(|&byte| windows_1252(byte) == character) => {
            vec![byte]
        }
        Encoding::Utf8 => character.to_string().into_bytes(),
        Encoding::Utf16 { big_endian } => character
            .to_string()
            .encode_utf16()
            .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
            .collect(),
    };
    let line_end = first_line_end.map_or_else(|| encode('\n'), |at| bytes[starts[at]..starts[at + 1]].to_vec());
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut spliced, mut copied) = (Vec::new(), 0);
    for (range, text) in splices {
        spliced.extend(&bytes[copied..starts[range.start]]);
        spliced.extend(
            text.chars().flat_map(|character| if character == '\n' { line_end.clone() } else { encode(character) }),
        );
        copied = starts[range.end];
    }
    [&spliced, &bytes[copied..]].concat()
}

/// For a character that looks like another, or like nothing: its name, and what to type instead.
pub fn name_character(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => ("a curly quote", "use a straight quote: \""),
        '–' | '—' | '−' | '‑' => ("a typographic dash", "use a plain minus: -"),
        '\u{a0}' | '\u{202f}' | '\u{2009}' | '\u{3000}' => ("a non-breaking or special space", "use a plain space"),
        '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{ad}' => ("an invisible character", "delete it"),
        '\t' => ("a tab", "use spaces"),
        '×' => ("a multiplication sign", "use *"),
        '\0' => ("a zero byte", "save the file as plain text"),
        _ => return None,
    })
}
