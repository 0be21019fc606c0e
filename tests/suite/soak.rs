//! A long afternoon's editing, in a few seconds.

use pixelstep::internals::world::Random;

use crate::saving::{Live, PLAYER};
use crate::support::{LEVEL, Scene, TUNING};

const SAVES: i64 = 1000;
const WARM_UP: i64 = 400;

fn player(version: i64) -> String {
    format!(
        "fn create() {{ this.age = 0; this.w = {}; enter(\"s{version}\"); }}
        fn state_s{version}() {{ this.xvel = axis() * 2; }}
        fn step() {{
            this.age += 1;
            this.version = {version};
            this.tuned = tuned;
            this.yvel = if pressed(\"jump\") && on_ground() {{ -3 }} else {{ this.yvel + 0.2 }};
            move_and_collide();
            if pressed(\"action\") {{ spawn(\"spark\", this.x, this.y); }}
        }}",
        8 + version % 5
    )
}

fn level(version: i64) -> String {
    format!("s = spark version={version}\n---\n#s         #\n#  P ==  /##\n############")
}

/// In kB. Only Linux tells.
fn resident_memory() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.split("VmRSS:").nth(1)?.split_whitespace().next()?.parse().ok()
}

/// Saves a mistake, and gives what the game must say about it.
fn save_broken(live: &Live, number: i64) -> String {
    let mark = format!("mistake_{number}");
    match number / 3 % 5 {
        0 => live.save(PLAYER, &format!("fn step() {{ {mark} ")),
        1 => live.save(PLAYER, &format!("fn step() {{ {mark}(); }}")),
        2 => live.save(PLAYER, &player(number).replace("move_and_collide()", &format!("throw \"{mark}\""))),
        3 => live.save(TUNING, &format!("const tuned = {mark};")),
        _ => live.save(LEVEL, &format!("s = {mark}\n---\nPs")),
    }
    mark
}

fn soak() {
    let spark = "fn create() { this.version = prop(\"version\", -1); }\nfn step() { if this.version < 0 && random() < 0.1 { destroy(); } }";
    let scene = Scene::bare(&level(0)).kind("player", &player(0)).kind("spark", spark).file(TUNING, "const tuned = 0;");
    let (mut live, mut random) = (Live::open(&scene), Random::new(1));
    let mut pick = |count: usize| (random.decimal() * count as f64) as usize;
    let mut warm = None;
    for number in 1..=SAVES {
        if number % 3 == 0 {
            let mark = save_broken(&live, number);
            live.play_until(|live| live.errors().contains(&mark));
        } else {
            let save = [Live::save, Live::save_by_rename, Live::save_like_vim][pick(3)];
            save(&live, PLAYER, &player(number));
            save(&live, TUNING, &format!("const tuned = {number};"));
            save(&live, LEVEL, &level(number));
            live.play_until(|live| {
                [live.field("player", "tuned"), live.field("spark", "version")] == [Some(number); 2]
            });
            live.await_version(number);
        }
        // Enough for the minute of history, which holds old versions, to be full after the warm-up.
        for _ in 0..20 {
            live.session.set_button(["left", "right", "x", "z"][pick(4)], pick(2) == 0);
            live.session.tick();
        }
        if number == WARM_UP {
            warm = resident_memory();
        }
    }
    assert_eq!(live.field("player", "version"), Some(SAVES));
    if let Some((warm, end)) = warm.zip(resident_memory()) {
        println!("{warm} kB after {WARM_UP} saves, {end} kB after {SAVES}");
        assert!(end - warm < 8 << 10, "memory grew from {warm} kB to {end} kB");
    }
}

#[test]
#[ignore = "long"]
fn a_thousand_saves_leave_the_last_good_one_running_and_memory_level() {
    // Other tests' memory would count too, so it runs itself again in a process of its own.
    const ALONE: &str = "PIXELSTEP_SOAK_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return soak();
    }
    let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
    let output = alone.args(["soak::", "--ignored", "--nocapture"]).env(ALONE, "1").output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    println!("{printed}");
    assert!(output.status.success() && printed.contains("1 passed"));
}
