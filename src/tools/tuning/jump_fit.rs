//! Finds constants that give a wanted jump, by measuring the real script.
//!
//! A jump's figures are close to products of powers of its constants, so their logarithms are close to linear, and
//! Newton's method on those comes near in a few steps. Rounding to pixels and ticks then makes it hop round the
//! answer until it lands on it. The best jump that was measured on the way is the result.

use std::rc::Rc;

use super::constants::{ConstantId, Literals, literal_of, number_in, saved_literal, with_digits, with_its_libraries};
use super::jump::{Jump, JumpFigure};
use super::sliders::Tunable;
use crate::assets::PLAYER;
use crate::content::{Content, is_whole_literal};
use crate::files::Diagnostic;
use crate::script::{Host, Outcome};

const USUAL_CONSTANTS: [&str; 3] = ["jump_speed", "grav", "walk_speed"];
const MOST_MEASUREMENTS: usize = 60;
/// How many of those may go to an answer that keeps whole constants whole.
const MEASUREMENTS_BEFORE_DECIMALS: usize = 24;
/// Newton's steps between one measuring of the slopes and the next.
const STEPS_A_ROUND: usize = 10;
/// A step multiplies a constant by e to this power. The probe for a slope must be large enough to drown out rounding,
/// the longest step doubles the constant, and the shortest is too small to be worth changing a literal for.
const PROBE: f64 = 0.45;
const LONGEST_STEP: f64 = std::f64::consts::LN_2;
const SHORTEST_STEP: f64 = 2e-4;
/// The significant digits of a new value. More are used only when fewer give values that were already measured.
const DIGITS: [usize; 3] = [3, 4, 5];
/// A step that lands on values already measured is tried at these multiples of its length, so that hops do not repeat.
const STEP_LENGTHS: [f64; 3] = [1.0, 0.5, 1.5];
/// How far off the height, the apex and the distance may be, in pixels or ticks.
const TOLERANCES: [f64; 3] = [1.0, 1.0, 2.0];
/// How much a figure counts, against 1, if it only needs to stay as near as it can.
const SLIGHT_WEIGHT: f64 = 0.03;

/// The jump that is wanted, in the order of [`JumpFigure::ALL`].
#[derive(Clone, Copy)]
pub struct JumpTarget {
    /// In pixels or ticks.
    pub figures: [i32; 3],
    /// Which the user gave. The others are only to stay as they are.
    pub asked: [bool; 3],
}

impl JumpTarget {
    pub fn keeping(jump: Jump) -> JumpTarget {
        JumpTarget { figures: jump.figures(), asked: [false; 3] }
    }

    pub fn ask(&mut self, figure: JumpFigure, value: i32) {
        self.figures[figure as usize] = value;
        self.asked[figure as usize] = true;
    }
}

/// The constants of those names, as the player's script sees them or as `--set` takes them. With no names, the usual ones.
pub fn constants_to_vary(content: &Content, names: &[String]) -> Outcome<Vec<ConstantId>> {
    let program = &content.program;
    let scripts = with_its_libraries(&program.kind_named(PLAYER)?.script, program);
    let find = |name: &str| {
        let owner = scripts.iter().find(|script| script.constants().any(|(other, _)| other == name));
        let id = owner.map_or_else(|| ConstantId::from_key(program, name), |owner| Ok(ConstantId::new(owner, name)))?;
        match saved_literal(program, &id).and_then(is_whole_literal).and(id.number(content)) {
            Some(_) => Ok(id),
            None => Err(Diagnostic::error(format!("cannot vary `{name}`, since it is not a plain number"))),
        }
    };
    let mut varied: Vec<ConstantId> = Vec::new();
    for name in names {
        let id = find(name).map_err(Diagnostic::into_usage)?;
        if !varied.contains(&id) {
            varied.push(id);
        }
    }
    if names.is_empty() {
        varied.extend(USUAL_CONSTANTS.into_iter().filter_map(|name| find(name).ok()));
    }
    if varied.is_empty() {
        let advice = "name those that shape the jump, as in `pixelstep jump --height 48 --vary leap,weight`";
        let error = Diagnostic::error("this game has no constant `jump_speed`, `grav` or `walk_speed` to vary");
        return Err(error.help(advice).into_usage());
    }
    Ok(varied)
}

pub struct Fit {
    /// For every constant that was free to vary.
    pub literals: Literals,
    /// The held jump that they give, and the version of the game that has them.
    pub jump: Jump,
    pub content: Rc<Content>,
    pub is_close_enough: bool,
    pub measurements: usize,
}

