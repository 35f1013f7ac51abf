//! Large lists stay with the host, and behave as small ones do.

use diorama_session::{Input, Origin};
use diorama_tree::{Role, State};
use serde_json::{Value as Json, json};

use crate::support::{Tested, wait, world};

const COUNT: usize = 1200;

fn csv(count: usize) -> String {
    let line = |n: usize| {
        format!(
            "2026-{:02}-{:02},Item {n},{},{}.{:02}\n",
            n % 12 + 1,
            n % 28 + 1,
            ["a", "B", "c"][n % 3],
            n % 90,
            n % 100
        )
    };
    format!(
        "day,item,kind,amount\n{}",
        (0..count).map(line).collect::<String>()
    )
}

fn large() -> Tested {
    let world = world("rows = state([])");
    world.import(&csv(COUNT), "rows", None).unwrap();
    world
}

/// A list that a lambda reads is copied into Python whole, which gives the answer to compare with.
fn both_ways(body: &str, then: impl Fn(&Tested)) -> Json {
    let [handle, whole] = ["", "unused = lambda: rows\n"].map(|reader| {
        let world = large();
        world
            .edit(&format!("rows = state([])\n{reader}{body}"))
            .unwrap();
        then(&world);
        json!([world.texts(), world.rows("rows")])
    });
    assert_eq!(handle, whole, "{body}");
    handle
}

#[test]
fn every_way_of_reading_gives_what_python_gives() {
    let expressions = [
        "len(rows), bool(rows), not rows, rows[0], rows[-1], rows[5:7], rows[-2:], rows[7:3], rows[::500]",
        "total(rows, 'amount'), average(where(rows, kind='B'), 'amount'), len(where(rows, 'amount', 'between', (1, 2)))",
        "len(where(rows, 'day', '>=', '2026-12-01')), len(where(rows, 'kind', 'in', ['a', 'c'])), len(search(rows, 'item 11'))",
        "group(rows, 'kind'), group(rows, 'day', 'amount', period='month'), group(rows, 'kind', 'amount', 'max')",
        "distinct(rows, 'kind'), column(order(rows, 'amount', True)[:3], 'item')",
        "sum(r['amount'] for r in rows if r['kind'] == kind or r['day'].month == 2)",
        "sum(1 for r in rows if 'm 7' in r['item'].lower() and not r['amount'] < 5)",
        "sum([r['amount'] * 2 - 1 for r in rows if 3 < r['amount'] <= 4 if r['kind'] not in ('a',)])",
        "len([r for r in rows if r['day'] >= date(2026, 6, 1)]), len([r for r in rows if r['day'] == '2026-01-01'])",
        "max(r['amount'] for r in rows), sorted({r['kind'] for r in rows}), [(r['item'], r['day']) for r in rows[:2]]",
        "max('aBc', key=lambda it: total(where(rows[:9], kind=it), 'amount')), sorted('cBa', key=lambda it: len(where(rows, kind=it)))",
        "sum(len(r['item']) for r in rows), sorted(rows, key=lambda r: -r['amount'])[0], isinstance(rows, list)",
        "(rows if kind == 'z' else where(rows, kind=kind))[1], rows[0] is rows[0], rows[3] in rows, next(r['item'] for r in rows)",
    ];
    let body: String = expressions
        .iter()
        .map(|it| format!("show(repr(({it})))\n"))
        .collect();
    let seen = both_ways(&format!("kind = 'a'\n{body}"), |_| {});
    assert_eq!(seen[0].as_array().unwrap().len(), expressions.len());
    // One at a time, so that no expression has the list copied for the next.
    let world = large();
    for (expression, expected) in expressions.iter().zip(seen[0].as_array().unwrap()) {
        world
            .edit(&format!(
                "rows = state([])\nkind = 'a'\nshow(repr(({expression})))"
            ))
            .unwrap();
        assert_eq!(&world.texts()[0], expected, "{expression}");
    }
}

