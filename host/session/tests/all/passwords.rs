//! What is typed into a password input reaches the program, and nothing else.

use diorama_session::Input;
use diorama_tree::Role;

use crate::support::{file_holds, wait, world};

const SECRET: &str = "tr0ub4dor&3";

const PROGRAM: &str = r#"tries = state([])
with form():
    typed = password("Password", required=True)
    show("You typed", typed)
    table([{"typed": typed}])
    text("Copy", typed)
    if button("Check"):
        tries.append(len(typed))
        show(f"{typed} is too weak")
    if button("Keep"):
        tries.append({"password": typed})
"#;

#[test]
fn a_password_is_used_but_is_in_neither_the_tree_nor_the_file() {
    let tested = world(PROGRAM);
    let mut world = tested.open();
    assert!(
        wait(world.act(Input::click("Check")))
            .unwrap_err()
            .to_string()
            .contains("Password is required")
    );
    for input in [
        Input::set("Password", SECRET),
        Input::set("Copy", "x"),
        Input::click("Check"),
    ] {
        wait(world.act(input)).unwrap();
        assert!(!format!("{:?}", wait(world.tree()).unwrap()).contains(SECRET));
    }
    let tree = wait(world.tree()).unwrap();
    assert!(
        !tree
            .walk()
            .any(|it| it.is(Role::PasswordInput) && it.property("filled").is_true())
    );
    assert_eq!(tested.rows("tries")[0], SECRET.len());
    assert!(!file_holds(&tested.path, SECRET));
}

#[test]
fn storing_a_password_fails_the_action_and_says_why() {
    let tested = world(PROGRAM);
    let mut world = tested.open();
    wait(world.act(Input::set("Password", SECRET))).unwrap();
    let error = wait(world.act(Input::click("Keep")))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("`tries` would keep what was typed as a password")
            && !error.contains(SECRET),
        "{error}"
    );
    assert!(!file_holds(&tested.path, SECRET));
}

#[test]
fn a_pin_is_kept_out_of_numbers_errors_and_the_history_but_leaves_dates_alone() {
    let tested = world(
        "kept = state(0)\npin = password('PIN')\ntext('Note')\nmetric('Digits', len(pin))\nif button('Number'):\n    kept = int(pin)\n\
         if button('Fail'):\n    {}[pin]\nif button('Date'):\n    kept = f'{48 + 1929}-01-31'",
    );
    let mut world = tested.open();
    for input in [Input::set("PIN", "1977"), Input::set("Note", "it is 1977!")] {
        wait(world.act(input)).unwrap();
    }
    for button in ["Number", "Fail"] {
        assert!(
            !wait(world.act(Input::click(button)))
                .unwrap_err()
                .to_string()
                .contains("1977")
        );
    }
    assert!(!file_holds(&tested.path, "is 1977"));
    wait(world.act(Input::click("Date"))).unwrap();
    wait(world.restyle(Default::default())).unwrap();
    assert!(
        wait(world.tree())
            .unwrap()
            .walk()
            .any(|it| it.label == "Digits" && it.value == 4.into())
    );
}
