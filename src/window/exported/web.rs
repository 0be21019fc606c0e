//! The frame loop of an exported page.

use macroquad::window::{Conf, next_frame};

use super::bundle::Bundle;
use super::frontend::Frontend;
use super::run::{Launch, Run};
use crate::files::{Diagnostic, Source};
use crate::platform::{browser, new_host};

const FASTEST: f64 = 100.0;

pub fn play_in_page() {
    macroquad::Window::from_config(Conf { high_dpi: true, ..Conf::default() }, async {
        // Only now, because opening the window sets a hook of its own.
        std::panic::set_hook(Box::new(|bug| browser::end(&bug.to_string())));
        let reasons = match play().await {
            Ok(()) => vec!["It has run the ticks that its address asks for.".to_owned()],
            Err(findings) => findings.iter().filter(|finding| finding.is_error()).map(Diagnostic::to_string).collect(),
        };
        browser::end(&reasons.join("\n\n"));
    });
}

async fn play() -> Result<(), Vec<Diagnostic>> {
    let launch = Launch {
        replay: browser::option("replay").map(|text| Source { path: "replay".to_owned(), text }),
        ticks: browser::option("ticks").and_then(|ticks| ticks.parse().ok()),
        traced: browser::option("trace").into_iter().collect(),
    };
    let (host, bundle) = (new_host(), Bundle::decode(&browser::game()).map_err(|error| vec![error])?);
    let content = bundle.load(&host)?;
    let mut frontend = Frontend::new(Run::start(host, &content, &bundle.save_name, &launch)?);
    // With both a replay and an end, only the result is wanted.
    if launch.replay.is_some() && launch.ticks.is_some() {
        frontend.speed = FASTEST;
    }
    let mut last_frame = browser::frame_time();
    loop {
        let elapsed = browser::frame_time().saturating_sub(last_frame);
        last_frame += elapsed;
        read_events(&mut frontend.run);
        let result = frontend.frame(elapsed, browser::has_focus());
        let run = &mut frontend.run;
        if result.is_err() || run.is_over() {
            run.finish();
        }
        browser::tell(run.notice().unwrap_or_default());
        run.messages.drain(..).chain(run.results.drain(..)).for_each(|line| browser::log(&line));
        if result.is_err() || run.is_over() {
            return result.map_err(|error| vec![error]);
        }
        next_frame().await;
    }
}

/// `input.js` lists them.
fn read_events(run: &mut Run) {
    for event in browser::events().lines() {
        match event.split(' ').collect::<Vec<_>>()[..] {
            ["down", button] => run.set_button(button, true),
            ["up", button] => run.set_button(button, false),
            ["types", key, symbol] if let Ok(symbol) = symbol.parse() => {
                run.host.control_names.borrow_mut().note_symbol(key, symbol);
            }
            ["saves"] => run.take_in_saves(),
            _ => {}
        }
    }
}