#[test]
fn a_comprehension_raises_what_python_raises() {
    let error = large()
        .edit("rows = state([])\nshow(sum(r['amont'] for r in rows))")
        .unwrap_err();
    assert!(
        error.to_string().contains("line 2: KeyError: 'amont'"),
        "{error}"
    );
}

#[test]
fn every_way_of_writing_stores_what_python_would() {
    for statement in [
        "new = {'item': 'x', 'amount': 1}; rows.append(new); new['amount'] = 2; rows.append({'amount': total(rows, 'amount')})",
        "rows[3]['amount'] = 0; rows[4]['amount'] = total(rows, 'amount')",
        "for r in where(rows, kind='a'): r['amount'] += 1",
        "rows.append({'amount': 1}); rows.pop(0); rows.append({'amount': 2})",
        "some = [r for r in rows if r['amount'] < 1]; rows.remove(some[1]); show(len(some))",
        "rows = [r for r in rows if r['kind'] != 'B']",
        "rows = order(rows, 'amount')",
        "rows[0] = {'amount': 5}; del rows[1]",
        "rows += [{'amount': 1}]",
        "rows.clear()",
        "rows.reverse(); rows[0]['amount'] = 7; rows.append(rows[5])",
    ] {
        let seen = both_ways(
            &format!("if button('Go'):\n    {statement}\nshow(len(rows), total(rows, 'amount'))"),
            |world| world.click("Go"),
        );
        assert_ne!(seen[1], large().rows("rows"), "{statement}");
    }
}

#[test]
fn a_write_on_every_run_and_a_filter_change_nothing() {
    let seen = both_ways(
        "q = text('Q')\nrows.append({'item': q})\nrows = [r for r in rows if q in r['item']]\nshow(len(rows))",
        |world| world.set("Q", "Item 119"),
    );
    assert_eq!(seen[1].as_array().unwrap().len(), COUNT);
}

#[test]
fn adding_a_row_logs_only_that_row() {
    let world = large();
    world
        .edit("rows = state([])\nif button('Add'):\n    rows.append({'amount': 1})\ntable(rows)")
        .unwrap();
    let (before, size): (State, _) = (
        world.open().state().clone(),
        world.path.metadata().unwrap().len(),
    );
    world.click("Add");
    assert_eq!(before.changes_to(world.open().state()).len(), 1);
    assert!(world.path.metadata().unwrap().len() <= size + 8192);
}

#[test]
fn a_table_of_a_selection_is_sorted_searched_selected_and_edited_in_full() {
    let world = large();
    let program = "rows = state([])\nrow = table(where(rows, kind='c'), select=True)\nshow(row and row['item'])\nfor r in rows[:2]:\n    if button('Drop'):\n        rows.remove(r)";
    wait(world.open().edit(Origin::Program(program.to_owned()))).unwrap();
    for command in [
        "sort item descending",
        "search item 119",
        "select 2",
        "edit 2 item=Item 119 renamed",
    ] {
        world.act(Input::set("rows", command)).unwrap();
    }
    assert_eq!(
        (world.nodes(Role::Table)[0].rows().len(), world.texts()),
        (5, json!(["Item 119 renamed"]))
    );
    world.click(&world.id(Role::Button, 1));
    let rows = world.rows("rows");
    assert_eq!(
        json!([rows[1]["item"], rows[1195]["item"]]),
        json!(["Item 2", "Item 119 renamed"])
    );
}

#[test]
fn money_adds_up_to_the_cent() {
    let world = world(
        "rows = state([])\nshow(repr([total(rows, 'amount'), sum(r['amount'] for r in rows), sum(r.get('amount') for r in rows)]))",
    );
    world
        .import(
            &format!(
                "amount\n9000000000.10\n{}-9000000000.00\n",
                "0.10\n".repeat(30_000)
            ),
            "rows",
            None,
        )
        .unwrap();
    assert_eq!(world.texts(), json!(["[3000.1, 3000.1, 3000.1]"]));
}
