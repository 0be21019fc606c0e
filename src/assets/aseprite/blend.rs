//! A layer's blend modes, by the formulas of the W3C's "Compositing and Blending".

/// Each channel from 0 to 1.
type Rgb = [f32; 3];

/// `value` × `share` / 255.
pub fn scaled(value: u8, share: u8) -> u8 {
    ((u32::from(value) * u32::from(share) + 127) / 255) as u8
}

/// Paints one RGBA pixel over another. `mode` is as numbered in the file.
pub fn blend(under: [u8; 4], mut over: [u8; 4], opacity: u8, mode: u16) -> [u8; 4] {
    const NORMAL: u16 = 0;
    over[3] = scaled(over[3], opacity);
    if under[3] == 0 {
        return over;
    }
    if mode != NORMAL {
        let rgb = |pixel: [u8; 4]| [0, 1, 2].map(|channel| f32::from(pixel[channel]) / 255.0);
        let mixed = mix(rgb(under), rgb(over), mode);
        // The mode counts as far as there is something underneath, and Aseprite adds to that as far as both are opaque.
        let (under_alpha, over_alpha) = (f32::from(under[3]) / 255.0, f32::from(over[3]) / 255.0);
        let share = screen(under_alpha, under_alpha * over_alpha);
        for (channel, mixed) in over.iter_mut().zip(mixed) {
            *channel = (f32::from(*channel) * (1.0 - share) + mixed.clamp(0.0, 1.0) * 255.0 * share).round() as u8;
        }
    }
    let alpha = over[3] + (under[3] - scaled(under[3], over[3]));
    let channel = |index: usize| {
        let (under, difference) = (i32::from(under[index]), i32::from(over[index]) - i32::from(under[index]));
        (under + difference * i32::from(over[3]) / i32::from(alpha)) as u8
    };
    [channel(0), channel(1), channel(2), alpha]
}

fn mix(under: Rgb, over: Rgb, mode: u16) -> Rgb {
    let each = |formula: fn(f32, f32) -> f32| [0, 1, 2].map(|channel| formula(under[channel], over[channel]));
    match mode {
        1 => each(|under, over| under * over), // Multiply
        2 => each(screen),
        3 => each(|under, over| hard_light(over, under)),   // Overlay
        4 => each(f32::min),                                // Darken
        5 => each(f32::max),                                // Lighten
        6 => each(|under, over| divide(under, 1.0 - over)), // Color Dodge
        7 => each(|under, over| 1.0 - divide(1.0 - under, over)), // Color Burn
        8 => each(hard_light),
        9 => each(soft_light),
        10 => each(|under, over| (under - over).abs()), // Difference
        11 => each(|under, over| under + over - 2.0 * under * over), // Exclusion
        12 => with_luminosity(with_saturation(over, under), under), // Hue
        13 => with_luminosity(with_saturation(under, over), under), // Saturation
        14 => with_luminosity(over, under),             // Color
        15 => with_luminosity(under, over),             // Luminosity
        16 => each(|under, over| under + over),         // Addition
        17 => each(|under, over| under - over),         // Subtract
        18 => each(divide),
        _ => over,
    }
}

fn screen(under: f32, over: f32) -> f32 {
    under + over - under * over
}

fn divide(under: f32, over: f32) -> f32 {
    if under == 0.0 { 0.0 } else { (under / over).min(1.0) }
}

fn hard_light(under: f32, over: f32) -> f32 {
    if over <= 0.5 { under * 2.0 * over } else { screen(under, 2.0 * over - 1.0) }
}

fn soft_light(under: f32, over: f32) -> f32 {
    let lightest = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * over - 1.0) * if over <= 0.5 { under * (1.0 - under) } else { lightest - under }
}

/// The least and the greatest channel.
fn range([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((low, high), (model_low, model_high)) = (range(color), range(model));
    color.map(|channel| divide(channel - low, high - low) * (model_high - model_low))
}

fn with_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let luminosity = |[red, green, blue]: Rgb| 0.3 * red + 0.59 * green + 0.11 * blue;
    let wanted = luminosity(model);
    let color = color.map(|channel| channel + wanted - luminosity(color));
    // A colour that has left the range is faded toward grey until it fits.
    let (low, high) = range(color);
    let kept = if low < 0.0 {
        wanted / (wanted - low)
    } else if high > 1.0 {
        (1.0 - wanted) / (high - wanted)
    } else {
        1.0
    };
    color.map(|channel| wanted + (channel - wanted) * kept)
}