impl Fit {
    pub fn find(host: &Host, content: &Rc<Content>, varied: &[ConstantId], target: JumpTarget) -> Outcome<Fit> {
        let mut variables: Vec<Variable> = varied.iter().map(|id| Variable::new(id, content)).collect();
        // Those that are rounded, or may be stopped at zero, take their steps first, so that the others can make up for it.
        variables.sort_by_key(|variable| (!variable.is_whole, variable.start != 0.0));
        let values: Vec<f64> = variables.iter().map(|variable| variable.start).collect();
        let best = Sample { values: values.clone(), jump: Jump::held(host, content)?, content: content.clone() };
        // Fewer than three constants cannot set three figures, so then those not asked for give way.
        let weights = target.asked.map(|asked| if asked || variables.len() >= 3 { 1.0 } else { SLIGHT_WEIGHT });
        let mut fitter = Fitter { host, content, variables, target, weights, best, measured: vec![values] };

        if fitter.variables.iter().any(|variable| variable.is_whole) {
            fitter.search(MEASUREMENTS_BEFORE_DECIMALS);
        }
        if fitter.miss(fitter.best.jump).is_too_far {
            fitter.variables.iter_mut().for_each(|variable| variable.is_whole = false);
        }
        fitter.search(MOST_MEASUREMENTS);
        Ok(Fit {
            literals: fitter.literals(&fitter.best.values),
            is_close_enough: !fitter.miss(fitter.best.jump).is_too_far,
            measurements: fitter.measured.len(),
            jump: fitter.best.jump,
            content: fitter.best.content,
        })
    }
}

/// A constant that is being varied.
struct Variable {
    id: ConstantId,
    start: f64,
    /// As its file has it.
    saved: String,
    /// Whether it is kept whole for now.
    is_whole: bool,
    /// The least and the most that it may be, if it starts at zero: it takes only the signs that its range has.
    bounds: (f64, f64),
}

impl Variable {
    fn new(id: &ConstantId, content: &Content) -> Variable {
        let saved = saved_literal(&content.program, id).unwrap_or_default().to_owned();
        let start = id.number(content).unwrap_or_default();
        let is_whole = is_whole_literal(&saved) == Some(true) && start.fract() == 0.0;
        let script = content.program.script(&id.path);
        let mut tunables = script.into_iter().flat_map(|script| Tunable::all_in(script, content, false, |_| None));
        let slider = tunables.find(|tunable| tunable.id == *id).and_then(|tunable| tunable.slider);
        let least = if slider.is_some_and(|slider| slider.low < 0.0) { f64::MIN } else { 0.0 };
        let most = if slider.is_some_and(|slider| slider.high > 0.0) { f64::MAX } else { 0.0 };
        Variable { id: id.clone(), start, saved, is_whole, bounds: (least, most) }
    }

    /// `value` times e to the `step`, as a round number. One that starts at zero has no ratios, so its steps are added.
    fn moved(&self, value: f64, step: f64, digits: usize) -> f64 {
        let moved =
            if self.start == 0.0 { (value + step).clamp(self.bounds.0, self.bounds.1) } else { value * step.exp() };
        match self.is_whole {
            _ if step.abs() < SHORTEST_STEP => value,
            true if self.start != 0.0 && moved.abs() < 1.0 => value.signum(),
            true => moved.round(),
            false => with_digits(moved, digits),
        }
    }

    fn step_between(&self, from: f64, to: f64) -> f64 {
        if self.start == 0.0 { to - from } else { (to / from).ln() }
    }

    /// A whole constant gets a point only with a fraction, as the script may count with it.
    fn literal(&self, value: f64) -> String {
        let is_whole = is_whole_literal(&self.saved) == Some(true) && value.fract() == 0.0;
        if number_in(&self.saved) == Some(value) { self.saved.clone() } else { literal_of(value, is_whole) }
    }
}

/// One measurement.
#[derive(Clone)]
struct Sample {
    /// Of each variable.
    values: Vec<f64>,
    jump: Jump,
    content: Rc<Content>,
}

/// How far a jump is from the target. The smaller is the better.
#[derive(Default, PartialEq, PartialOrd)]
struct Miss {
    /// A figure of full weight is beyond its tolerance.
    is_too_far: bool,
    /// A figure of full weight is not just as wanted.
    is_off: bool,
    /// The sum of the squares of the figures' weighted errors, each as a multiple of its tolerance.
    squares: f64,
}

struct Fitter<'a> {
    host: &'a Host,
    content: &'a Rc<Content>,
    variables: Vec<Variable>,
    target: JumpTarget,
    /// How much each figure counts.
    weights: [f64; 3],
    best: Sample,
    /// The values of each measurement so far.
    measured: Vec<Vec<f64>>,
}

