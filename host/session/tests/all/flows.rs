//! Forms, pages and dialogs.

use diorama_session::{Input, Move};
use diorama_tree::Role;
use serde_json::json;

use crate::support::{Tested, wait, world};

fn open(world: &Tested) -> Vec<String> {
    let tree = world.tree();
    tree.walk()
        .filter(|it| it.property("open").is_true())
        .map(|it| it.label.clone())
        .collect()
}

#[test]
fn a_form_is_refused_until_it_is_valid_and_is_then_cleared() {
    let world = world(
        r#"rows = state([])
note = text("Note")
with form():
    item = text("Item", required=True)
    amount = number("Amount", 0)
    require(amount > 0, "The amount must be above zero")
    if button("Add"):
        rows.append([item, amount])
    button("Help")"#,
    );
    world.set("Note", "outside");
    world.set("Item", " ");
    assert_eq!(
        world.refusal(Input::click("Add")),
        "`Add` cannot be pressed yet: Item is required; The amount must be above zero"
    );
    world.set("Item", "Tea");
    world.set("Amount", "3");
    world.click("Help");
    world.click("Add");
    assert_eq!(
        (world.rows("rows"), world.values(Role::TextInput)),
        (json!([["Tea", 3]]), json!(["outside", ""]))
    );
    world.go(Move::Undo);
    assert_eq!(
        (world.rows("rows"), world.values(Role::NumberInput)),
        (json!([]), json!([3]))
    );
}

#[test]
fn a_requirement_under_a_button_fails_the_press_in_its_own_words() {
    let world = world(
        "n = state(0)\nif button('Take'):\n    n -= 1\n    require(n >= 0, 'There is none left')\nmetric('N', n)",
    );
    assert!(
        world
            .refusal(Input::click("Take"))
            .ends_with("nothing was changed: There is none left")
    );
}

const SHOP: &str = r#"stock = state([{"name": "Cup"}, {"name": "Jug"}])
with page("List"):
    query = text("Search")
    item = table(stock, select=True)
    if item:
        go("Detail")
with page("Detail"):
    show(item["name"], query)
    if button("Buy"):
        go("Checkout")
    if button("Delete"):
        go("Sure?")
    if button("Back"):
        back()
with page("Checkout"):
    if button("Back"):
        back()
    if button("Done"):
        go("List")
    if button("Lost"):
        go("Nowhere")
with dialog("Sure?"):
    if button("Yes"):
        stock.remove(item)
        go("List")
"#;

#[test]
fn pages_share_their_state_and_only_the_open_one_shows() {
    let world = world(SHOP);
    world.set("Search", "j");
    assert!(world.refusal(Input::click("Buy")).contains("no control"));
    world.set("stock", "select 2");
    assert_eq!(
        (open(&world), world.texts()),
        (vec!["Detail".to_owned()], json!(["Jug j"]))
    );
    world.click("Buy");
    assert!(
        world
            .refusal(Input::click("Lost"))
            .contains("no page or dialog `Nowhere`")
    );
    world.click("Back");
    assert_eq!(open(&world), ["Detail"]);
    world.click("Back");
    world.set("Search", "k");
    assert_eq!(open(&world), ["List"]);
    world.go(Move::Undo);
    world.go(Move::Undo);
    assert_eq!(open(&world), ["Detail"]);
}

#[test]
fn a_dialog_opens_over_its_page_and_can_be_closed() {
    let world = world(SHOP);
    world.set("stock", "select 1");
    world.click("Delete");
    assert_eq!(open(&world), ["Detail", "Sure?"]);
    assert!(
        world
            .refusal(Input::click("Buy"))
            .contains("behind the dialog")
    );
    world.click("Sure?");
    assert_eq!(open(&world), ["Detail"]);
    world.click("Delete");
    world.click("Yes");
    assert_eq!(
        (open(&world), world.rows("stock")),
        (vec!["List".to_owned()], json!([{"name": "Jug"}]))
    );
}

#[test]
fn a_page_without_with_runs_to_the_next() {
    let world = world("page('A')\nshow('a')\nif button('On'):\n    go('B')\npage('B')\nshow('b')");
    assert_eq!(world.texts(), json!(["a"]));
    world.click("On");
    assert_eq!(world.texts(), json!(["b"]));
}

#[test]
fn an_error_on_a_closed_page_shows_where_its_result_is_missed() {
    let world = world(
        "n = number('N', 1)\nwith page('A'):\n    metric('Half', 1)\n    if button('On'):\n        go('B')\n    x = 1 / n\nwith page('B'):\n    metric('X', x)",
    );
    world.click("On");
    world.set("N", "0");
    assert_eq!(world.tree().first_error().unwrap().line, Some(6));
}

#[test]
fn every_page_and_dialog_can_be_drawn_without_going_there() {
    let pages = wait(world(SHOP).open().pages(None)).unwrap();
    let names: Vec<_> = pages.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["List", "Detail", "Checkout", "Sure?"]);
    assert!(pages[2].1.control("Done", true).is_ok());
}
