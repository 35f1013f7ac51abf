//! Forms: which button submits one, what keeps it from that, and what it then clears.

use diorama_sdk::tree::{Node, NodeId, Role, Value};

fn problem(input: &Node) -> Option<String> {
    let verb = match input.role()? {
        _ if !input.property("required").is_true() || input.is_disabled() => return None,
        Role::PasswordInput if input.property("filled").is_true() => return None,
        Role::Checkbox | Role::Toggle if !input.value.is_true() => "must be ticked",
        Role::Rating if input.value == Value::Int(0) => "is required",
        _ if input.value.to_string().trim().is_empty() => "is required",
        _ => return None,
    };
    Some(format!("{} {verb}", input.label))
}

/// Gives each input of a form its `problem`, and its submitting buttons all the `problems`.
pub fn check(form: &mut Node) {
    let mut problems = Vec::new();
    let mut is_submitted = form.walk().any(|it| it.property("submits").is_true());
    form.visit(&mut |node| {
        if let Some(problem) = problem(node) {
            node.set("problem", problem.as_str());
            problems.push(problem.into());
        }
        if !is_submitted && node.is(Role::Button) && *node.property("submits") == Value::None {
            node.set("submits", true);
            is_submitted = true;
        }
    });
    problems.extend_from_slice(form.property("problems").items());
    form.visit(&mut |node| {
        if node.property("submits").is_true() && !problems.is_empty() {
            node.set("problems", problems.clone());
        }
    });
}

/// The inputs that a press of `button` empties.
pub fn cleared_by<'t>(tree: &'t Node, button: &NodeId) -> impl Iterator<Item = &'t Node> {
    let submits = move |it: &Node| it.id == *button && it.property("submits").is_true();
    let forms = tree.walk().filter(move |it| {
        it.is(Role::Form) && it.property("clear").is_true() && it.walk().any(submits)
    });
    forms
        .flat_map(Node::controls)
        .filter(|it| !it.is(Role::Button))
}
