//! The Python that worlds are written in, and its forgiveness.

use diorama_tree::Role;
use serde_json::json;

use crate::support::world;

fn shows(program: &str, expected: &str) {
    assert_eq!(world(program).texts(), json!([expected]), "{program}");
}

#[test]
fn variables_may_take_the_names_of_functions() {
    shows(
        "text = text('A', 'x')\nother = text('B', 'y')\nshow(text + other)",
        "xy",
    );
    shows(
        "date = date('A', '2027-03-01')\nend = date('B', '2027-03-04')\nshow((end - date).days)",
        "3",
    );
    shows(
        "sum = sum([1, 2])\nid = 4\nlist = state([1])\nshow(sum([sum, id]), len(list))",
        "7 1",
    );
    shows("def show(x):\n    print('own', x)\nshow(1)", "own 1");
}

#[test]
fn modules_work_with_or_without_an_import() {
    let uses = "show(math.floor(2.5), re.sub('a', 'b', 'a'), json.dumps([1]), random.randint(3, 3), datetime.now().year > 2000)";
    shows(uses, "2 b [1] 3 true");
    shows(
        &format!("import math, random, re, json, datetime\n{uses}"),
        "2 b [1] 3 true",
    );
    shows(
        "from datetime import date, datetime\nshow(date(2027, 1, 31) + timedelta(days=1), date.today() == today())",
        "2027-02-01 true",
    );
    shows(
        "import datetime\nshow(datetime.date(2027, 1, 2), datetime.datetime.now().date() == today())",
        "2027-01-02 true",
    );
}

#[test]
fn today_is_the_local_date() {
    let before = jiff::ZonedDateTime::now().date().to_string();
    let shown = world("show(today())").texts();
    assert!(
        shown == json!([before]) || shown == json!([jiff::ZonedDateTime::now().date().to_string()])
    );
}

#[test]
fn del_works_on_items_keys_and_slices() {
    shows(
        "a = [0, 1, 2, 3, 4]\nd = {'x': 1, 'y': 2}\ndel a[0], d['x']\ndel a[1:3]\nshow(a, d)",
        "1, 4 y: 2",
    );
}

#[test]
fn the_rewrite_keeps_the_meaning_of_awkward_layouts() {
    shows(
        "s = '''a\n  b'''  # note\nif s: x = 1; y = 2\nshow(s.split('\\n')[1], x + \\\n  y)",
        "  b 3",
    );
    shows(
        "for i in range(3):\n\tif i == 1:  # why\n\t\t# more\n\t\tcontinue\n\tlast = i\nelse:\n\tshow(last)",
        "2",
    );
    shows(
        "try:\n    x = 1 / 0\nexcept ZeroDivisionError as e:\n    x = 'caught'\nfinally:\n    show(x)",
        "caught",
    );
    shows(
        "def twice(f):\n    return lambda: f() * 2\nif True:\n    @twice\n    def one():\n        return 1\nshow(one())",
        "2",
    );
    shows(
        "class P:\n    def __str__(self):\n        return 'p'\nmatch 2:\n    case 1: show('no')\n    case _:\n        show(P())",
        "p",
    );
    shows(
        "n = 0\nwhile n < 3:\n    n += 1\nshow(f'{n:>3}|{\"é\"!r}', sum(i for i in range(n)))",
        "  3|'é' 3",
    );
    shows(
        "a, b = state(1), state(2)\nc: int = state(3)\nshow(a + b + c)",
        "6",
    );
}

#[test]
fn state_may_be_declared_in_a_function() {
    let world = world(
        "def counter():\n    n = state(0)\n    if button('Add'):\n        n += 1\n    show(n)\ncounter()",
    );
    world.click("Add");
    assert_eq!(world.texts(), json!(["1"]));
}

#[test]
fn inputs_return_the_types_that_a_reader_expects() {
    let world = world(
        "rows = [{'n': 1}, {'n': 2}]\nshow(repr([number('I', 1), number('F', 1.5), slider('S', 0, 1, 0.5), date('D', '2027-01-02').day]))\n\
         show(select('Row', rows) is rows[1], select('Key', {'a': 1}.keys()), select('N', range(3)))",
    );
    for (label, value) in [
        ("I", "4"),
        ("F", "4"),
        ("S", "0.25"),
        ("D", "2027-05-06"),
        ("Row", "n: 2"),
        ("N", "2"),
    ] {
        world.set(label, value);
    }
    assert_eq!(world.texts(), json!(["[4, 4.0, 0.25, 6]", "true a 2"]));
    assert_eq!(world.values(Role::DateInput), json!(["2027-05-06"]));
}

#[test]
fn a_name_in_one_scope_does_not_disturb_another() {
    shows(
        "from dataclasses import dataclass\n@dataclass\nclass T:\n    id: int\nid = 2\nshow(T(id=1).id, id)",
        "1 2",
    );
    shows(
        "def f():\n    sum = 0\n    pi = 3\nshow(list(map(sum, [[1, 2]])), round(pi))",
        "3 3",
    );
    shows(
        "first = max(['a', 'bb'], key=len)\nlen = 5\nshow(first, len, sorted([2], key=lambda len: len))",
        "bb 5 2",
    );
    shows(
        "def label(sum):\n    return sum\nsum = sum([1])\nshow(label(sum), sum([3, 4]))",
        "1 7",
    );
    shows(
        "def apply(progress):\n    return progress(3)\nprint(apply(lambda n: n), isinstance(today(), date), sep='-')",
        "3-true",
    );
}
