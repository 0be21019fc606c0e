//! Reads the lines of a replay file.

use super::level_start::level_named;
use super::memory_text::{name_and_value, value_of};
use super::real_time::TICKS_PER_SECOND;
use super::replay::{Check, Replay, Verb};
use crate::content::Content;
use crate::files::{Diagnostic, Source, did_you_mean, name_character};
use crate::lint::{check_expression, check_names};
use crate::script::{Expectation, Host, Outcome};
use crate::world::{Input, Name};

const LONGEST: u64 = 24 * 60 * 60 * TICKS_PER_SECOND;
const MOST_ERRORS: usize = 10;
pub const KEYWORDS: [&str; 8] = ["level", "seed", "expect", "restart", "remember", "saved", "reach", "never"];

impl Replay {
    pub fn parse(source: &Source, host: &Host, content: &Content) -> Result<Replay, Vec<Diagnostic>> {
        // It would pass as a test.
        if source.text.trim().is_empty() {
            let help = "write lines such as `30 right jump`, or record one with F9 in the window";
            return Err(vec![source.error(1, 1, "this replay is empty").help(help)]);
        }
        let replay = Replay { source: source.clone(), ..Replay::default() };
        let mut parser = Parser { replay, source, host, content, restart: false, has_reach: false };
        let lines = (1..).zip(source.text.lines());
        let errors: Vec<_> =
            lines.filter_map(|(number, line)| parser.line(number, line).err()).take(MOST_ERRORS).collect();
        if errors.is_empty() {
            Ok(parser.replay)
        } else {
            Err(source.underlying_fault().map_or(errors, |fault| vec![fault]))
        }
    }
}

struct Parser<'a> {
    replay: Replay,
    source: &'a Source,
    host: &'a Host,
    content: &'a Content,
    /// A `restart` line waits for the next tick.
    restart: bool,
    has_reach: bool,
}

