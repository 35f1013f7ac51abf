//! What an action keeps, and what the view shows after it.

use diorama_session::{Input, Move};
use diorama_tree::Role;
use serde_json::json;

use crate::support::{try_world, world};

#[test]
fn the_view_above_a_button_shows_the_new_state() {
    let world = world("n = state(0)\nmetric('N', n)\nif button('Add'):\n    n += 1");
    world.click("Add");
    world.click("Add");
    assert_eq!(world.values(Role::Metric), json!([2]));
}

#[test]
fn a_bare_write_does_not_pile_up() {
    let world = world(
        "log = state([])\nvisits = state(0)\nx = text('X')\nlog.append(x)\nvisits += 1\n\
         if button('Keep'):\n    log.append('kept')\n    visits += 10\nshow(log)\nshow(visits)",
    );
    for typed in ["a", "ab", "abc"] {
        world.set("X", typed);
    }
    assert_eq!(world.texts(), json!(["abc", "1"]));
    world.click("Keep");
    world.click("Keep");
    assert_eq!(world.texts(), json!(["kept, kept, abc", "21"]));
}

#[test]
fn a_write_that_waits_for_input_does_not_pile_up_either() {
    let world = world("log = state([])\nx = text('X')\nif x:\n    log.append(x)\nshow(log)");
    world.set("X", "a");
    world.set("X", "ab");
    assert_eq!(world.texts(), json!(["ab"]));
}

#[test]
fn what_an_input_or_a_press_brings_about_further_down_is_kept() {
    let world = world(
        "best = state(0)\nn = state(0)\nlevel = state(1)\nx = number('X', 0)\npressed = button('Go')\n\
         if x > best:\n    best = x\nif pressed:\n    n += 1\nif n == 2:\n    level += 1\n    n = 0\nshow(best, n, level)",
    );
    world.set("X", "9");
    world.set("X", "4");
    (0..3).for_each(|_| world.click("Go"));
    assert_eq!(world.texts(), json!(["9 1 2"]));
}

#[test]
fn a_filter_that_rebinds_a_list_deletes_nothing() {
    let world = world(
        "names = state(['ash', 'elm'])\nquery = text('Search')\nif button('Add'):\n    names.append('alder')\n\
         names = [name for name in names if query in name]\nshow(names)",
    );
    world.set("Search", "a");
    world.click("Add");
    assert_eq!(world.texts(), json!(["ash, alder"]));
    world.set("Search", "");
    assert_eq!(world.texts(), json!(["ash, elm, alder"]));
}

#[test]
fn a_filter_that_rebinds_a_dict_deletes_nothing() {
    let world = world(
        "stock = state({'ash': 1})\nquery = text('Search')\nif button('Add'):\n    stock['elm'] = 2\n\
         stock = {name: n for name, n in stock.items() if query in name}\nshow(stock)",
    );
    world.click("Add");
    world.set("Search", "e");
    world.set("Search", "");
    assert_eq!(world.texts(), json!(["ash: 1, elm: 2"]));
}

#[test]
fn an_input_may_delete_its_own_row() {
    let world = world(
        "jobs = state(['a', 'b'])\nfor job in jobs:\n    if checkbox(job):\n        jobs.remove(job)\nshow(jobs)",
    );
    world.set("a", "true");
    assert_eq!(world.texts(), json!(["b"]));
    assert_eq!(world.values(Role::Checkbox), json!([false]));
}

#[test]
fn what_a_block_shows_stays_in_place_until_the_next_action() {
    let world = world(
        "x = number('X', 2)\nshow('above')\nif button('Double'):\n    show(x * 2)\nelse:\n    show('Press it')\nshow('below')",
    );
    world.click("Double");
    assert_eq!(world.texts(), json!(["above", "4", "below"]));
    world.set("X", "5");
    assert_eq!(world.texts(), json!(["above", "Press it", "below"]));
    world.go(Move::Undo);
    assert_eq!(world.texts(), json!(["above", "4", "below"]));
}

#[test]
fn a_block_shows_through_helpers_into_layouts_and_after_its_row_is_gone() {
    let world = world(
        "rows = state(['a'])\nleft, right = columns(2)\ndef tell(what):\n    with right:\n        show(what)\n\
         for row in rows:\n    if button('Delete'):\n        rows.remove(row)\n        tell('deleted')\n        break",
    );
    world.click("Delete");
    assert_eq!(
        world.nodes(Role::Column)[1].children[0].value,
        "deleted".into()
    );
}

