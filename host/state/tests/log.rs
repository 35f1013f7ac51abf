//! The log on a real file, with steps made by hand.
#![cfg(test)]

use std::path::PathBuf;

use diorama_state::{Author, Cause, Error, EventId, FORMAT_VERSION, Handler, Log, Move, Step};
use diorama_tree::{Action, Change, Moment, NodeId, Operation, Row, RowId, State, Value};
use tempfile::TempDir;

struct File {
    log: Log,
    path: PathBuf,
    _folder: TempDir,
}

fn step(cause: Cause, operations: Vec<(&str, Operation)>) -> Step {
    let change = |(name, operation): (&str, _)| Change {
        name: name.to_owned(),
        operation,
    };
    let handler = Handler {
        name: "test".into(),
        hash: "0".into(),
    };
    Step::by_user(
        String::new(),
        cause,
        handler,
        Moment::default(),
        operations.into_iter().map(change).collect(),
    )
}

fn first_step() -> Step {
    step(
        Cause::Program {
            source: "program".into(),
            transcript: None,
        },
        Vec::new(),
    )
}

fn action() -> Cause {
    Cause::Action(Action::set(NodeId("input".into()), Value::None))
}

impl File {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("test.world");
        let log = Log::create(&path, &first_step(), &State::default()).unwrap();
        Self {
            log,
            path,
            _folder: folder,
        }
    }

    fn state(&self) -> State {
        self.log
            .point(self.log.head().unwrap().event)
            .unwrap()
            .state
    }

    fn append(&mut self, step: Step) -> EventId {
        let mut state = self.state();
        state.apply(&step.changes).unwrap();
        self.log
            .append(self.log.head().unwrap().generation, &[step], &state)
            .unwrap()
            .event
    }

    fn put(&mut self, number: i64, continues: bool) -> EventId {
        self.append(Step {
            continues,
            ..step(action(), vec![("n", Operation::Put(Value::Int(number)))])
        })
    }

    /// Makes a move and returns the number that is stored there.
    fn go(&mut self, to: Move) -> Result<Option<f64>, Error> {
        self.log.navigate(&to, Author::User, 0)?;
        Ok(self.state().single("n").and_then(Value::as_number))
    }

    fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(&self.path).unwrap()
    }

    fn verify(&self) -> Result<(), Error> {
        let mut replay = self.log.replay()?;
        while replay.next_step(&self.log)?.is_some() {}
        Ok(())
    }
}

#[test]
fn every_kind_of_value_is_read_back_the_same() {
    let values = vec![
        Value::Float(1.0),
        Value::Int(i64::MIN),
        Value::Float(-0.0),
        Value::Float(0.1 + 0.2),
        Value::Float(1e300),
        Value::Float(f64::NAN),
        Value::Float(f64::NEG_INFINITY),
        "null \0 and 文字".into(),
        Value::tagged("date", "2027-01-02"),
        Value::record([("b", Value::None), ("a", Value::Bool(true))]),
        Value::record([("$", "float".into()), ("text", "1".into())]),
        Value::Map(vec![
            (Value::Int(1), "one".into()),
            ("1".into(), "text".into()),
        ]),
    ];
    let mut file = File::new();
    file.append(step(
        action(),
        vec![("all", Operation::Put(values.clone().into()))],
    ));
    assert_eq!(file.state().single("all"), Some(&Value::List(values)));
}

#[test]
fn a_run_of_typing_is_undone_and_redone_as_one_step() {
    let mut file = File::new();
    for (number, continues) in [(1, false), (2, false), (3, true), (4, true)] {
        file.put(number, continues);
    }
    let moves = [Move::Undo, Move::Undo, Move::Redo, Move::Redo];
    assert_eq!(
        moves.map(|to| file.go(to).unwrap()),
        [Some(1.0), None, Some(1.0), Some(4.0)]
    );
    assert!(matches!(file.go(Move::Redo), Err(Error::NothingToRedo)));
    // The moves have ended the run.
    file.put(5, true);
    assert_eq!(file.go(Move::Undo).unwrap(), Some(4.0));
}

#[test]
fn a_step_after_an_undo_keeps_the_old_future_on_a_branch() {
    let mut file = File::new();
    file.put(1, false);
    file.put(2, false);
    file.go(Move::Undo).unwrap();
    file.put(3, false);
    assert_eq!(
        file.go(Move::Switch("main-undone-1".into())).unwrap(),
        Some(2.0)
    );
    assert_eq!(file.go(Move::Switch("main".into())).unwrap(), Some(3.0));
}

#[test]
fn names_are_checked() {
    let mut file = File::new();
    assert!(matches!(file.go(Move::Undo), Err(Error::NothingToUndo)));
    assert!(matches!(
        file.go(Move::Fork("main".into(), None)),
        Err(Error::NameTaken(_))
    ));
    assert!(matches!(
        file.go(Move::Checkpoint("12".into(), None)),
        Err(Error::BadName(_))
    ));
    assert!(matches!(
        file.go(Move::Switch("other".into())),
        Err(Error::UnknownBranch { .. })
    ));
    assert!(matches!(
        file.log.resolve("99"),
        Err(Error::UnknownEvent(_))
    ));
    assert_eq!(file.log.events().unwrap().len(), 1);
}

