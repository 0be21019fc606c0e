//! Warnings of art, sound and levels that are in a game's folder, and that it cannot use as they are.

use crate::assets::font::{FONTS, own_size};
use crate::files::{Diagnostic, FOREIGN_FORMATS, Files, extension, has_extension, is_same_name, stem};
use crate::script::{Program, Type, check_name};

pub fn passed_over(files: &Files, program: &Program) -> impl Iterator<Item = Diagnostic> {
    let mut warnings = unusable_looks(files, program);
    let mut warn = |path: &str, help: String| {
        let mut used = program.levels.paths().chain(program.fonts.paths.iter().map(String::as_str));
        if !used.any(|used| is_same_name(used, path)) {
            warnings.push(Diagnostic::warning(format!("{path} is not used")).in_file(path).help(help));
        }
    };
    for (folder, extensions, advice) in FOREIGN_FORMATS {
        for path in files.under(folder).filter(|path| has_extension(path, extensions)) {
            // A source may be kept beside what was exported from it. But a BMFont's picture is only its other half.
            let start = &path[..path.len() - extension(path).len()];
            let is_export =
                |other| !has_extension(other, extensions) && (extension(path) != "fnt" || extension(other) != "png");
            if !files.under(start).any(is_export) {
                warn(path, advice.to_owned());
            }
        }
    }
    for path in files.under(FONTS).filter(|path| has_extension(path, "ttf otf png")) {
        warn(path, how_to_name_font(files, path));
    }
    warnings.into_iter().chain(program.levels.passed_over())
}

fn how_to_name_font(files: &Files, path: &str) -> String {
    const USUAL_SIZE: u32 = 16;
    let (name, file) = (stem(path), &path[FONTS.len()..]);
    let line = |measures: &str| format!(r#"const fonts = #{{ "{name}": #{{ file: "{file}", {measures} }} }};"#);
    if extension(path) == "png" {
        let line = line("w: …, h: …");
        return format!("if its letters are in equal cells, name it in scripts/game.rhai with a cell's size: {line}");
    }
    let size = files.bytes(path).ok().and_then(|bytes| own_size(&bytes)).unwrap_or(USUAL_SIZE);
    format!("name it in scripts/game.rhai, as in: {}", line(&format!("size: {size}")))
}

/// Of the sprites and colours that text levels are to be painted with.
fn unusable_looks(files: &Files, program: &Program) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for level in
        program.levels.names().filter_map(|name| program.levels.get(name).ok()).filter(|it| it.first_row.is_some())
    {
        for (name, line) in level.background.iter().chain(&level.terrain_sprite) {
            if let Err(error) =
                check_name(if name.starts_with('#') { Type::Color } else { Type::Sprite }, name, program)
                && let Ok(source) = files.source(&level.path)
            {
                warnings.push(error.into_warning().at(&source, *line, 1));
            }
        }
        let name = level.terrain_sprite();
        if let Some(picture) =
            program.sprites.get(name).map(|sprite| sprite.picture()).filter(|it| !it.paints_terrain())
        {
            let (path, width, height) = (format!("assets/sprites/{name}.png"), picture.width, picture.height);
            let warning = Diagnostic::warning(format!("{path} paints no terrain: it is {width} × {height} px"));
            let help = "draw three squares side by side, such as 48 × 16 px: the fill, the surface and a one-way. \
                Two more can be a wall's left side and its underside";
            warnings.push(warning.in_file(&path).help(help));
        }
    }
    warnings
}
