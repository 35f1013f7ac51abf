//! Picks the definitions of the prelude that a program reaches. Each one costs time on every run.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

const FILES: [&str; 4] = [
    include_str!("../prelude/core.py"),
    include_str!("../prelude/calls.py"),
    include_str!("../prelude/lists.py"),
    include_str!("../prelude/formulas.py"),
];

struct Definition {
    name: String,
    source: &'static str,
}

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let mut definitions: Vec<Definition> = Vec::new();
    for file in FILES {
        let module = ruff_python_parser::parse_module(file).expect("the prelude is valid Python");
        for statement in module.suite() {
            let is_new = |name: &&str| definitions.iter().all(|it| it.name != *name);
            if let Some(name) = defined_name(statement).filter(is_new) {
                definitions.push(Definition {
                    name: name.to_owned(),
                    source: &file[statement.range()],
                });
            }
        }
    }
    definitions
});

/// The prelude's `from` imports are there for the type checker alone.
fn defined_name(statement: &Stmt) -> Option<&str> {
    Some(match statement {
        Stmt::FunctionDef(it) => &it.name,
        Stmt::ClassDef(it) => &it.name,
        Stmt::Assign(it) => &it.targets[0].as_name_expr()?.id,
        Stmt::AnnAssign(it) => &it.target.as_name_expr()?.id,
        Stmt::Import(it) => it.names[0].asname.as_ref()?,
        _ => return None,
    })
}

fn private_names(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| word.starts_with('_'))
}

pub fn reached_by(code: &str) -> String {
    let mut reached = BTreeSet::new();
    let mut pending = vec![code];
    while let Some(code) = pending.pop() {
        for name in private_names(code).filter(|name| reached.insert(*name)) {
            pending.extend(
                DEFINITIONS
                    .iter()
                    .filter(|it| it.name == name)
                    .map(|it| it.source),
            );
        }
    }
    let definitions = DEFINITIONS
        .iter()
        .filter(|it| reached.contains(it.name.as_str()));
    definitions.flat_map(|it| [it.source, "\n"]).collect()
}
