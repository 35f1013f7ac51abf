//! Uses a program as a person would, on a scratch copy of the world.

use diorama_sdk::agent::workbench::{self, Trial};
use diorama_sdk::tree::{Action, Fault, Node, Role, Value};
use diorama_sdk::wire::Wire;

use crate::screens;

/// What is typed into an empty box. A program passes if it takes one of them.
const SAMPLE_TEXTS: &[&str] = &["Sample", "12"];

/// Controls of each kind that are tried. A long list repeats the same few.
const MAX_CONTROLS: usize = 16;

/// What using a program showed.
#[derive(Default)]
pub struct Findings {
    /// The first tree, and those after each round of use.
    pub trees: Vec<Node>,
    /// Whether any button changed something.
    pub buttons_work: bool,
    /// What was typed into empty boxes, if there were any.
    pub typed: Option<String>,
}

struct User {
    trial: Trial,
    tree: Node,
    has_rules: bool,
    findings: Findings,
}

/// Draws `program`, shows it to the user, and if `uses_controls`, tries them all.
pub fn exercise(program: &str, uses_controls: bool) -> Result<Findings, Fault> {
    workbench::try_program(program)?.preview();
    let program = screens::all_in_view(program);
    let mut failure = None;
    for sample in SAMPLE_TEXTS {
        let trial = workbench::try_program(&program)?;
        let tree = Node::lift(trial.tree())?;
        let mut user = User {
            findings: Findings {
                trees: vec![tree.clone()],
                ..Findings::default()
            },
            has_rules: program.contains("require("),
            trial,
            tree,
        };
        // An error that the world's inputs already cause would be blamed on every action.
        if !uses_controls || user.tree.first_error().is_some() {
            return Ok(user.findings);
        }
        match user.try_everything(sample) {
            Ok(()) => return Ok(user.findings),
            Err(fault) => failure = failure.or(Some(fault)),
        }
    }
    failure.map_or(Ok(Findings::default()), Err)
}

impl User {
    fn try_everything(&mut self, sample: &str) -> Result<(), Fault> {
        self.press_buttons()?;
        for input in self.controls(Role::TextInput) {
            if input.value.as_text() == Some("") {
                self.act(&input, Some(sample.into()))?;
                self.findings.typed = Some(sample.to_owned());
            }
        }
        self.press_buttons()?;
        for menu in [Role::Select, Role::Radio]
            .map(|role| self.controls(role))
            .concat()
        {
            for option in menu.property("options").items().iter().take(MAX_CONTROLS) {
                self.act(&menu, Some(option.clone()))?;
            }
        }
        for checkbox in [Role::Checkbox, Role::Toggle]
            .map(|role| self.controls(role))
            .concat()
        {
            self.act(
                &checkbox,
                Some(Value::Bool(checkbox.value != Value::Bool(true))),
            )?;
        }
        for (role, value) in [
            (Role::Table, "select 1"),
            (Role::Timer, "1"),
            (Role::Canvas, "click 20 20"),
        ] {
            for target in self.controls(role) {
                self.act(&target, Some(value.into()))?;
            }
        }
        self.press_buttons()
    }

    fn controls(&self, role: Role) -> Vec<Node> {
        let found = self.tree.walk().filter(|node| node.is(role));
        found.take(MAX_CONTROLS).cloned().collect()
    }

    fn press_buttons(&mut self) -> Result<(), Fault> {
        for button in self.controls(Role::Button) {
            self.findings.buttons_work |= self.act(&button, None)?;
            self.findings.trees.push(self.tree.clone());
        }
        Ok(())
    }

    /// Acts on a control unless an earlier action took it away.
    fn act(&mut self, control: &Node, value: Option<Value>) -> Result<bool, Fault> {
        let current = self.tree.control(&control.id.0, value.is_none());
        let Ok(action): Result<Action, _> = current.and_then(|it| it.action(value.as_ref())) else {
            return Ok(false);
        };
        let changed = match self.trial.act(&action.lower()) {
            // A `require` refuses a press in its own words, and names no line.
            Err(refusal) if refusal.line.is_none() && self.has_rules => return Ok(true),
            acted => acted?,
        };
        self.tree = Node::lift(self.trial.tree())?;
        self.tree.first_error().map_or(Ok(changed), Err)
    }
}
