//! Warnings of art, sound and levels that are in a game's folder, and that it cannot use as they are.

use crate::assets::font::FONTS;
use crate::files::{Diagnostic, FOREIGN_FORMATS, Files, extension, has_extension, is_same_name, stem};
use crate::script::Program;

pub fn passed_over(files: &Files, program: &Program) -> impl Iterator<Item = Diagnostic> {
    let mut warnings = Vec::from_iter(unusable_terrain(program));
    let mut warn = |path: &str, help: String| {
        if !program.levels.paths().any(|used| used == path) {
            warnings.push(Diagnostic::warning(format!("{path} is not used")).in_file(path).help(help));
        }
    };
    for (folder, extensions, advice) in FOREIGN_FORMATS {
        for path in files.under(folder).filter(|path| has_extension(path, extensions)) {
            // A source may be kept beside what was exported from it.
            let start = &path[..path.len() - extension(path).len()];
            if files.under(start).all(|namesake| has_extension(namesake, extensions)) {
                warn(path, advice.to_owned());
            }
        }
    }
    for path in files.under(FONTS).filter(|path| has_extension(path, "ttf otf png")) {
        if !program.fonts.paths.iter().any(|used| is_same_name(used, path)) {
            let (name, file) = (stem(path), &path[FONTS.len()..]);
            let measures = if extension(path) == "png" { "w: 8, h: 8" } else { "size: 16" };
            let line = format!(r#"const fonts = #{{ "{name}": #{{ file: "{file}", {measures} }} }};"#);
            warn(path, format!("name it in scripts/game.rhai, as in: {line}"));
        }
    }
    warnings.into_iter().chain(program.levels.passed_over())
}

/// Only a game with a text level is likely to mean its `terrain` for painting.
fn unusable_terrain(program: &Program) -> Option<Diagnostic> {
    let picture = program.sprites.get("terrain")?.picture();
    let path = program.sprites.paths().find(|path| path.starts_with("assets/sprites/terrain."))?;
    let (width, height) = (picture.width, picture.height);
    let warning = Diagnostic::warning(format!("{path} paints no terrain: it is {width} × {height} px"));
    let help = "draw three squares side by side, such as 48 × 16 px: the fill, the surface and a one-way";
    let has_text_levels = || program.levels.paths().any(|path| extension(path) == "txt");
    (width != 3 * height && has_text_levels()).then(|| warning.in_file(path).help(help.to_owned()))
}
