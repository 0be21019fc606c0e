//! `jump`: measures the player's jump.

use clap::Args;
use serde_json::json;

use super::console::{Failure, out};
use super::game_arguments::GameArguments;
use crate::files::Files;
use crate::tools::{Jump, JumpFigures};

#[derive(Args)]
pub struct JumpArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

pub fn jump(arguments: &JumpArguments, built_in: &Files) -> Result<(), Failure> {
    let (host, content) = arguments.game.load(built_in)?;
    let JumpFigures { held, tapped } = JumpFigures::measure(&host, &content)?;
    if arguments.json {
        let figures = |jump: Jump| json!({ "height": jump.height, "ticks": jump.ticks, "distance": jump.distance });
        return out(json!({ "held": figures(held), "tapped": figures(tapped) }));
    }
    out(format!("held:   {held}\ntapped: {tapped}"))
}
