//! Replay files: what was held for how long, and what must be true along the way.

use super::input_log::InputLog;
use super::level_start::level_named;
use super::moment::Moment;
use super::pacer::TICKS_PER_SECOND;
use crate::content::Content;
use crate::files::{Diagnostic, Source, did_you_mean, name_character};
use crate::lint::check_expression;
use crate::script::{Expectation, Host, Mode, Outcome};
use crate::world::Input;

const LONGEST: u64 = 24 * 60 * 60 * TICKS_PER_SECOND;
const MOST_ERRORS: usize = 10;
const KEYWORDS: [&str; 4] = ["level", "seed", "expect", "restart"];

#[derive(Default)]
pub struct Replay {
    pub level: Option<String>,
    pub seed: Option<u64>,
    pub inputs: InputLog,
    /// The `expect` lines and comments as they were written, each with the tick that it follows.
    pub notes: Vec<(u64, String)>,
    source: Source,
    /// In order of tick.
    expectations: Vec<ExpectLine>,
}

struct ExpectLine {
    after_tick: u64,
    line: usize,
    expression: Expectation,
}

impl Replay {
    pub fn parse(source: &Source, host: &Host, content: &Content) -> Result<Replay, Vec<Diagnostic>> {
        // It would pass as a test.
        if source.text.trim().is_empty() {
            let help = "write lines such as `30 right jump`, or record one with F9 in the window".to_owned();
            return Err(vec![source.error(1, 1, "this replay is empty").help(help)]);
        }
        let mut parser =
            Parser { replay: Replay { source: source.clone(), ..Replay::default() }, host, content, restart: false };
        let lines = (1..).zip(source.text.lines());
        let errors: Vec<_> =
            lines.filter_map(|(number, line)| parser.line(number, line).err()).take(MOST_ERRORS).collect();
        if errors.is_empty() {
            Ok(parser.replay)
        } else {
            Err(source.underlying_fault().map_or(errors, |fault| vec![fault]))
        }
    }

    /// Each of `notes` is a whole line, such as an `expect`, with the tick that it follows. They are in order.
    pub fn write(
        comments: impl Iterator<Item = String>,
        level: &str,
        seed: u64,
        inputs: &InputLog,
        notes: &[(u64, String)],
    ) -> String {
        let level =
            if level.contains('#') || level.trim() != level { format!("\"{level}\"") } else { level.to_owned() };
        let mut lines: Vec<_> = comments
            .map(|comment| format!("# {comment}"))
            .chain([format!("level {level}"), format!("seed {seed}")])
            .collect();
        let (mut notes, mut tick) = (notes.iter().peekable(), 0);
        for (length, input) in inputs.stretches() {
            let end = tick + length;
            while tick < end {
                lines.extend(
                    std::iter::from_fn(|| notes.next_if(|(after, _)| *after <= tick)).map(|(_, note)| note.clone()),
                );
                lines.extend(input.restart.then(|| "restart".to_owned()));
                let ticks = notes.peek().map_or(end, |(after, _)| end.min(*after)) - tick;
                lines.push(input.actions().iter().fold(ticks.to_string(), |line, action| format!("{line} {action}")));
                tick += ticks;
            }
        }
        lines.extend(notes.take_while(|(after, _)| *after == tick).map(|(_, note)| note.clone()));
        lines.join("\n") + "\n"
    }

    /// Tests what the replay expects after the tick that has just run.
    pub fn check_expectations(&self, host: &Host, now: &mut Moment) -> Outcome<()> {
        let (tick, all) = (now.world.tick, &self.expectations);
        let due = all[all.partition_point(|expectation| expectation.after_tick < tick)..].iter();
        for ExpectLine { line, expression, .. } in due.take_while(|expectation| expectation.after_tick == tick) {
            let (result, _) = host.run(&mut now.world, &now.content.program, Mode::Inspect, || expression.check(host));
            result.map_err(|error| error.moved_to_line(&self.source, *line).note(format!("after tick {tick}")))?;
        }
        Ok(())
    }
}

struct Parser<'a> {
    replay: Replay,
    host: &'a Host,
    content: &'a Content,
    /// A `restart` line waits for the next tick.
    restart: bool,
}

