//! Refuses a call such as `push(this.list, 2)`, whose change would be lost, and gives the line to write.

use super::checker::Checker;
use crate::files::Diagnostic;
use crate::script::CallOnCopy;

pub fn check_call_on_copy(checker: &mut Checker, CallOnCopy { name, is_on_a_constant, start }: &CallOnCopy) {
    if checker.has_helper(name) {
        return;
    }
    let source = &checker.script.source;
    let arguments = &source.text[source.offset(start.line().unwrap_or(1), start.position().unwrap_or(1))..];
    let item = up_to_the_end(arguments, &[',']);
    let others = up_to_the_end(arguments, &[])[item.len()..].trim_start_matches(',').trim();
    let help = match is_on_a_constant {
        true => "a constant cannot be changed: copy it into a field or a `let` first".to_owned(),
        false => format!("write `{}.{name}({others})`", item.trim()),
    };
    let error = Diagnostic::error(format!("`{name}` would change only a copy of `{}`", item.trim()));
    checker.report(*start, error.help(help));
}

/// Up to the bracket that closes the call that `text` is inside, or to an earlier one of `ends`.
fn up_to_the_end<'t>(text: &'t str, ends: &[char]) -> &'t str {
    let (mut depth, mut is_quoted) = (0, false);
    let end = text.find(|next: char| {
        is_quoted ^= next == '"';
        depth += i32::from(!is_quoted) * (i32::from("([{".contains(next)) - i32::from(")]}".contains(next)));
        depth < 0 || depth == 0 && !is_quoted && ends.contains(&next)
    });
    &text[..end.unwrap_or(text.len())]
}
