//! The real window, drawing from many pictures and from one.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Command, Stdio};

use pixelstep::internals::files::Files;

use crate::measure::{Amount, Target, median, process_status, row, seconds, write_files};

/// Of each five things, three are sprites, one a rectangle and one text. It prints once a frame.
const SCRIPT: &str = r##"
fn create() { this.things = []; for i in 0..2000 { this.things.push([random(0, 320), random(0, 180), `s${i % PICTURES}`]); } }
fn draw_hud() {
    for thing in this.things {
        let x = thing[0]; let y = thing[1];
        draw_sprite(thing[2], x, y); draw_rect(x, y, 4, 4, "#ff0000"); draw_sprite(thing[2], y, x / 2);
        draw_text("a", x, y, "#ffffff"); draw_sprite(thing[2], 320 - x, y);
    }
    print("frame");
}"##;

/// The median frame time, and the memory at the end.
fn measure(pictures: u8) -> [f64; 2] {
    let mut files = Files::default();
    files.insert("assets/levels/a.txt", "P\n#");
    files.insert("scripts/entities/player.rhai", format!("const PICTURES = {pictures};{SCRIPT}"));
    for number in 0..pictures {
        let mut png = Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(16, 16, image::Rgba([number * 5, 99, 0, 255]))
            .write_to(&mut png, image::ImageFormat::Png)
            .unwrap();
        files.insert(&format!("assets/sprites/s{number}.png"), png.into_inner());
    }
    let folder = tempfile::tempdir().unwrap();
    write_files(folder.path(), &files);
    let mut window =
        Command::new(env!("CARGO_BIN_EXE_pixelstep")).arg(folder.path()).stderr(Stdio::piped()).spawn().unwrap();
    let mut frames =
        BufReader::new(window.stderr.take().unwrap()).lines().map(Result::unwrap).filter(|line| line == "frame");
    let times: Vec<f64> = (0..50).map(|_| seconds(|| _ = frames.next().expect("the window should open"))).collect();
    let memory = process_status(&window.id().to_string(), "VmRSS:");
    window.kill().unwrap();
    window.wait().unwrap();
    [median(times[10..].to_vec()), memory]
}

pub fn rows() {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return eprintln!("no rows for the window: there is no display; try `xvfb-run cargo bench`");
    }
    let rounds: Vec<_> = (0..3).map(|_| [measure(50), measure(1)]).collect();
    let of = |side: usize, figure: usize| median(rounds.iter().map(|round| round[side][figure]).collect());
    let (many, one) = ("10,000 things from 50 pictures", "from one");
    row(
        &format!("A frame of {many}"),
        Amount::Seconds(of(0, 0)),
        one,
        Amount::Seconds(of(1, 0)),
        Target::AtMost(Some(1.5)),
    );
    row("The window's memory then", Amount::Bytes(of(0, 1)), one, Amount::Bytes(of(1, 1)), Target::AtMost(Some(1.2)));
}
