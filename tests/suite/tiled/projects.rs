//! Other people's projects, as they saved them.

use std::process::Command;

use serde_json::Value;

use super::*;

/// A map, its solid and one-way layers, and the name of its start.
const PROJECTS: [(&str, &[&str], &[&str], &str); 6] = [
    ("super-pirate/data/levels/1.tmx", &["Terrain"], &["Platforms"], "player"),
    ("phaser/tilemaps/platformer.tmx", &[], &[], "Spawn Point"),
    ("phaser/tilemaps/platformer.json", &[], &[], "Spawn Point"),
    ("nez/Platformer/tiledMap.tmx", &["main"], &[], "spawn"),
    ("arcade/tiled_maps/map_with_ladders.json", &["Platforms"], &[], ""),
    ("nez/AnimatedTiles/desert-palace.tmx", &[], &[], ""),
];

fn folder() -> PathBuf {
    std::env::var_os("PIXELSTEP_MAPS").expect("PIXELSTEP_MAPS should name a folder").into()
}

/// The map's level and warnings, with its project's folder as a game's levels.
fn open(map: &str, vocabulary: &Vocabulary) -> (Rc<Level>, String) {
    let (project, inner) = map.split_once('/').unwrap();
    let found = Folder::new(&folder().join(project)).scan_folders(&["."]);
    let name = inner.rsplit_once('.').unwrap().0;
    let mut files = Files::default();
    for path in found.under("").map(|path| &path[2..]) {
        let is_other_form = path != inner && ["tmx", "json"].iter().any(|form| path == format!("{name}.{form}"));
        if !is_other_form {
            files.insert(&format!("assets/levels/{path}"), found.bytes(&format!("./{path}")).unwrap());
        }
    }
    let levels = Levels::load(&files, &[], vocabulary, &Levels::default());
    assert!(levels.names().all(|name| levels.get(name).is_ok()), "{map}");
    (levels.get(name).unwrap_or_else(|errors| panic!("{}", errors[0])), render(levels.warnings(name)))
}

#[test]
#[ignore = "needs PIXELSTEP_MAPS"]
fn a_body_dropped_at_each_maps_start_stands_on_its_floor() {
    for ((map, solid, oneway, start), floor) in PROJECTS.into_iter().zip([1472, 224, 224, 336, 2048]) {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let settings = Vocabulary {
            solid_layers: owned(solid),
            oneway_layers: owned(oneway),
            kind_aliases: [(start.to_owned(), "player".to_owned())].into(),
            ..vocabulary(&["player"])
        };
        let (level, warnings) = open(map, &settings);
        assert!(!warnings.contains("collides") && !warnings.contains("placeholder"), "{warnings}");
        let (x, y) = if start.is_empty() { (128, 1800) } else { (level.placements[0].x, level.placements[0].y) };
        let mut space = Space::new(level.terrain.clone());
        space.insert(0, Body::new(1, Shape { x, y, w: 10, h: 14 }));
        space.move_y(0, 1000);
        assert_eq!(space.body(0).shape.y, floor, "{map}");
    }
}

#[test]
#[ignore = "needs PIXELSTEP_MAPS"]
fn with_no_settings_each_maps_warnings_list_the_names_that_it_needs() {
    for (map, solid, _, start) in PROJECTS {
        let warnings = open(map, &vocabulary(&["player"])).1;
        if let [layer] = solid {
            assert_mentions(&warnings, &["solid_layers", &format!("\"{layer}\"")]);
        }
        if !matches!(start, "" | "player") {
            assert_mentions(&warnings, &["kind_aliases", &format!("`{start}`")]);
        }
    }
}

#[test]
#[ignore = "needs PIXELSTEP_MAPS, and Tiled with its tmxrasterizer"]
fn each_map_looks_as_tiled_draws_it() {
    for (map, ..) in PROJECTS {
        let level = open(map, &vocabulary(&[])).0;
        let theirs = drawn_by_tiled(&folder().join(map));
        let ours = rasterise(&level);
        assert_eq!(theirs.whole(), ours.whole(), "{map}");
        let differs = |(ours, theirs): &(&[u8], &[u8])| {
            (0..3).any(|at| (u32::from(theirs[at]) * u32::from(theirs[3]) / 255).abs_diff(ours[at].into()) > 4)
        };
        let different = ours.rgba.chunks(4).zip(theirs.rgba.chunks(4)).filter(differs).count();
        assert_eq!(different, 0, "pixels of {map} differ");
    }
}

/// Without the marks that Tiled draws for shapes and points, which a game does not show.
fn drawn_by_tiled(map: &Path) -> Picture {
    let scratch = tempfile::tempdir().unwrap();
    let (copy, picture) = (scratch.path().join("map.json"), scratch.path().join("map.png"));
    let run = |program: &str, options: &[&str], from: &Path, to: &Path| {
        let mut command = Command::new(program);
        command.env("QT_QPA_PLATFORM", "offscreen").args(options).args([from, to]);
        assert!(command.status().unwrap().success());
    };
    run("tiled", &["--export-map", "json"], map, &copy);
    let mut json: Value = serde_json::from_slice(&std::fs::read(&copy).unwrap()).unwrap();
    for layer in json["layers"].as_array_mut().unwrap() {
        if let Some(Value::Array(objects)) = layer.get_mut("objects") {
            objects.retain(|object| object.get("gid").is_some());
        }
    }
    std::fs::write(&copy, json.to_string()).unwrap();
    run("tmxrasterizer", &["--no-smoothing"], &copy, &picture);
    Picture::png(&std::fs::read(&picture).unwrap().into(), None).unwrap()
}

/// The scenery over black, by the nearest pixel.
fn rasterise(level: &Level) -> Picture {
    let (width, height) = (level.terrain.width(), level.terrain.height());
    let mut rgba = [0, 0, 0, 255].repeat((width * height) as usize);
    for piece in all_pieces(level) {
        let [origin, right, _, down] = piece.corners;
        let (across, along) = ((right.0 - origin.0, right.1 - origin.1), (down.0 - origin.0, down.1 - origin.1));
        let area = across.0 * along.1 - across.1 * along.0;
        let bounds =
            piece.corners.map(|(x, y)| Rect::pixel(x as i32, y as i32)).into_iter().reduce(Rect::union).unwrap();
        for y in bounds.top.max(0)..bounds.bottom.min(height) {
            for x in bounds.left.max(0)..bounds.right.min(width) {
                let (dx, dy) = (x as f32 + 0.5 - origin.0, y as f32 + 0.5 - origin.1);
                let (u, v) = ((dx * along.1 - dy * along.0) / area, (dy * across.0 - dx * across.1) / area);
                if !(0.0..1.0).contains(&u) || !(0.0..1.0).contains(&v) {
                    continue;
                }
                let column = piece.source.left + (u * piece.source.width() as f32) as i32;
                let row = piece.source.top + (v * piece.source.height() as f32) as i32;
                let over = &piece.picture.rgba[(row * piece.picture.width as i32 + column) as usize * 4..];
                let tinted = |at: usize| f32::from(over[at]) * f32::from(piece.tint[at]) / 255.0;
                let alpha = tinted(3) / 255.0;
                for (at, under) in rgba[(y * width + x) as usize * 4..][..3].iter_mut().enumerate() {
                    *under = (f32::from(*under) * (1.0 - alpha) + tinted(at) * alpha).round() as u8;
                }
            }
        }
    }
    Picture::new(width as u32, height as u32, || Some(rgba))
}
