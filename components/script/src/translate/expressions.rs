//! Rewrites expressions. Whatever needs no change is copied from the source.

use diorama_sdk::tree::CanvasEvent;
use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal, walk_node};
use ruff_python_ast::{AnyNodeRef, Comprehension, Expr, ExprCall, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::Translator;
use super::flow::Names;
use crate::functions::{CONTROLS, Function};

/// Built-in functions whose names people give to variables.
pub const BUILTINS: &[&str] = &[
    "abs", "all", "any", "bin", "dict", "filter", "float", "format", "hash", "hex", "id", "int",
    "len", "list", "map", "max", "min", "next", "oct", "range", "repr", "reversed", "round", "set",
    "sorted", "str", "sum", "tuple", "type", "zip",
];

/// Class methods of `date` and `datetime`, which work however those were imported or reused.
const CONSTRUCTORS: &[&str] = &[
    "today",
    "now",
    "strptime",
    "fromisoformat",
    "fromtimestamp",
    "fromordinal",
    "combine",
];

/// The outermost expressions of a node, but for those in the statements under it.
struct Children<'a> {
    root: AnyNodeRef<'a>,
    found: Vec<&'a Expr>,
}

impl<'a> SourceOrderVisitor<'a> for Children<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        if node.is_statement() && !node.ptr_eq(self.root) {
            TraversalSignal::Skip
        } else {
            TraversalSignal::Traverse
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.found.push(expression);
    }
}