#[test]
fn a_writer_that_is_behind_is_refused_even_at_the_same_head() {
    let mut file = File::new();
    let stale = file.log.head().unwrap();
    file.put(1, false);
    file.go(Move::Undo).unwrap();
    assert_eq!(file.log.head().unwrap().event, stale.event);
    let late = file.log.append(
        stale.generation,
        &[step(action(), Vec::new())],
        &State::default(),
    );
    assert!(matches!(late, Err(Error::Conflict)));
}

#[test]
fn after_any_moves_every_step_has_its_state_and_lies_on_a_branch() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut file = File::new();
    let mut expected = vec![(
        file.append(step(action(), vec![("rows", Operation::StartRows)])),
        file.state(),
    )];
    for turn in 0..400_u64 {
        let known = expected[random.usize(..expected.len())].0;
        let to = match random.u8(..30) {
            0..=2 if file.log.head().unwrap().event != expected[0].0 => Move::Undo,
            3 if file.log.head().is_ok_and(|head| head.event != head.tip) => Move::Redo,
            4 => Move::Restore(known),
            5 => Move::Fork(format!("fork {turn}"), Some(known)),
            _ => {
                let head = file.log.head().unwrap().event;
                let mut state = expected
                    .iter()
                    .find(|(id, _)| *id == head)
                    .unwrap()
                    .1
                    .clone();
                let row = |value| Row::new(RowId(turn + 1), Value::Int(value));
                let mut operations = vec![("rows", Operation::InsertRow(0, row(0)))];
                operations
                    .extend((0..9).map(|_| ("rows", Operation::UpdateRow(row(random.i64(..))))));
                let step = step(action(), operations);
                state.apply(&step.changes).unwrap();
                expected.push((file.append(step), state));
                continue;
            }
        };
        file.go(to).unwrap();
    }
    let count = |query| {
        file.sql()
            .query_row(query, [], |row| row.get::<_, i64>(0))
            .unwrap()
    };
    assert!(count("SELECT count(*) FROM snapshots") > 2);
    let on_branches = count(
        "WITH RECURSIVE line(id) AS (SELECT tip FROM branches UNION SELECT parent FROM events JOIN line USING (id))
         SELECT count(id) FROM line",
    );
    assert_eq!(on_branches as usize, expected.len() + 1);
    file.verify().unwrap();

    let all_match = || {
        expected
            .iter()
            .all(|(id, state)| file.log.point(*id).unwrap().state == *state)
    };
    assert!(all_match());
    file.sql()
        .execute("UPDATE snapshot_rows SET value = '0'", [])
        .unwrap();
    assert!(file.verify().unwrap_err().to_string().contains("snapshot"));
    file.sql()
        .execute_batch("PRAGMA foreign_keys = ON; DELETE FROM snapshots")
        .unwrap();
    assert!(all_match());
}

#[test]
fn an_altered_event_or_program_is_found() {
    for (tampering, complaint) in [
        (
            "UPDATE events SET changes = replace(changes, '1', '9')",
            "event 2 was altered",
        ),
        ("UPDATE blobs SET content = 'other'", "blob"),
    ] {
        let mut file = File::new();
        file.put(1, false);
        file.sql().execute(tampering, []).unwrap();
        assert!(file.verify().unwrap_err().to_string().contains(complaint));
    }
}

#[test]
fn other_files_are_refused_by_name_and_left_untouched() {
    let file = File::new();
    file.sql()
        .pragma_update(None, "user_version", FORMAT_VERSION + 1)
        .unwrap();
    let [text, empty, database] =
        ["notes.txt", "empty", "other.db"].map(|name| file.path.with_file_name(name));
    std::fs::write(&text, "some notes\n".repeat(20)).unwrap();
    std::fs::write(&empty, "").unwrap();
    rusqlite::Connection::open(&database)
        .unwrap()
        .execute("CREATE TABLE events (id)", [])
        .unwrap();
    let not_a_world = "is not a Diorama world";
    for (path, complaint) in [
        (&file.path, "format version 2"),
        (&text, not_a_world),
        (&empty, not_a_world),
        (&database, not_a_world),
    ] {
        let before = std::fs::read(path).unwrap();
        let message = Log::open(path).err().unwrap().to_string();
        assert!(
            message.contains(complaint) && message.contains(path.to_str().unwrap()),
            "{message}"
        );
        assert!(matches!(
            Log::create(path, &first_step(), &State::default()),
            Err(Error::Exists(_))
        ));
        assert_eq!(std::fs::read(path).unwrap(), before);
    }
    assert_eq!(file.path.parent().unwrap().read_dir().unwrap().count(), 4);
}
