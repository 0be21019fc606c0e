//! What the drawing functions ask the window for.

use pixelstep::internals::script::{Draw, DrawHooks, Drawing, Style};
use pixelstep::internals::world::Color;

use crate::support::{Scene, assert_mentions, pixelstep, render};

fn scene(draw: &str) -> Scene {
    Scene::bare("t = thing\n---\nt").kind("thing", &format!("fn draw() {{ {draw} }}"))
}

fn frames(draw: &str) -> [Drawing; 2] {
    let (mut game, mut hooks) = (scene(draw).start().game, DrawHooks::default());
    let view = game.world().view((320, 180));
    [(); 2].map(|()| hooks.draw(&game.host, &mut game.now.world, &game.content.program, view))
}

fn draws(draw: &str) -> Vec<Draw> {
    let [frame, _] = frames(draw);
    assert_eq!(frame.error, None);
    frame.over_tiles
}

#[test]
fn options_become_the_style_of_a_figure() {
    let options =
        r##"#{ scale_x: 2, scale_y: 0.5, angle: 90, color: "#ff0000", alpha: 0.25, flash: "#ffffff", dx: 3, dy: -4 }"##;
    let styles: Vec<_> =
        draws(&format!("draw_self({options}); draw_sprite(\"a\", 1, 2, 0, {options}); this.draw_self(#{{}});"))
            .iter()
            .map(|draw| if let Draw::Figure(figure) = draw { Some(figure.style) } else { None })
            .collect();
    let (color, flash) = (Color([255, 0, 0, 255]), Some(Color::WHITE));
    let styled = Style { scale: (2.0, 0.5), angle: 90.0, color, alpha: 0.25, flash, offset: (3, -4) };
    assert_eq!(styles, [Some(styled), Some(styled), Some(Style::PLAIN)]);
}

#[test]
fn text_wraps_at_spaces_and_each_line_is_aligned() {
    for (align, lefts) in [("left", [100, 100]), ("center", [58, 70]), ("right", [16, 40])] {
        let call = format!(
            r##"draw_text("one two three", 100, 10, "#ffffff", #{{ scale: 2, width: 90, align: "{align}" }});"##
        );
        let lines: Vec<_> = draws(&call)
            .iter()
            .filter_map(
                |draw| if let Draw::Text { text, at, .. } = draw { Some((text.to_string(), at.0)) } else { None },
            )
            .collect();
        assert_eq!(lines, [("one two".to_owned(), lefts[0]), ("three".to_owned(), lefts[1])]);
    }
}

#[test]
fn text_that_is_being_revealed_is_laid_out_whole() {
    let lines = |reveal: i32| {
        let code = format!(
            r##"draw_text("né two three", 90, 0, "#ffffff", #{{ width: 45, align: "right", reveal: {reveal} }});"##
        );
        let line = |draw| if let Draw::Text { text, at, .. } = draw { Some((text.to_string(), at)) } else { None };
        draws(&code).into_iter().filter_map(line).collect::<Vec<_>>()
    };
    let places = lines(99).into_iter().map(|(_, at)| at);
    for (reveal, texts) in
        [(-1, ["", ""]), (2, ["né", ""]), (7, ["né two", ""]), (9, ["né two", "th"]), (12, ["né two", "three"])]
    {
        assert_eq!(lines(reveal), Vec::from_iter(texts.map(str::to_owned).into_iter().zip(places.clone())));
    }
}

#[test]
fn a_circle_takes_a_colour_from_rgba() {
    let draws = draws("draw_circle(5, 6, 2.5, rgba(255, 128, 0, 0.5));");
    assert!(matches!(draws[..], [Draw::Circle { centre: (5, 6), radius: 2.5, color: Color([255, 128, 0, 128]) }]));
}

#[test]
fn only_a_character_outside_latin_1_gets_a_warning_and_only_once() {
    let [first, _] = frames(r##"draw_text("é ñ ÿ ←", 0, 0, "#ffffff");"##);
    assert_eq!(first.warnings, []);
    let hearts = r##"draw_text("é ♥ ♥ ♠", 0, 0, "#ffffff");"##;
    let [first, second] = frames(hearts);
    assert_eq!((first.warnings.len(), second.warnings.len()), (1, 0));
    assert_mentions(&render(&first.warnings), &["`♥`", "Latin-1"]);
    assert_mentions(&pixelstep(scene(hearts).on_disk().path(), &["check"]).stdout, &["0 errors, 1 warning"]);
}

#[test]
fn an_entity_is_drawn_as_text_the_way_that_it_prints() {
    let drawn = draws(r##"draw_text(this, text_width(this), 0, "#ffffff");"##);
    assert!(matches!(&drawn[..], [Draw::Text { text, at: (48, 0), .. }] if &**text == "thing #1"));
}
