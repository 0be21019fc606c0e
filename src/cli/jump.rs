//! `jump`: measures the player's jump, or finds the constants that give another.

use std::rc::Rc;

use clap::{ArgGroup, Args};
use serde_json::{Map, Value, json};

use super::console::{Failure, out, out_or_drop, say};
use super::game_arguments::GameArguments;
use crate::assets::TILE;
use crate::content::Content;
use crate::files::{Diagnostic, Files};
use crate::script::Host;
use crate::tools::{
    ConstantId, Fit, Jump, JumpFigure, JumpReport, JumpTarget, constants_to_vary, with_literals, write_texts,
};

#[derive(Args)]
#[command(group(ArgGroup::new("wish").args(["height", "apex", "distance"]).multiple(true)))]
pub struct JumpArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    /// Find constants that make the held jump this high
    #[arg(long, value_name = "PX", value_parser = figure)]
    height: Option<i32>,
    /// Find constants that make it reach its full height in this time
    #[arg(long, value_name = "TICKS", value_parser = figure)]
    apex: Option<i32>,
    /// Find constants that make it go this far at full speed
    #[arg(long, value_name = "PX", value_parser = figure)]
    distance: Option<i32>,
    /// The constants to change [default: jump_speed,grav,walk_speed]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', requires = "wish")]
    vary: Vec<String>,
    /// Write the constants that were found into their files
    #[arg(long, requires = "wish")]
    save: bool,
}

fn figure(text: &str) -> Result<i32, &'static str> {
    JumpFigure::Height.parse(text, None).ok_or("expected 1 to 999999 pixels or ticks; a second is 60 ticks")
}

pub fn jump(arguments: &JumpArguments, built_in: &Files) -> Result<(), Failure> {
    let (host, content) = arguments.game.load(built_in)?;
    let figures = JumpReport::measure(&host, &content)?;
    let mut wish = JumpTarget::keeping(figures.held);
    for (figure, asked) in JumpFigure::ALL.into_iter().zip([arguments.height, arguments.apex, arguments.distance]) {
        if let Some(value) = asked {
            wish.ask(figure, value);
        }
    }
    if wish.asked.contains(&true) {
        return fit(arguments, &host, &content, wish);
    }
    if arguments.json { out(as_json(figures)) } else { out(as_text(figures, &content)) }
}

fn fit(arguments: &JumpArguments, host: &Host, content: &Rc<Content>, wish: JumpTarget) -> Result<(), Failure> {
    let varied = constants_to_vary(content, &arguments.vary)?;
    let fit = Fit::find(host, content, &varied, wish)?;
    let figures = JumpReport::measure(host, &fit.content)?;
    let key = |id: &ConstantId| id.key(&content.program);
    if arguments.json {
        let number = |id| serde_json::from_str(&fit.literals[id].replace('_', "")).unwrap_or(Value::Null);
        let mut json = as_json(figures);
        json["constants"] = varied.iter().map(|id| (key(id), number(id))).collect::<Map<_, _>>().into();
        json["measurements"] = fit.measurements.into();
        out_or_drop(json)?;
    } else {
        let constants: String = varied.iter().map(|id| format!("{} = {}\n", key(id), fit.literals[id])).collect();
        out_or_drop(format!("{constants}{}", as_text(figures, content)))?;
    }
    if !fit.is_close_enough {
        let [height, apex, distance] = wish.figures;
        let error = Diagnostic::error(format!(
            "found no jump {height} px high and {distance} px far with its apex at {apex} ticks; this is the nearest"
        ));
        let advice = "figures that you leave out stay as they are; give those too, or other constants with `--vary`";
        return Err(error.help(advice).into());
    }
    if arguments.save {
        write_texts(&content.files, &with_literals(host, &content.files, &fit.literals)?)?;
        say("saved");
        let is_varied = |key: &str| ConstantId::from_key(&content.program, key).is_ok_and(|id| varied.contains(&id));
        for (key, value) in content.overrides.iter().filter(|(key, _)| !is_varied(key)) {
            say(format!("note: this jump also needs {key} = {value}, which `--set` does not save"));
        }
    }
    Ok(())
}

fn as_text(JumpReport { held, tapped }: JumpReport, content: &Content) -> String {
    let first_level = content.first_level().ok().and_then(|name| content.program.levels.get(name).ok());
    let tile = first_level.map_or((TILE, TILE), |level| level.tile_size);
    format!("held:   {}\ntapped: {}", held.describe(tile), tapped.describe(tile))
}

fn as_json(JumpReport { held, tapped }: JumpReport) -> Value {
    let figures = |jump: Jump| json!({ "height": jump.height, "ticks": jump.ticks, "distance": jump.distance, "apex": jump.apex });
    json!({ "held": figures(held), "tapped": figures(tapped) })
}