#[test]
fn a_block_that_raises_keeps_nothing_and_names_its_line() {
    let world = world("n = state(0)\nif button('Go'):\n    n += 1\n    n = n / 0\nshow(n)");
    let message = world.act(Input::click("Go")).unwrap_err().to_string();
    assert!(
        message.contains("line 4") && message.contains("ZeroDivisionError"),
        "{message}"
    );
    assert_eq!(world.texts(), json!(["0"]));
    assert_eq!(world.open().log().events().unwrap().len(), 1);
}

#[test]
fn a_block_in_a_function_that_raises_fails_too() {
    let world = world(
        "rows = state([])\ndef main():\n    if button('Go'):\n        rows.append(1)\n        rows[5]\nmain()",
    );
    assert!(
        world
            .act(Input::click("Go"))
            .unwrap_err()
            .to_string()
            .contains("IndexError")
    );
}

#[test]
fn an_input_that_makes_the_program_raise_is_kept_and_all_controls_stay() {
    let world = world(
        "share = 0\nwith card('Bill'):\n    people = number('People', 2)\n    share = 100 / people\n    \
         metric('Share', share)\n    note = text('Note')\nshow(f'{share}')\nif share:\n    show('some')\nshow('end')\nbutton('Last')",
    );
    world.set("People", "0");
    assert_eq!(
        world.values(Role::Error),
        json!(["ZeroDivisionError: division by zero"])
    );
    assert_eq!(world.nodes(Role::Card)[0].children[1].to_json()["line"], 4);
    assert_eq!(
        (world.values(Role::Metric), world.texts()),
        (json!([]), json!(["end"]))
    );
    world.set("Note", "still works");
    world.click("Last");
    world.set("People", "4");
    assert_eq!(
        (world.values(Role::Metric), world.values(Role::Error)),
        (json!([25]), json!([]))
    );
}

#[test]
fn a_button_cannot_store_what_an_error_left_unknown() {
    let world =
        world("log = state([])\nx = 1 / number('X', 1)\nif button('Keep'):\n    log.append(x)");
    world.set("X", "0");
    assert!(
        world
            .act(Input::click("Keep"))
            .unwrap_err()
            .to_string()
            .contains("ZeroDivisionError")
    );
}

#[test]
fn state_follows_the_program_until_an_event_changes_it() {
    let program = |sample: &str| {
        format!(
            "rows = state([{sample}])\ntext('Other')\nif button('Add'):\n    rows.append(9)\nshow(rows)"
        )
    };
    let world = world(&program("1"));
    world.set("Other", "x");
    world.edit(&program("2")).unwrap();
    world.click("Add");
    world.edit(&program("3")).unwrap();
    assert_eq!(world.texts(), json!(["2, 9"]));
}

#[test]
fn an_initial_value_by_chance_is_fixed_once() {
    let world = world(
        "base = random.random()\na = state(base)\nb = state([random.random()])\nbutton('Go')\nshow(a, b)\nshow(base)",
    );
    let before = world.texts();
    world.click("Go");
    assert_eq!(world.texts()[0], before[0]);
    assert_ne!(world.texts()[1], before[1]);
}

#[test]
fn stored_values_come_back_with_their_types() {
    let value = "[1, 1.0, (2, 'a'), {3}, {4: None}, 10**30, today(), datetime(2027, 1, 2, 3, 4), timedelta(hours=-1), float('inf')]";
    let world = world(&format!(
        "x = state(None)\nif button('Go'):\n    x = {value}\nshow(repr(x) == repr({value}))"
    ));
    world.click("Go");
    assert_eq!(world.texts(), json!(["true"]));
}

#[test]
fn a_value_that_would_not_come_back_the_same_fails_the_action_by_name() {
    let header = "from collections import Counter, defaultdict, deque\nclass Thing:\n    pass\nkept = state([])";
    for statement in [
        "kept = Counter('aab')",
        "kept = deque([1])",
        "kept.append({'inner': defaultdict(int)})",
        "kept.append(Thing())",
        "kept = len",
        "kept.append(kept)",
    ] {
        let world = world(&format!("{header}\nif button('Go'):\n    {statement}"));
        let message = world
            .act(Input::click("Go"))
            .expect_err(statement)
            .to_string();
        assert!(
            message.contains("`kept` cannot be stored"),
            "{statement}: {message}"
        );
    }
}