/// A `#` starts a comment, unless it is in quotes or opens a map.
fn without_comment(line: &str) -> &str {
    let mut in_quotes = false;
    let starts_comment = |&(at, character): &(usize, char)| {
        in_quotes ^= character == '"' && !line[..at].ends_with('\\');
        character == '#' && !in_quotes && !line[at..].starts_with("#{")
    };
    line.char_indices().find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

impl Parser<'_> {
    fn line(&mut self, number: usize, line: &str) -> Outcome<()> {
        let code = without_comment(line).trim();
        let (first, rest) = code
            .split_once(char::is_whitespace)
            .map_or((code, &code[code.len()..]), |(first, rest)| (first, rest.trim_start()));
        if first.eq_ignore_ascii_case("expect") || code.is_empty() && !line.trim().is_empty() {
            self.replay.notes.push((self.replay.inputs.end(), line.trim().to_owned()));
        }
        let column_of = |part: &str| line[..part.as_ptr() as usize - line.as_ptr() as usize].chars().count() + 1;
        let result = match first.to_lowercase().as_str() {
            "" => Ok(()),
            "level" | "seed" if self.replay.inputs.end() > 0 => {
                Err((first, Diagnostic::error(format!("`{first}` must come before the first tick"))))
            }
            "level" => self.level(rest).map_err(|error| (rest, error)),
            "seed" => rest
                .parse()
                .map(|seed| self.replay.seed = Some(seed))
                .map_err(|_| (rest, Diagnostic::error("a seed is a whole number, 0 or more"))),
            "restart" if rest.is_empty() => {
                self.restart = true;
                Ok(())
            }
            "expect" if rest.is_empty() => {
                let help = "write a test after it, such as `expect find(\"player\").x > 200`".to_owned();
                Err((first, Diagnostic::error("this expects nothing").help(help)))
            }
            "expect" => return self.expectation(number, column_of(rest), rest),
            _ => self.ticks(first, rest),
        };
        result.map_err(|(part, error)| {
            let odd = part.chars().find_map(name_character).map(|(name, fix)| format!("there is {name} here: {fix}"));
            error.help(odd).at(&self.replay.source, number, column_of(part))
        })
    }

    fn level(&mut self, name: &str) -> Outcome<()> {
        let (name, levels) = (name.trim_matches('"'), &self.content.program.levels);
        let found = levels
            .names()
            .find(|level| *level == name)
            .or_else(|| levels.names().find(|level| level.to_lowercase() == name.to_lowercase()));
        self.replay.level = Some(found.unwrap_or(name).to_owned());
        found.map_or_else(|| level_named(&self.content.program, name).map(drop), |_| Ok(()))
    }

    fn expectation(&mut self, line: usize, column: usize, code: &str) -> Outcome<()> {
        // Padding keeps the columns, and errors are moved back to the replay's line.
        let alone = Source { path: self.replay.source.path.clone(), text: format!("{}{code}", " ".repeat(column - 1)) };
        let in_replay = |error: Diagnostic| error.moved_to_line(&self.replay.source, line);
        let expression = Expectation::compile(self.host, alone).map_err(in_replay)?;
        if let Some(error) = check_expression(self.host, &self.content.program, &expression.script)
            .into_iter()
            .find(Diagnostic::is_error)
        {
            return Err(in_replay(error));
        }
        self.replay.expectations.push(ExpectLine { after_tick: self.replay.inputs.end(), line, expression });
        Ok(())
    }

    fn ticks<'t>(&mut self, count: &'t str, words: &'t str) -> Result<(), (&'t str, Diagnostic)> {
        let too_long = || (count, Diagnostic::error("this replay is over the limit of 24 hours (5,184,000 ticks)"));
        let ticks: u64 = count.trim_end_matches(',').parse().map_err(|_| {
            let help = match count.trim_matches(|next: char| next.is_ascii_digit()) {
                "" => return too_long(),
                "," | "." => "a count of ticks is a whole number, with no decimal comma or point".to_owned(),
                _ => did_you_mean(count, KEYWORDS)
                    .unwrap_or_else(|| "a line looks like `30 right jump`, and a comment starts with `#`".to_owned()),
            };
            (count, Diagnostic::error(format!("expected a count of ticks, not `{count}`")).help(help))
        })?;
        if ticks > LONGEST - self.replay.inputs.end() {
            return Err(too_long());
        }
        let actions = || self.content.settings.actions();
        let action = |word: &'t str| {
            let found = actions()
                .find(|action| action.as_str() == word)
                .or_else(|| actions().find(|action| action.as_str().eq_ignore_ascii_case(word)));
            found.ok_or_else(|| {
                let all = || {
                    format!(
                        "the actions are {}",
                        actions().map(|action| action.as_str()).collect::<Vec<_>>().join(", ")
                    )
                };
                (
                    word,
                    Diagnostic::error(format!("there is no action `{word}`"))
                        .help(did_you_mean(word, actions()).unwrap_or_else(all)),
                )
            })
        };
        let words = words.split(|next: char| next.is_whitespace() || next == ',').filter(|word| !word.is_empty());
        let input = Input::holding(words.map(action).collect::<Result<Vec<_>, _>>()?);
        let restarts = u64::from(ticks > 0 && std::mem::take(&mut self.restart));
        self.replay.inputs.push(&input.restarting(), restarts);
        self.replay.inputs.push(&input, ticks - restarts);
        Ok(())
    }
}
