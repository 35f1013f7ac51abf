//! Marks each turn of a loop that draws controls with the row that it is about.

use ruff_python_ast::{Expr, Stmt, StmtFor, StmtWhile};
use ruff_text_size::Ranged;

use super::Translator;
use super::flow::Names;
use super::statements::{Place, header_range};

impl Translator<'_> {
    pub(super) fn for_loop(&mut self, statement: &Stmt, each: &StmtFor, place: Place) {
        let header = header_range(each.start(), &each.body);
        let row = self.row(&each.target, &each.iter, &Names::of(statement));
        if !self.draws_controls(&each.body) {
            self.header(statement, header, None, place);
            self.body(&each.body, place.deeper());
        } else if each.target.is_name_expr() && each.orelse.is_empty() {
            // The usual loop takes one call into Rust for each turn, where `_Row` takes two.
            let (inside, item) = (
                place.deeper(),
                row.split_once(", ").map_or("None", |(_, item)| item),
            );
            self.emit(place.depth, 0, "_host_begin_loop()");
            self.emit(place.depth, 0, "try:");
            self.header(statement, header, None, inside);
            self.emit(
                inside.depth + 1,
                0,
                &format!("_host_next_row({row}, [_id({item})])"),
            );
            self.body(&each.body, inside.deeper());
            self.emit(place.depth, 0, "finally:");
            self.emit(inside.depth, 0, "_host_end_loop()");
        } else {
            // The row may be the very tuple that the loop takes apart.
            let (line, source) = (self.line(each.start()), self.expression(&each.iter));
            self.emit(place.depth, line, &format!("for _item in ({source}):"));
            self.emit(
                place.depth + 1,
                line,
                &format!("({}) = _item", self.expression(&each.target)),
            );
            self.keyword_clause(
                &format!("with _Row({row}, *_sequences(_item)):"),
                &each.body,
                place.deeper(),
            );
        }
        self.keyword_clause("else:", &each.orelse, place);
    }

    pub(super) fn while_loop(&mut self, statement: &Stmt, repeat: &StmtWhile, place: Place) {
        self.header(
            statement,
            header_range(repeat.start(), &repeat.body),
            Some(&repeat.test),
            place,
        );
        let tested = Names::of(&*repeat.test).read;
        let indexed = self.indexed_list(&Names::of(statement), |index| tested.contains(index));
        match indexed.filter(|_| self.draws_controls(&repeat.body)) {
            Some((list, index)) => {
                let item = self.item_at(&list, &self.variable(&index, repeat.start()));
                self.keyword_clause(
                    &format!("with _Row({list:?}, {item}):"),
                    &repeat.body,
                    place.unguarded().deeper(),
                );
            }
            None => self.body(&repeat.body, place.unguarded().deeper()),
        }
        self.keyword_clause("else:", &repeat.orelse, place);
    }

    fn draws_controls(&self, body: &[Stmt]) -> bool {
        body.iter()
            .any(|statement| self.flow.controls.reach(statement))
    }

    /// The first state list that `inside` indexes with a variable that counts, and that variable.
    fn indexed_list(
        &self,
        inside: &Names,
        counts: impl Fn(&str) -> bool,
    ) -> Option<(String, String)> {
        let mut indexed = inside.indexed.iter();
        indexed
            .find(|(list, index)| self.flow.state_names.contains(list) && counts(index))
            .cloned()
    }

    fn item_at(&self, list: &str, index: &str) -> String {
        format!("_item_at({}, {index})", self.whole(list))
    }

    /// The arguments of `_Row` for a loop: the lists that it reads, and what may identify its row.
    pub(super) fn row(&self, target: &Expr, source: &Expr, inside: &Names) -> String {
        let read = Names::of(source).read;
        let mut lists: Vec<_> = read.intersection(&self.flow.state_names).cloned().collect();
        let mut variables = Vec::new();
        let mut pending = vec![target];
        while let Some(target) = pending.pop() {
            match target {
                Expr::Name(_) => variables.push(self.expression(target)),
                Expr::Tuple(parts) => pending.extend(parts.iter().rev()),
                _ => {}
            }
        }
        if read.contains("enumerate()") && variables.len() > 1 {
            variables.remove(0);
        } else if let ([index], true) = (&mut variables[..], read.contains("range()")) {
            let measured = lists.first().filter(|_| read.contains("len()")).cloned();
            if let Some(list) = measured.or(self
                .indexed_list(inside, |it| it == index)
                .map(|(list, _)| list))
            {
                *index = self.item_at(&list, index);
                lists = vec![list];
            }
        }
        [format!("{:?}", lists.join(" "))]
            .into_iter()
            .chain(variables)
            .collect::<Vec<_>>()
            .join(", ")
    }
}
