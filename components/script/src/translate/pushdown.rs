//! Turns a simple comprehension over a large list into a query for the host.

use ruff_python_ast::{BoolOp, CmpOp, Comprehension, Expr, Operator, UnaryOp};

use super::Translator;
use super::expressions::is_of_cells;
use super::flow::Names;

/// Calls that may be made once, ahead of the loop, since they have no effect.
const PURE: &[&str] = &[
    "abs()",
    "float()",
    "int()",
    "len()",
    "max()",
    "min()",
    "round()",
    "str()",
    "timedelta()",
    "today()",
    ".day",
    ".days",
    ".lower",
    ".month",
    ".strip",
    ".upper",
    ".year",
];

/// The one loop of a comprehension over a handle.
struct Loop {
    row: String,
    handle: String,
    /// The rows that pass its conditions, given `_rows`.
    native: String,
    /// Its clauses in Python, given `_rows`.
    in_python: String,
}

impl Translator<'_> {
    fn loop_over_handle(&self, loops: &[Comprehension]) -> Option<Loop> {
        let [each] = loops else { return None };
        let row = each.target.as_name_expr()?.id.to_string();
        let mut native = "_rows".to_owned();
        let mut in_python = format!("for {} in _rows", self.expression(&each.target));
        let handle = self.handle(&each.iter)?;
        for condition in &each.ifs {
            native = format!(
                "_select({native}, ['filter', {}])",
                self.query(&row, condition)?
            );
            in_python += &format!(" if ({})", self.expression(condition));
        }
        Some(Loop {
            row,
            handle,
            native,
            in_python,
        })
    }

    /// `[row for row in rows if ...]`, as a handle.
    pub(super) fn pushed_filter(&self, element: &Expr, loops: &[Comprehension]) -> Option<String> {
        let Loop {
            row,
            handle,
            native,
            in_python,
        } = self.loop_over_handle(loops)?;
        let is_filter = element.as_name_expr()?.id.as_str() == row && !loops[0].ifs.is_empty();
        is_filter.then(|| {
            format!(
                "_pushed({handle}, lambda _rows: {native}, lambda _rows: [{} {in_python}])",
                self.expression(element)
            )
        })
    }

    /// The `values` of a comprehension, or their `sum`.
    pub(super) fn pushed(&self, verb: &str, comprehension: &Expr) -> Option<String> {
        let (element, loops) = match comprehension {
            Expr::ListComp(it) => (&*it.elt, &it.generators[..]),
            Expr::Generator(it) => (&*it.elt, &it.generators[..]),
            Expr::SetComp(it) if verb == "values" => (&*it.elt, &it.generators[..]),
            _ => return None,
        };
        let Loop {
            row,
            handle,
            native,
            in_python,
        } = self.loop_over_handle(loops)?;
        let native = format!(
            "_compute({native}, ['{verb}', {}])",
            self.query(&row, element)?
        );
        let total = match verb {
            "sum" if is_of_cells(comprehension) => "_sum_cells",
            "sum" => "_sum",
            _ => "",
        };
        let in_python = format!("{total}([({}) {in_python}])", self.expression(element));
        let kind = if comprehension.is_set_comp_expr() {
            "set"
        } else {
            ""
        };
        Some(format!(
            "({kind}(_pushed({handle}, lambda _rows: {native}, lambda _rows: {in_python})))"
        ))
    }

    /// Python that builds the host's form of an expression over `row`.
    fn query(&self, row: &str, expression: &Expr) -> Option<String> {
        let names = Names::of(expression);
        if !names.read.contains(row) {
            let is_pure = |name: &String| {
                !(name.ends_with("()") || name.starts_with('.'))
                    || (PURE.contains(&name.as_str())
                        && !self.flow.defines(name.trim_end_matches("()")))
            };
            return (names.assigned.is_empty() && names.read.iter().all(is_pure))
                .then(|| format!("['value', ({})]", self.expression(expression)));
        }
        let call = |function: &str, parts: &[&Expr]| {
            let parts: Option<Vec<_>> = parts.iter().map(|part| self.query(row, part)).collect();
            Some(format!("['{function}', {}]", parts?.join(", ")))
        };
        let chain = |function: &str, parts: Vec<String>| {
            parts
                .into_iter()
                .reduce(|a, b| format!("['{function}', {a}, {b}]"))
        };
        match expression {
            Expr::Subscript(it)
                if it.value.as_name_expr()?.id.as_str() == row
                    && it.slice.is_string_literal_expr() =>
            {
                Some(format!("['field', {}]", self.expression(&it.slice)))
            }
            Expr::BoolOp(it) => {
                let parts = it
                    .values
                    .iter()
                    .map(|part| self.query(row, part))
                    .collect::<Option<_>>()?;
                chain(if it.op == BoolOp::And { "and" } else { "or" }, parts)
            }
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => call("not", &[&it.operand]),
            Expr::BinOp(it)
                if [Operator::Add, Operator::Sub, Operator::Mult, Operator::Div]
                    .contains(&it.op) =>
            {
                call(it.op.as_str(), &[&it.left, &it.right])
            }
            Expr::Compare(it) => {
                let operands: Vec<_> = it.operands.iter().collect();
                let link = |(op, pair): (&CmpOp, &[&Expr])| match op {
                    CmpOp::NotIn => Some(format!("['not', {}]", call("in", pair)?)),
                    CmpOp::Is if pair[1].is_none_literal_expr() => call("==", pair),
                    CmpOp::IsNot if pair[1].is_none_literal_expr() => call("!=", pair),
                    CmpOp::Is | CmpOp::IsNot => None,
                    op => call(op.as_str(), pair),
                };
                chain(
                    "and",
                    it.ops
                        .iter()
                        .zip(operands.windows(2))
                        .map(link)
                        .collect::<Option<_>>()?,
                )
            }
            Expr::Tuple(it) => call("tuple", &it.iter().collect::<Vec<_>>()),
            Expr::Attribute(it) if ["year", "month", "day"].contains(&it.attr.as_str()) => {
                call(&it.attr, &[&it.value])
            }
            Expr::Call(it) if it.arguments.keywords.is_empty() => {
                match (&*it.func, &it.arguments.args[..]) {
                    (Expr::Attribute(method), []) if method.attr.as_str() == "lower" => {
                        call("lower", &[&method.value])
                    }
                    (Expr::Name(name), [number])
                        if name.id.as_str() == "abs" && !self.flow.defines("abs") =>
                    {
                        call("abs", &[number])
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