#[test]
fn an_input_inside_a_block_is_explained() {
    let world = world("if button('Add'):\n    name = text('Name')");
    assert!(
        world
            .act(Input::click("Add"))
            .unwrap_err()
            .to_string()
            .contains("above the button")
    );
}

#[test]
fn a_program_that_does_not_draw_is_refused_with_its_line() {
    for (program, complaint) in [
        ("title('a')\nshow(missing)", "line 2: NameError"),
        ("title('a')\nif x\n", "line 2: SyntaxError"),
        ("x = 1\ndef f():\n    yield 1", "line 3"),
        ("number('A', 1, colour='red')", "no parameter `colour`"),
        ("show(state(1))", "name = state(initial)"),
        ("import tkinter", "tkinter"),
        (" \n", "empty"),
    ] {
        let message = try_world(program).err().expect(program).to_string();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn an_input_in_a_filtered_list_deletes_nothing() {
    let world = world(
        "tasks = state([{'n': 'milk', 'done': False}, {'n': 'eggs', 'done': False}])\nquery = text('Search')\n\
         tasks = [t for t in tasks if query in t['n']]\nfor t in tasks:\n    t['done'] = checkbox(t['n'], t['done'])\n\
         show([t['done'] for t in tasks])",
    );
    for (label, value) in [("Search", "milk"), ("milk", "true"), ("Search", "")] {
        world.set(label, value);
    }
    assert_eq!(world.texts(), json!(["true, false"]));
}

#[test]
fn the_rules_hold_inside_functions() {
    let world = world(
        "rows = state(['a', 'b'])\nlog = state([])\ndef note(x):\n    log.append(x)\ndef main():\n    global rows\n    \
         query = text('Q')\n    note('bare')\n    rows = [row for row in rows if query in row]\n    show(rows)\n    \
         show(1 / number('X', 1))\n    if button('Note'):\n        note('pressed')\n    show(log)\nmain()",
    );
    for (label, value) in [("Q", "a"), ("Q", ""), ("X", "0")] {
        world.set(label, value);
    }
    world.click("Note");
    assert_eq!(world.texts(), json!(["a, b", "pressed, bare"]));
    assert_eq!(world.tree().first_error().unwrap().line, Some(11));
}

#[test]
fn a_press_cannot_decide_on_what_an_error_left_unknown() {
    for test in ["not share", "share is not None", "share or False"] {
        let world = world(&format!(
            "n = state(0)\nshare = 1 / number('X', 1)\nif button('Pay'):\n    if {test}:\n        pass\n    n += 1"
        ));
        world.set("X", "0");
        world.act(Input::click("Pay")).expect_err(test);
    }
}

#[test]
fn what_follows_a_test_for_no_press_is_the_block() {
    for body in [
        "if not button('Go'): return\n    rows.append(1)\n    show(1 / x)",
        "if not button('Go'): pass\n    else: rows.append(1); show(1 / x)",
    ] {
        let world = world(&format!(
            "rows = state([])\nx = number('X', 0)\ndef panel():\n    {body}\npanel()\nmetric('N', len(rows))"
        ));
        world.act(Input::click("Go")).expect_err(body);
        world.set("X", "2");
        world.click("Go");
        assert_eq!(
            (world.texts(), world.values(Role::Metric)),
            (json!(["0.5"]), json!([1]))
        );
    }
}

#[test]
fn a_press_keeps_what_the_end_of_the_program_writes_through_another_name() {
    for ending in [
        "for row in rows:\n    if row['n'] < n:\n        row['n'] = n",
        "other = rows\nif len(rows) < 2 * n:\n    other += [{'n': n}]",
        "if n and not parts:\n    parts.append(n)",
    ] {
        let world = world(&format!(
            "rows = state([{{'n': 0}}])\nn = state(0)\nparts = []\nif button('Go'):\n    n += 1\n    rows[0]['parts'] = parts\n{ending}\nshow(n)"
        ));
        world.click("Go");
        assert_ne!(
            world.rows("rows"),
            json!([{"n": 0, "parts": []}]),
            "{ending}"
        );
    }
}
