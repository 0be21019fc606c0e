//! Finds constants that give a wanted jump, by measuring the real script.
//!
//! A jump's figures are close to products of powers of its constants, so their logarithms are close
//! to linear. Newton's method on those comes near in a few steps. Whole pixels and ticks then make it
//! hop round the answer until it lands on it, and the best hop is kept.

use std::rc::Rc;

use super::constants::{ConstantId, Literals, literal_of, saved_literal, with_digits, with_its_libraries};
use super::jump::{Jump, JumpFigure};
use crate::assets::PLAYER;
use crate::content::{Content, is_whole_literal};
use crate::files::Diagnostic;
use crate::script::{Host, Outcome};

const USUAL_CONSTANTS: [&str; 3] = ["jump_speed", "grav", "walk_speed"];
const MOST_MEASUREMENTS: usize = 60;
/// As logarithms of a constant's ratio: a probe must drown out rounding, and a step at most doubles it.
const PROBE: f64 = 0.3;
const LONGEST_STEP: f64 = 0.7;
/// Steps with no better jump, after which the slopes are measured again.
const PATIENCE: usize = 7;
/// The [`Fitter::error`] of a jump whose figures each miss by twice what they may.
const NEAR: f64 = 12.0;
/// Of a figure that only needs to stay as near as it can.
const SLIGHT_WEIGHT: f64 = 0.03;

/// In the order of [`JumpFigure::ALL`].
#[derive(Clone, Copy)]
pub struct Wish {
    pub figures: [i32; 3],
    /// The others are only to stay as they are.
    pub asked: [bool; 3],
}

impl Wish {
    pub fn keeping(jump: Jump) -> Wish {
        Wish { figures: JumpFigure::ALL.map(|figure| jump.get(figure)), asked: [false; 3] }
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
        return Err(error.help(advice.to_owned()).into_usage());
    }
    Ok(varied)
}

pub struct Fit {
    /// For every constant that was free to vary.
    pub literals: Literals,
    /// The held jump that they give, in that version of the game.
    pub jump: Jump,
    pub content: Rc<Content>,
    pub is_close_enough: bool,
    pub measurements: usize,
}

impl Fit {
    pub fn find(host: &Host, content: &Rc<Content>, varied: &[ConstantId], wish: Wish) -> Outcome<Fit> {
        let knobs: Vec<Knob> = varied.iter().map(|id| Knob::new(id, content)).collect();
        let values: Vec<f64> = knobs.iter().map(|knob| knob.start).collect();
        let start = Sample { values: values.clone(), jump: Jump::held(host, content)?, content: content.clone() };
        // Fewer than three constants cannot set three figures, so then those not asked for give way.
        let weights = wish.asked.map(|asked| if asked || knobs.len() >= 3 { 1.0 } else { SLIGHT_WEIGHT });
        let mut fitter = Fitter { host, content, knobs, wish, weights, best: start, tried: vec![values], allowed: 0 };

        let has_wholes = fitter.knobs.iter().any(|knob| knob.is_whole);
        fitter.search(if has_wholes { MOST_MEASUREMENTS * 2 / 5 } else { MOST_MEASUREMENTS });
        if has_wholes {
            fitter.allowed = MOST_MEASUREMENTS;
            if !fitter.is_close_enough(fitter.best.jump) {
                fitter.allow_decimals();
            }
            fitter.search(MOST_MEASUREMENTS);
        }
        fitter.shorten_literals();
        Ok(Fit {
            literals: fitter.literals(&fitter.best.values),
            is_close_enough: fitter.is_close_enough(fitter.best.jump),
            measurements: fitter.tried.len(),
            jump: fitter.best.jump,
            content: fitter.best.content,
        })
    }
}

/// A constant that is being varied.
struct Knob {
    id: ConstantId,
    start: f64,
    /// As its file has it, if that is the value in use.
    start_literal: Option<String>,
    is_whole: bool,
}