impl Translator<'_> {
    /// The source of `range`, a part of `node`, with its expressions passed through `rewrite`.
    pub(super) fn splice<'n>(
        &self,
        node: impl Into<AnyNodeRef<'n>>,
        range: TextRange,
        rewrite: impl Fn(&Expr) -> String,
    ) -> String {
        let root = node.into();
        let mut children = Children {
            root,
            found: Vec::new(),
        };
        walk_node(&mut children, root);
        let mut text = String::new();
        let mut copied = range.start();
        for child in children.found {
            if range.contains_range(child.range()) && child.start() >= copied {
                text += &self.source[TextRange::new(copied, child.start())];
                text += &rewrite(child);
                copied = child.end();
            }
        }
        text + &self.source[TextRange::new(copied, range.end())]
    }

    /// The name under which a global variable runs. One called `sum` must not hide the function.
    pub(super) fn global(&self, name: &str) -> String {
        match BUILTINS.contains(&name) && self.scopes.is_global(name) {
            true => format!("{name}_"),
            false => name.to_owned(),
        }
    }

    pub(super) fn variable(&self, name: &str, at: TextSize) -> String {
        match self.scopes.is_local(name, at) {
            true => name.to_owned(),
            false => self.global(name),
        }
    }

    pub(super) fn expression(&self, expression: &Expr) -> String {
        if let Some(rewritten) = self.on_handle(expression) {
            return rewritten;
        }
        let rewritten = match expression {
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => Some(self.test(expression)),
            Expr::Name(name) => Some(self.variable(&name.id, name.start())),
            Expr::Call(call) => self.call(call),
            Expr::Attribute(attribute) => {
                let member = attribute.attr.as_str();
                match attribute.value.as_name_expr().map(|name| name.id.as_str()) {
                    Some(class @ ("date" | "datetime")) if CONSTRUCTORS.contains(&member) => {
                        Some(format!("_datetime.{class}.{member}"))
                    }
                    // Monty has no methods as values.
                    Some("str") if !self.scopes.is_global("str") => {
                        Some(format!("(lambda _it, *_more: _it.{member}(*_more))"))
                    }
                    _ => None,
                }
            }
            Expr::ListComp(it) => Some(self.comprehension(expression, &it.generators)),
            Expr::DictComp(it) => Some(self.comprehension(expression, &it.generators)),
            Expr::Generator(it) => Some(self.comprehension(expression, &it.generators)),
            Expr::BoolOp(_) | Expr::Compare(_) | Expr::UnaryOp(_) => {
                Some(self.splice(expression, expression.range(), |part| self.known(part)))
            }
            Expr::If(choice) => Some(self.splice(expression, expression.range(), |part| {
                self.part_or_test(part, Some(&choice.test))
            })),
            _ => None,
        };
        rewritten.unwrap_or_else(|| {
            self.splice(expression, expression.range(), |part| self.expression(part))
        })
    }

    pub(super) fn part_or_test(&self, part: &Expr, test: Option<&Expr>) -> String {
        match test.is_some_and(|test| test.range() == part.range()) {
            true => self.test(part),
            false => self.expression(part),
        }
    }

    /// Monty takes any object as true, so a test on a lone variable asks whether it is known.
    pub(super) fn known(&self, part: &Expr) -> String {
        match part.is_name_expr() {
            true => format!("_known({})", self.expression(part)),
            false => self.expression(part),
        }
    }

    fn call(&self, call: &ExprCall) -> Option<String> {
        let arguments = |rewrite: &dyn Fn(&Expr) -> String| {
            self.splice(&call.arguments, call.arguments.range(), rewrite)
        };
        // A parameter may hold a function, though not one that is given a label.
        let has_label = call
            .arguments
            .args
            .first()
            .is_some_and(Expr::is_string_literal_expr);
        let is_own = |name: &str| {
            self.flow.defines(name) || (!has_label && self.scopes.is_parameter(name, call.start()))
        };
        let name = match (&*call.func, &call.arguments.args[..]) {
            (Expr::Name(name), _) if !is_own(&name.id) => name.id.as_str(),
            (Expr::Attribute(method), [item @ Expr::Name(_)])
                if method.attr.as_str() == "remove" =>
            {
                let (items, item) = (self.expression(&method.value), self.expression(item));
                return Some(format!("_remove(({items}), {item})"));
            }
            (Expr::Attribute(method), [_, _, ..])
                if method.attr.as_str() == "sub" && !self.flow.defines("sub") =>
            {
                let owner = match self.expression(&method.value) {
                    module if module == "re" => String::new(),
                    pattern => format!("({pattern}), "),
                };
                return Some(format!(
                    "_sub({owner}{}",
                    &arguments(&|it| self.expression(it))[1..]
                ));
            }
            _ => return None,
        };
        if let Some(function) = Function::named(if name == "print" { "show" } else { name }) {
            let position = function.parameters().position(|it| it == "value");
            let given =
                position.and_then(|position| call.arguments.find_argument_value("value", position));
            let follows = |it: &&Expr| function.group == CONTROLS && self.flow.by_user.reach(*it);
            let followed = given.filter(follows).map(Ranged::range);
            let argument = |argument: &Expr| match self.expression(argument) {
                text if argument.is_literal_expr()
                    || argument.is_starred_expr()
                    || (argument.is_f_string_expr() && Some(argument.range()) != followed) =>
                {
                    text
                }
                text if Some(argument.range()) == followed => format!("(..., _plain({text}))"),
                text => format!("_plain({text})"),
            };
            let mut arguments = arguments(&argument);
            if let Some(working) = (name == "metric").then(|| self.working(call)).flatten() {
                arguments = format!(
                    "{}, _working={working})",
                    arguments[..arguments.len() - 1]
                        .trim_end()
                        .trim_end_matches(',')
                );
            }
            return Some(match name {
                "metric" if call.arguments.find_argument("format", 3).is_some() => {
                    format!("_formatted_metric{arguments}")
                }
                "canvas" => {
                    let mut events = CanvasEvent::POINTER
                        .into_iter()
                        .chain(["key"])
                        .collect::<Vec<_>>();
                    events.retain(|event| self.flow.reads(&format!(".{event}")));
                    format!("_canvas({events:?}, {}", &arguments[1..])
                }
                _ => format!("_ui_{}{arguments}", function.name()),
            });
        }
        let callee = match name {
            "datetime" => "_datetime.datetime",
            "next" => "_next",
            "sorted" | "max" | "min"
                if call.arguments.args.len() == 1
                    && call
                        .arguments
                        .find_keyword("key")
                        .is_some_and(|key| self.flow.helpers.reach(&key.value)) =>
            {
                return Some(format!(
                    "_by_key({name}, {}",
                    &arguments(&|it| self.expression(it))[1..]
                ));
            }
            "sum"
                if matches!(&call.arguments.args[..], [terms] if is_of_cells(terms))
                    && call.arguments.keywords.is_empty() =>
            {
                "_sum_cells"
            }
            "sum"
                if call.arguments.len() == 1
                    && !call.arguments.args.iter().any(Expr::is_starred_expr) =>
            {
                "_sum"
            }
            builtin if BUILTINS.contains(&builtin) => builtin,
            _ => return None,
        };
        let key = call.arguments.find_keyword("key").map(|it| &it.value);
        let argument = |it: &Expr| match key {
            Some(key @ Expr::Attribute(_)) if key.range() == it.range() => {
                format!("lambda _key: {}(_key)", self.expression(it))
            }
            _ => self.expression(it),
        };
        Some(format!("{callee}{}", arguments(&argument)))
    }

    fn comprehension(&self, whole: &Expr, loops: &[Comprehension]) -> String {
        self.splice(whole, whole.range(), |part| {
            let text = self.expression(part);
            let is_source = loops.iter().any(|it| it.iter.range() == part.range());
            if is_source || !self.flow.controls.reach(part) {
                return text;
            }
            // A filter sees the loops before it; the element, which comes first, sees them all.
            let around = loops
                .iter()
                .filter(|it| it.start() < part.start() || part.end() <= loops[0].start());
            around.rev().fold(text, |inner, it| {
                format!(
                    "_in_row(lambda: ({inner}), {})",
                    self.row(&it.target, &it.iter, &Names::of(whole))
                )
            })
        })
    }
}

/// Whether a comprehension gives a field of each row, in which a cell may be empty.
pub(super) fn is_of_cells(terms: &Expr) -> bool {
    let element = match terms {
        Expr::Generator(it) => &it.elt,
        Expr::ListComp(it) => &it.elt,
        _ => return false,
    };
    element
        .as_subscript_expr()
        .is_some_and(|it| it.slice.is_string_literal_expr())
}