impl Fitter<'_> {
    /// Goes on until the best jump is exact, or there have been that many measurements in all.
    fn search(&mut self, measurements: usize) {
        let is_done = |fitter: &Self| fitter.measured.len() >= measurements || !fitter.miss(fitter.best.jump).is_off;
        // Each round probes the other way, in case the last one's slopes misled.
        for probe in [PROBE, -PROBE].into_iter().cycle().take(measurements) {
            if is_done(self) {
                return;
            }
            let mut from = self.best.clone();
            let slopes: Vec<_> = (0..self.variables.len()).map(|index| self.slope(&from, index, probe)).collect();
            // A step is taken even if it is for the worse, since near the answer that is only rounding.
            for _ in 0..STEPS_A_ROUND {
                let ways = DIGITS.into_iter().flat_map(|digits| STEP_LENGTHS.map(|length| (length, digits)));
                let mut steps = ways.map(|(length, digits)| self.step(&from, &slopes, length, digits));
                let Some(values) = steps.find(|values| !self.measured.contains(values)) else { break };
                match self.measure(values) {
                    Some(next) if !is_done(self) => from = next,
                    _ => break,
                }
            }
        }
    }

    /// How the figures' logarithms change with one constant's. Not at all, if the probe leaves no jump to measure.
    fn slope(&mut self, base: &Sample, index: usize, probe: f64) -> [f64; 3] {
        let (variable, mut values) = (&self.variables[index], base.values.clone());
        values[index] = variable.moved(values[index], probe, DIGITS[0]);
        let step = variable.step_between(base.values[index], values[index]);
        let probed = if step == 0.0 { None } else { self.measure(values) };
        let Some(Sample { jump, .. }) = probed.filter(|probed| probed.jump.height > 0) else { return [0.0; 3] };
        self.log_ratios(base.jump.figures(), jump.figures()).map(|change| change / step)
    }

    /// The values after one step of Newton's method.
    fn step(&self, from: &Sample, slopes: &[[f64; 3]], length: f64, digits: usize) -> Vec<f64> {
        let mut wanted = self.log_ratios(from.jump.figures(), self.target.figures);
        let longest = least_squares(slopes, wanted).into_iter().map(f64::abs).fold(LONGEST_STEP, f64::max);
        wanted = wanted.map(|change| change * length * LONGEST_STEP / longest);

        // Each constant is rounded in turn, and those after it share out what is still wanted.
        let mut values = from.values.clone();
        for (index, variable) in self.variables.iter().enumerate() {
            let step = least_squares(&slopes[index..], wanted)[0].clamp(-LONGEST_STEP, LONGEST_STEP);
            values[index] = variable.moved(values[index], step, digits);
            let taken = variable.step_between(from.values[index], values[index]);
            wanted = std::array::from_fn(|figure| wanted[figure] - slopes[index][figure] * taken);
        }
        values
    }

    /// The weighted logarithm of each figure's growth.
    fn log_ratios(&self, from: [i32; 3], to: [i32; 3]) -> [f64; 3] {
        // Zero has no logarithm, so it counts as half a pixel or tick.
        let log = |figure: i32| f64::from(figure).max(0.5).ln();
        std::array::from_fn(|figure| self.weights[figure] * (log(to[figure]) - log(from[figure])))
    }

    fn literals(&self, values: &[f64]) -> Literals {
        let pairs = self.variables.iter().zip(values);
        pairs.map(|(variable, &value)| (variable.id.clone(), variable.literal(value))).collect()
    }

    /// Keeps the sample if it is the best yet. `None` if the scripts fail with those values, or no measurement is left.
    fn measure(&mut self, values: Vec<f64>) -> Option<Sample> {
        if self.measured.len() >= MOST_MEASUREMENTS {
            return None;
        }
        self.measured.push(values.clone());
        let program = &self.content.program;
        let mut overrides = self.content.overrides.clone();
        for (id, literal) in self.literals(&values) {
            overrides.retain(|key, _| !id.has_key(program, key));
            overrides.insert(id.key(program), literal);
        }
        let content = Rc::new(Content::load(self.host, self.content.files.clone(), &overrides, self.content).ok()?);
        let sample = Sample { values, jump: Jump::held(self.host, &content).ok()?, content };
        if self.miss(sample.jump) < self.miss(self.best.jump) {
            self.best = sample.clone();
        }
        Some(sample)
    }

    fn miss(&self, jump: Jump) -> Miss {
        let mut miss = Miss::default();
        for (index, figure) in JumpFigure::ALL.into_iter().enumerate() {
            let error = f64::from(jump.get(figure).abs_diff(self.target.figures[index])) / TOLERANCES[index];
            miss.is_too_far |= error > 1.0 && self.weights[index] == 1.0;
            miss.is_off |= error > 0.0 && self.weights[index] == 1.0;
            miss.squares += (self.weights[index] * error).powi(2);
        }
        miss
    }
}

/// The multiples of `columns` whose sum comes nearest to `wanted`. Each in turn takes up what it can of the rest.
fn least_squares(columns: &[[f64; 3]], mut wanted: [f64; 3]) -> Vec<f64> {
    const TURNS: usize = 500;
    let dot = |a: &[f64; 3], b: &[f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    let mut multiples = vec![0.0; columns.len()];
    for _ in 0..TURNS {
        for (multiple, column) in multiples.iter_mut().zip(columns).filter(|(_, column)| **column != [0.0; 3]) {
            let share = dot(column, &wanted) / dot(column, column);
            *multiple += share;
            wanted = std::array::from_fn(|figure| wanted[figure] - share * column[figure]);
        }
    }
    multiples
}
