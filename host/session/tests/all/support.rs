//! A world that is reopened after every action, as the command line would.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use diorama_session::{
    Dataset, Error, Home, Host, Imported, Input, Move, Origin, Placement, Unobserved, World,
};
use diorama_tree::{Node, Role};
use serde_json::Value as Json;
use tempfile::TempDir;

/// It outlasts a run, so that components are compiled and the model is fetched only once.
pub fn home() -> Home {
    Home::at(concat!(env!("CARGO_TARGET_TMPDIR"), "/home").into())
}

pub static HOST: LazyLock<Arc<Host>> =
    LazyLock::new(|| Host::new(home(), Arc::new(Unobserved)).unwrap());

pub fn wait<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap()
        .block_on(work)
}

pub struct Tested {
    pub path: PathBuf,
    _folder: TempDir,
}

pub fn world(program: &str) -> Tested {
    try_world(program).unwrap()
}

pub fn try_world(program: &str) -> Result<Tested, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.world");
    let created = wait(World::create(
        &HOST,
        Some(&path),
        Origin::Program(program.to_owned()),
    ));
    assert_eq!(created.is_ok(), path.exists());
    created.map(|_| Tested {
        path,
        _folder: folder,
    })
}

impl Tested {
    pub fn open(&self) -> World {
        World::open(&HOST, &self.path).unwrap()
    }

    pub fn tree(&self) -> Arc<Node> {
        wait(self.open().tree()).unwrap()
    }

    /// Acts, and checks that the tree which the action gave is the one seen on reopening.
    pub fn act(&self, input: Input) -> Result<(), Error> {
        let mut world = self.open();
        let acted = wait(world.act(input));
        assert_eq!(wait(world.tree()).unwrap(), self.tree());
        acted
    }

    pub fn set(&self, target: &str, value: &str) {
        self.act(Input::set(target, value)).unwrap();
    }

    pub fn click(&self, target: &str) {
        self.act(Input::click(target)).unwrap();
    }

    pub fn edit(&self, program: &str) -> Result<(), Error> {
        wait(self.open().edit(Origin::Program(program.to_owned()))).map(drop)
    }

    /// The message with which an action is refused.
    pub fn refusal(&self, input: Input) -> String {
        self.act(input).unwrap_err().to_string()
    }

    /// The rows of a list, as the program sees them.
    pub fn rows(&self, list: &str) -> Json {
        let values = wait(self.open().values(None)).unwrap();
        values
            .state
            .rows(list)
            .unwrap()
            .items
            .iter()
            .map(|row| row.value.to_json(usize::MAX))
            .collect()
    }

    /// Writes a file beside the world.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path.with_file_name(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn import(
        &self,
        csv: &str,
        list: &str,
        placement: Option<Placement>,
    ) -> Result<Imported, Error> {
        let data = Dataset::read(&self.file("rows.csv", csv), &Default::default())?;
        wait(self.open().import(&data, list, placement))
    }

    pub fn go(&self, to: Move) {
        wait(self.open().navigate(&to)).unwrap();
    }

    pub fn nodes(&self, role: Role) -> Vec<Node> {
        self.tree()
            .walk()
            .filter(|node| node.is(role))
            .cloned()
            .collect()
    }

    /// The id of the control at `position` among those of its role.
    pub fn id(&self, role: Role, position: usize) -> String {
        self.nodes(role)[position].id.0.clone()
    }

    /// The values of all nodes of a role, as `show --json` prints them.
    pub fn values(&self, role: Role) -> Json {
        self.nodes(role)
            .iter()
            .map(|node| node.to_json()["value"].clone())
            .collect()
    }

    pub fn texts(&self) -> Json {
        self.values(Role::Text)
    }
}

/// Whether a file has this text anywhere in its bytes.
pub fn file_holds(path: &std::path::Path, text: &str) -> bool {
    std::fs::read(path)
        .unwrap()
        .windows(text.len())
        .any(|it| it == text.as_bytes())
}

impl Drop for Tested {
    /// Whatever a test did must replay.
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(wait(self.open().verify()).unwrap().not_replayed, 0);
        }
    }
}