impl Knob {
    fn new(id: &ConstantId, content: &Content) -> Knob {
        let literal = saved_literal(&content.program, id).unwrap_or_default();
        let start = id.number(content).unwrap_or_default();
        let is_overridden = content.overrides.keys().any(|key| id.has_key(&content.program, key));
        let is_whole = is_whole_literal(literal) == Some(true) && start.fract() == 0.0;
        Knob { id: id.clone(), start, start_literal: (!is_overridden).then(|| literal.to_owned()), is_whole }
    }

    /// `value` times e to the `step`, as a round number. One that starts at zero has no ratios, so it moves by sums.
    fn moved(&self, value: f64, step: f64, digits: usize) -> f64 {
        const NEGLIGIBLE: f64 = 2e-4;
        let moved = if self.start == 0.0 { value + step } else { value * step.exp() };
        match self.is_whole {
            _ if step.abs() < NEGLIGIBLE => value,
            true if self.start != 0.0 && moved.abs() < 1.0 => value.signum(),
            true => moved.round(),
            false => with_digits(moved, digits),
        }
    }

    fn step_between(&self, from: f64, to: f64) -> f64 {
        if self.start == 0.0 { to - from } else { (to / from).ln() }
    }
}

/// One measurement.
#[derive(Clone)]
struct Sample {
    values: Vec<f64>,
    jump: Jump,
    content: Rc<Content>,
}

struct Fitter<'a> {
    host: &'a Host,
    content: &'a Rc<Content>,
    knobs: Vec<Knob>,
    wish: Wish,
    weights: [f64; 3],
    best: Sample,
    /// The values of each measurement so far, and how many there may be.
    tried: Vec<Vec<f64>>,
    allowed: usize,
}

fn logarithm(figure: f64) -> f64 {
    figure.max(0.5).ln()
}

