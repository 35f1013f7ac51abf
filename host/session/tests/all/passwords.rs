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
