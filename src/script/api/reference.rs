//! The API's declarations as documents.

use super::catalogue::{GROUPS, all_functions};
use super::declaration::Binding;
use super::fields::BUILT_IN_FIELDS;
use crate::script::hooks::HOOKS;

const RHAI_MATHS: &str = "Rhai's own `abs sign min max floor ceiling round to_int sqrt exp ln log hypot sin cos tan asin acos \
    atan to_radians to_degrees PI` take whole and decimal numbers alike. `atan(y, x)` gives a direction, in radians.";

/// A Rhai definitions file, for editors. No name in it may be one of Rhai's reserved words, such as `default`.
pub fn definitions() -> String {
    let mut lines = vec!["/// The pixelstep script API.".to_owned(), "module static;".to_owned()];
    let mut add = |doc: &str, signatures: Vec<String>| {
        lines.extend(signatures.into_iter().map(|signature| format!("\n/// {doc}\nfn {signature};")));
    };
    // Rhai reserves the word `spawn`, so no definitions file can declare it.
    let (undeclarable, functions): (Vec<_>, Vec<_>) = all_functions().partition(|binding| binding.name == "spawn");
    for binding in functions {
        let receivers: &[bool] = if binding.on_entity { &[false, true] } else { &[false] };
        let forms = receivers
            .iter()
            .flat_map(|&is_method| binding.argument_counts().map(move |count| signature(binding, is_method, count)));
        add(binding.declaration.doc, forms.collect());
    }
    for field in BUILT_IN_FIELDS {
        let (name, of_type) = (field.name, field.of_type.rhai_name());
        let setter = field.set.map(|_| format!("set {name}(entity: Entity, value: {of_type})"));
        add(field.doc, [format!("get {name}(entity: Entity) -> {of_type}")].into_iter().chain(setter).collect());
    }
    lines
        .extend(undeclarable.iter().map(|binding| format!("\n// fn {}: {}", binding.usage(), binding.declaration.doc)));
    lines.push("\n// Hooks, which a kind's script may define:".to_owned());
    lines.extend(HOOKS.into_iter().map(|(signature, doc)| format!("//   fn {signature}: {doc}")));
    lines.join("\n") + "\n"
}

fn signature(binding: &Binding, is_method: bool, count: usize) -> String {
    let parameters = binding.parameters[..count].iter().map(|parameter| {
        format!("{}: {}", parameter.name.replace("default", "otherwise"), parameter.of_type.rhai_name())
    });
    let parameters: Vec<_> = is_method.then(|| "entity: Entity".to_owned()).into_iter().chain(parameters).collect();
    let returns = binding.returns.map(|returns| format!(" -> {returns}")).unwrap_or_default();
    format!("{}({}){returns}", binding.name, parameters.join(", "))
}

/// The manual's reference page, in Markdown.
pub fn reference_page() -> String {
    let table = |title: &str, text: &str, heading: &str, rows: Vec<(String, &str)>| {
        let rows: String = rows.iter().map(|(name, doc)| format!("| {name} | {doc} |\n")).collect();
        format!("## {title}\n\n{text}{}| {heading} |\n|---|---|\n{rows}", if text.is_empty() { "" } else { "\n\n" })
    };
    let fields = BUILT_IN_FIELDS
        .iter()
        .map(|field| (format!("`{}`{}", field.name, if field.set.is_none() { " (read-only)" } else { "" }), field.doc));
    let own_fields = "Any other name is the script's own. It is made by assignment; holds a number, bool, string, array, map, entity \
        or `()`; and is an error to read before that.";
    let mut sections = vec![
        "# Script reference\n\n<!-- Generated: pixelstep api --markdown > docs/reference.md -->\n\n\
         A function marked † acts on an entity. Bare, that is the one whose hook is running; it is also a method of any \
         entity, as in `other.move_x(2, true)`. \
         Numbers may be whole or decimal, and a decimal position is rounded half to even.\n"
            .to_owned(),
        table("Hooks", "All are optional.", "Hook | When", HOOKS.into_iter().map(|(signature, doc)| (format!("`{signature}`"), doc)).collect()),
        table("Fields", own_fields, "Field | Meaning", fields.collect()),
    ];
    for (group, _) in GROUPS {
        let rows = all_functions().filter(|binding| binding.group == group).map(|binding| {
            (format!("`{}`{}", binding.usage(), if binding.on_entity { " †" } else { "" }), binding.declaration.doc)
        });
        let text = if group == "Maths" { RHAI_MATHS } else { "" };
        sections.push(table(group, text, "Function | Meaning", rows.collect()));
    }
    sections.join("\n")
}