/// A `#` starts a comment, unless it is in quotes or opens a map.
fn without_comment(line: &str) -> &str {
    let (mut open_quote, mut is_escaped) = (None, false);
    // In a level's name, an apostrophe opens nothing.
    let names_a_level = line.split_whitespace().next().is_some_and(|first| first.eq_ignore_ascii_case("level"));
    let quotes = if names_a_level { "\"" } else { "\"'`" };
    let starts_comment = |&(at, character): &(usize, char)| {
        if !is_escaped && quotes.contains(character) && open_quote.is_none_or(|quote| quote == character) {
            open_quote = open_quote.xor(Some(character));
        }
        is_escaped = character == '\\' && !is_escaped;
        character == '#' && open_quote.is_none() && !line[at..].starts_with("#{")
    };
    line.char_indices().find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

impl Parser<'_> {
    fn line(&mut self, number: usize, line: &str) -> Outcome<()> {
        let code = without_comment(line).trim();
        let (first, rest) = code.split_at(code.find(char::is_whitespace).unwrap_or(code.len()));
        let rest = rest.trim_start();
        let keyword = first.to_ascii_lowercase();
        let is_note = ["expect", "reach", "never"].contains(&keyword.as_str());
        if is_note || code.is_empty() && !line.trim().is_empty() {
            self.replay.notes.push((self.replay.inputs.end(), line.trim().to_owned()));
        }
        let refuse = |message: &str| self.at(first, Diagnostic::error(message));
        match keyword.as_str() {
            "" => {}
            "expect" | "reach" | "never" if rest.is_empty() => {
                let help = format!("write a test after it, such as `{keyword} find(\"player\").x > 200`");
                let message = if keyword == "expect" { "this expects nothing" } else { "this searches for nothing" };
                return Err(refuse(message).help(help));
            }
            "expect" => self.check(Verb::Expect, number, rest)?,
            "never" => self.check(Verb::Never, number, rest)?,
            "reach" if self.restart => {
                let help = "put a count of ticks, such as `1`, between them";
                return Err(refuse("a `reach` cannot come straight after a `restart`").help(help));
            }
            "reach" => self.check(Verb::Reach, number, rest)?,
            _ if self.has_reach => {
                let help = "the keys that it finds may differ, so use another `reach` to go on";
                return Err(refuse("only `reach`, `never` and `expect` may follow a `reach`").help(help));
            }
            "level" | "seed" | "remember" | "saved" if self.replay.inputs.end() > 0 => {
                return Err(refuse(&format!("`{first}` must come before the first tick")));
            }
            "level" => self.level(rest).map_err(|error| self.at(rest, error))?,
            "seed" if let Ok(seed) = rest.parse() => self.replay.seed = seed,
            "seed" => return Err(self.at(rest, Diagnostic::error("a seed is a whole number, 0 or more"))),
            "restart" if rest.is_empty() => self.restart = true,
            "remember" | "saved" => self.memory(&keyword, rest)?,
            _ => self.ticks(first, rest)?,
        }
        Ok(())
    }

    /// Puts an error at a slice of the replay's text.
    fn at(&self, part: &str, error: Diagnostic) -> Diagnostic {
        let odd = part.chars().find_map(name_character).map(|(name, fix)| format!("there is {name} here: {fix}"));
        error.maybe_help(odd).at_byte(self.source, self.source.span_of(part).start)
    }

    fn level(&mut self, name: &str) -> Outcome<()> {
        let (name, levels) = (name.trim_matches('"'), &self.content.program.levels);
        let in_another_case = || levels.names().find(|level| level.to_lowercase() == name.to_lowercase());
        let found = levels.names().find(|level| *level == name).or_else(in_another_case);
        self.replay.level = Some(found.unwrap_or(name).to_owned());
        found.map_or_else(|| level_named(&self.content.program, name).map(drop), |_| Ok(()))
    }

    fn memory(&mut self, keyword: &str, text: &str) -> Outcome<()> {
        let Some((name, value)) = name_and_value(self.host, text) else {
            let help = format!("write one such as `{keyword} has_dash true`");
            return Err(self.at(text, Diagnostic::error(format!("`{keyword}` needs a name and a value")).help(help)));
        };
        let value = value_of(self.host, value).map_err(|error| self.at(value, error))?;
        let memory = if keyword == "saved" { &mut self.replay.saves } else { &mut self.replay.memory };
        memory.insert_mut(name.into(), value);
        Ok(())
    }

    fn check(&mut self, verb: Verb, line: usize, code: &str) -> Outcome<()> {
        let column = self.source.column_at(self.source.span_of(code).start);
        self.has_reach |= verb == Verb::Reach;
        // Padding keeps the columns, and errors are moved back to the replay's line.
        let alone = Source { path: self.source.path.clone(), text: format!("{}{code}", " ".repeat(column - 1)) };
        let in_replay = |error: Diagnostic| error.moved_to_line(self.source, line);
        let expression = Expectation::compile(self.host, alone).map_err(in_replay)?;
        let mut findings = check_expression(self.host, &self.content.program, &expression.script);
        if verb == Verb::Never {
            findings.extend(check_names(&self.content.program, &expression.script));
        }
        if let Some(error) = findings.into_iter().find(Diagnostic::is_error) {
            return Err(in_replay(error));
        }
        let (after_tick, note) = (self.replay.inputs.end(), self.replay.notes.len() - 1);
        let follows_a_restart = self.restart;
        self.replay.checks.push(Check { verb, expression, follows_a_restart, after_tick, line, column, note });
        Ok(())
    }

    fn ticks(&mut self, count: &str, words: &str) -> Outcome<()> {
        let too_long = || self.at(count, Diagnostic::over_limit("this replay is", "24 hours (5,184,000 ticks)"));
        let ticks: u64 = count.trim_end_matches(',').parse().map_err(|_| {
            let help = match count.trim_matches(|next: char| next.is_ascii_digit()) {
                "" => return too_long(),
                "," | "." => "a count of ticks is a whole number, with no decimal comma or point".to_owned(),
                _ => did_you_mean(count, KEYWORDS)
                    .unwrap_or_else(|| "a line looks like `30 right jump`, and a comment starts with `#`".to_owned()),
            };
            self.at(count, Diagnostic::error(format!("expected a count of ticks, not `{count}`")).help(help))
        })?;
        if ticks > LONGEST - self.replay.inputs.end() {
            return Err(too_long());
        }
        let words = words.split(|next: char| next.is_whitespace() || next == ',').filter(|word| !word.is_empty());
        let input = Input::holding(words.map(|word| self.action(word)).collect::<Outcome<Vec<_>>>()?);
        let restarts = u64::from(ticks > 0 && std::mem::take(&mut self.restart));
        self.replay.inputs.push(&input.restarting(), restarts);
        self.replay.inputs.push(&input, ticks - restarts);
        Ok(())
    }

    fn action(&self, word: &str) -> Outcome<Name> {
        let actions = || self.content.settings.actions();
        let in_another_case = || actions().find(|action| action.as_str().eq_ignore_ascii_case(word));
        actions().find(|action| action.as_str() == word).or_else(in_another_case).ok_or_else(|| {
            let all = format!("the actions are {}", Vec::from_iter(actions().map(Name::as_str)).join(", "));
            let help = did_you_mean(word, actions()).unwrap_or(all);
            self.at(word, Diagnostic::error(format!("there is no action `{word}`")).help(help))
        })
    }
}
