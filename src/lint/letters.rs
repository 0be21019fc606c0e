//! Checks that the text in a script can be drawn. A letter that its font lacks shows as a box.

use std::rc::Rc;

use super::checker::Checker;
use crate::assets::font::{Font, missing_letter};
use crate::script::{CallSite, Operand, SETTINGS_FILE, api};

/// Warns of the first such letter. Text that is not given straight to `draw_text` may be for any of the game's fonts.
pub fn check_letters(checker: &mut Checker) {
    let (program, script) = (checker.program, checker.script);
    let calls = || script.outlines().flat_map(|outline| &outline.calls);
    let mut drawn = calls().filter(|call| call.name == "draw_text");
    let lacking_in_call = drawn.find_map(|call| {
        let (font, text) = (font_of(checker, call)?, checker.text_of(call.arguments.first()?)?);
        Some((text.chars().find(|&letter| font.lacks(letter))?, call.position))
    });

    let fonts: Vec<_> =
        program.fonts.names().filter_map(|name| program.fonts.get(name)).chain([Font::built_in()]).collect();
    // The API's other functions take names, such as a sound's, and so do the settings.
    let is_a_name = |text: &str| {
        let mut of_the_api =
            calls().filter(|call| call.name != "draw_text" && api::functions_named(&call.name).count() > 0);
        of_the_api.any(|call| matches!(call.arguments.first(), Some(Operand::Text(first, _)) if first == text))
            || program.sprites.get(text).is_some()
            || script.path.eq_ignore_ascii_case(SETTINGS_FILE)
    };
    let lacking_anywhere = script.outlines().flat_map(|outline| &outline.texts).find_map(|(text, position)| {
        let letter = text.chars().find(|&letter| fonts.iter().all(|font| font.lacks(letter)))?;
        (!is_a_name(text)).then_some((letter, *position))
    });
    let lacking_anywhere = lacking_anywhere.filter(|_| program.calls().any(|call| call.name == "draw_text"));
    if let Some((letter, position)) = lacking_in_call.or(lacking_anywhere) {
        checker.report(position, missing_letter(letter));
    }
}

/// `None` if only running the call can tell.
fn font_of(checker: &Checker, call: &CallSite) -> Option<Rc<Font>> {
    match call.arguments.get(4) {
        Some(Operand::Map(options)) if let Some((.., name)) = options.iter().find(|(key, ..)| key == "font") => {
            checker.program.fonts.get(&checker.text_of(name)?)
        }
        None | Some(Operand::Map(_) | Operand::Whole(_)) => Some(Font::built_in()),
        _ => None,
    }
}