impl Fitter<'_> {
    fn search(&mut self, allowed: usize) {
        self.allowed = allowed;
        // Each round probes the other way, and by another amount, in case the last one's slopes misled.
        for probe in [PROBE, -PROBE, PROBE / 2.0, -PROBE / 2.0].into_iter().cycle().take(MOST_MEASUREMENTS) {
            if self.is_done() {
                return;
            }
            let base = self.best.clone();
            let slopes: Vec<_> = (0..self.knobs.len()).map(|index| self.slope(&base, index, probe)).collect();
            self.follow(base, &slopes);
        }
    }

    fn is_done(&self) -> bool {
        let is_exact =
            |figure: JumpFigure| self.miss(self.best.jump, figure) == 0.0 || self.weights[figure as usize] < 1.0;
        self.tried.len() >= self.allowed || JumpFigure::ALL.into_iter().all(is_exact)
    }

    /// Takes Newton's steps until they stop helping.
    fn follow(&mut self, mut from: Sample, slopes: &[[f64; 3]]) {
        let mut share = 1.0;
        let mut fruitless = 0;
        while fruitless < PATIENCE && !self.is_done() {
            let best_gap = self.gap(self.best.jump);
            let Some(values) = self.untried_step(&from, slopes, share) else { return };
            match self.measure(values) {
                // Near the goal, a little worse may only be rounding, and going on from there finds new ground.
                Some(next) if self.gap(next.jump) < self.gap(from.jump) || self.error(next.jump) < NEAR => {
                    from = next;
                    share = 1.0;
                }
                _ => share /= 2.0,
            }
            fruitless = if self.gap(self.best.jump) < best_gap * 0.8 { 0 } else { fruitless + 1 };
        }
    }

    /// How the figures' logarithms change with one constant's.
    fn slope(&mut self, base: &Sample, index: usize, probe: f64) -> [f64; 3] {
        // The first tick at full height jitters with rounding, and the middle of the stay there does not.
        let smooth = |jump: Jump| {
            [f64::from(jump.height), f64::from(jump.apex) + f64::from(jump.hang) / 2.0, f64::from(jump.distance)]
        };
        // One way may break the script, or run into a limit.
        for probe in [probe, -probe] {
            let (knob, value) = (&self.knobs[index], base.values[index]);
            let mut values = base.values.clone();
            values[index] = knob.moved(value, probe, 2);
            if values[index] == value {
                values[index] += probe.signum() * if value < 0.0 { -1.0 } else { 1.0 };
            }
            let step = knob.step_between(value, values[index]);
            if step.is_finite()
                && let Some(Sample { jump, .. }) = self.measure(values)
                && jump.height > 0
                && jump != base.jump
            {
                let change = |i: usize| logarithm(smooth(jump)[i]) - logarithm(smooth(base.jump)[i]);
                return std::array::from_fn(|i| self.weights[i] * change(i) / step);
            }
        }
        [0.0; 3]
    }

    /// The roundest values along the step that have not been measured.
    fn untried_step(&self, from: &Sample, slopes: &[[f64; 3]], share: f64) -> Option<Vec<f64>> {
        let ways = [(1.0, 3), (0.6, 3), (1.4, 3), (1.0, 4), (0.3, 4), (0.8, 4), (1.8, 4), (0.5, 5)];
        let mut steps = ways.into_iter().map(|(part, digits)| self.step(from, slopes, share * part, digits));
        steps.find(|values| !self.tried.contains(values))
    }

    fn step(&self, from: &Sample, slopes: &[[f64; 3]], share: f64, digits: usize) -> Vec<f64> {
        let mut wanted = self.shortfall(from.jump);
        let longest = least_squares(slopes, wanted).into_iter().map(f64::abs).fold(LONGEST_STEP, f64::max);
        wanted = wanted.map(|part| part * share * LONGEST_STEP / longest);

        // Whole constants are settled first, so that the others can make up for their rounding.
        let mut slopes = slopes.to_vec();
        let mut values = from.values.clone();
        for (index, knob) in self.knobs.iter().enumerate().filter(|(_, knob)| knob.is_whole) {
            let step = least_squares(&slopes, wanted)[index].clamp(-LONGEST_STEP, LONGEST_STEP);
            values[index] = knob.moved(values[index], step, digits);
            let taken = knob.step_between(from.values[index], values[index]);
            wanted = std::array::from_fn(|i| wanted[i] - slopes[index][i] * taken);
            slopes[index] = [0.0; 3];
        }
        for (index, step) in least_squares(&slopes, wanted).into_iter().enumerate() {
            values[index] = self.knobs[index].moved(values[index], step.clamp(-LONGEST_STEP, LONGEST_STEP), digits);
        }
        values
    }

    /// Lets each whole constant take decimals, if the jump is the same when it is written with a point.
    fn allow_decimals(&mut self) {
        for index in 0..self.knobs.len() {
            if !std::mem::take(&mut self.knobs[index].is_whole) {
                continue;
            }
            let best = self.best.clone();
            let start_literal = self.knobs[index].start_literal.take();
            if self.measure(best.values.clone()).is_none_or(|sample| sample.jump != best.jump) {
                self.knobs[index].is_whole = true;
                self.best = best;
            }
            self.knobs[index].start_literal = start_literal;
        }
    }

    /// Puts back, or drops a digit from, each value that can spare it.
    fn shorten_literals(&mut self) {
        for index in 0..self.knobs.len() {
            let (knob, value) = (&self.knobs[index], self.best.values[index]);
            let is_near_start = knob.step_between(knob.start, value).abs() < 0.02;
            let mut values = self.best.values.clone();
            values[index] = if is_near_start { knob.start } else { with_digits(value, 2) };
            if !self.tried.contains(&values)
                && let Some(sample) = self.measure(values)
                && self.rank(sample.jump) <= self.rank(self.best.jump)
            {
                self.best = sample;
            }
        }
    }

    fn literals(&self, values: &[f64]) -> Literals {
        let literal = |knob: &Knob, value: f64| {
            let untouched = knob.start_literal.clone().filter(|_| value == knob.start);
            untouched.unwrap_or_else(|| literal_of(value, knob.is_whole))
        };
        self.knobs.iter().zip(values).map(|(knob, &value)| (knob.id.clone(), literal(knob, value))).collect()
    }

    /// `None` if the scripts fail with those values, or no measurement is left.
    fn measure(&mut self, values: Vec<f64>) -> Option<Sample> {
        if self.tried.len() >= self.allowed {
            return None;
        }
        self.tried.push(values.clone());
        let program = &self.content.program;
        let mut overrides = self.content.overrides.clone();
        for (id, literal) in self.literals(&values) {
            overrides.retain(|key, _| !id.has_key(program, key));
            overrides.insert(id.key(program), literal);
        }
        let content = Rc::new(Content::load(self.host, self.content.files.clone(), &overrides, self.content).ok()?);
        let sample = Sample { values, jump: Jump::held(self.host, &content).ok()?, content };
        if self.rank(sample.jump) < self.rank(self.best.jump) {
            self.best = sample.clone();
        }
        Some(sample)
    }

    /// Lower is better. Ratios guide the way there, and pixels and ticks decide among those that have arrived.
    fn rank(&self, jump: Jump) -> (bool, f64) {
        if self.is_close_enough(jump) { (false, self.error(jump)) } else { (true, self.gap(jump)) }
    }

    /// The logarithm of the ratio that each figure must still grow by.
    fn shortfall(&self, jump: Jump) -> [f64; 3] {
        JumpFigure::ALL.map(|figure| {
            let goal = f64::from(self.wish.figures[figure as usize]);
            self.weights[figure as usize] * (logarithm(goal) - logarithm(f64::from(jump.get(figure))))
        })
    }

    fn gap(&self, jump: Jump) -> f64 {
        self.shortfall(jump).iter().map(|part| part * part).sum()
    }

    /// In units of how far off that figure may be.
    fn miss(&self, jump: Jump, figure: JumpFigure) -> f64 {
        let tolerance = if figure == JumpFigure::Distance { 2.0 } else { 1.0 };
        f64::from((jump.get(figure) - self.wish.figures[figure as usize]).abs()) / tolerance
    }

    fn error(&self, jump: Jump) -> f64 {
        JumpFigure::ALL
            .into_iter()
            .map(|figure| (self.weights[figure as usize] * self.miss(jump, figure)).powi(2))
            .sum()
    }

    fn is_close_enough(&self, jump: Jump) -> bool {
        JumpFigure::ALL.into_iter().all(|figure| self.miss(jump, figure) <= 1.0 || self.weights[figure as usize] < 1.0)
    }
}

/// Keeps the system solvable when the columns do not span all three equations.
const DAMPING: f64 = 1e-6;

/// The smallest multiples of `columns` whose sum comes nearest to `wanted`.
pub fn least_squares(columns: &[[f64; 3]], wanted: [f64; 3]) -> Vec<f64> {
    // With the columns as A: solve (A Aᵀ + damping) y = wanted, and the answer is Aᵀ y.
    let mut rows = [[0.0; 4]; 3];
    for (i, row) in rows.iter_mut().enumerate() {
        for (j, cell) in row[..3].iter_mut().enumerate() {
            *cell = columns.iter().map(|column| column[i] * column[j]).sum();
        }
        row[i] += DAMPING;
        row[3] = wanted[i];
    }
    // The matrix is positive definite, so elimination needs no swaps.
    for i in 0..3 {
        let pivot = rows[i].map(|cell| cell / rows[i][i]);
        for row in &mut rows {
            let factor = row[i];
            *row = std::array::from_fn(|j| row[j] - factor * pivot[j]);
        }
        rows[i] = pivot;
    }
    columns.iter().map(|column| (0..3).map(|i| column[i] * rows[i][3]).sum()).collect()
}
