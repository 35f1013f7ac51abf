//! The pictures of `frame` nodes, and the memories of those with feedback.
//!
//! A picture is a function of its node alone. With feedback, the node has the memory that the model
//! left one step earlier. That is state: a file, named by a slot that moves on with each action.

mod tensors;

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use diorama_inference::graph::Graph;
use diorama_inference::wait_for_gpu;
use diorama_state::hash;
use diorama_tree::studio::Picture;
use diorama_tree::{Change, Content, Node, Operation, Role, State, Value};
use parking_lot::Mutex;

use crate::files::File;
use crate::graphs::cause;
use crate::inference::Watch;
use crate::{Error, Host, World};

/// How the names of the memories' slots start.
pub const SLOT: &str = "frame/";

/// The input that takes the memory, and the property that has its hash.
const PREVIOUS: &str = "previous";

const BUILT_IN: [(&str, &[u8]); 1] = [(
    "coral",
    include_bytes!("../../../../models/coral/coral.onnx"),
)];

const TIME_LIMIT: Duration = Duration::from_secs(10);

/// How long such a model, or one that does not load, is left alone. Else each tick would wait for it.
const RESPITE: Duration = Duration::from_secs(60);

/// The models that are kept, and the results of each.
const KEPT: usize = 8;

pub struct Made {
    pub picture: Picture,
    memory: Option<File>,
}

/// The models that were last used, each with the size of its frame.
#[derive(Default)]
pub struct Frames(Mutex<VecDeque<(Value, Arc<Mutex<Model>>)>>);

#[derive(Default)]
struct Model {
    graph: Option<Graph>,
    /// Why it did not load or was stopped, and when.
    failure: Option<(String, Instant)>,
    /// A display and the next action both want each.
    results: VecDeque<(Node, Result<Arc<Made>, String>)>,
}

fn properties(node: &Node, names: &[&str]) -> Value {
    Value::List(names.iter().map(|it| node.property(it).clone()).collect())
}

/// A memory holds only while this stays the same.
fn origin(node: &Node) -> Value {
    properties(node, &["model", "width", "height", "restart"])
}

impl Frames {
    pub fn made(&self, host: &Host, node: &Node) -> Result<Arc<Made>, String> {
        let (key, mut recent) = (
            properties(node, &["model", "width", "height"]),
            self.0.lock(),
        );
        let known = recent
            .iter()
            .position(|it| it.0 == key)
            .and_then(|at| recent.remove(at));
        let model = known.map(|it| it.1).unwrap_or_default();
        recent.truncate(KEPT - 1);
        recent.push_front((key, Arc::clone(&model)));
        drop(recent);
        model.lock().made(host, node)
    }
}

impl Model {
    fn made(&mut self, host: &Host, node: &Node) -> Result<Arc<Made>, String> {
        if let Some((_, result)) = self.results.iter().find(|(known, _)| known == node) {
            return result.clone();
        } else if let Some((why, _)) = self.failure.as_ref().filter(|it| it.1.elapsed() < RESPITE) {
            return Err(why.clone());
        }
        let run = |graph: Graph| {
            wait_for_gpu();
            Ok((in_time(&graph, || make(&graph, node))?.map(Arc::new), graph))
        };
        let ran = self
            .graph
            .take()
            .map_or_else(|| load(host, node), Ok)
            .and_then(run);
        let (result, graph) =
            ran.inspect_err(|why| self.failure = Some((why.clone(), Instant::now())))?;
        self.graph = Some(graph);
        self.results.truncate(KEPT - 1);
        self.results.push_front((node.clone(), result.clone()));
        result
    }
}

fn make(graph: &Graph, node: &Node) -> Result<Made, String> {
    let outputs = graph.run(tensors::inputs(graph, node)?);
    tensors::read(outputs.map_err(cause)?, node)
}

/// Fails if `graph` had to be stopped, after which it is of no more use.
fn in_time<R>(graph: &Graph, work: impl FnOnce() -> R) -> Result<R, String> {
    let (done, is_done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let watchdog = scope.spawn(move || {
            let is_late = is_done.recv_timeout(TIME_LIMIT) == Err(mpsc::RecvTimeoutError::Timeout);
            is_late.then(|| graph.stop())
        });
        let result = work();
        drop(done);
        match watchdog.join() {
            Ok(None) => Ok(result),
            _ => Err(format!(
                "the model was stopped after {} seconds",
                TIME_LIMIT.as_secs()
            )),
        }
    })
}

fn load(host: &Host, node: &Node) -> Result<Graph, String> {
    let onnx = match (node.property("model"), file(node, "")) {
        (Value::Text(name), _) => {
            let found = BUILT_IN.iter().find(|it| it.0 == name);
            let names = BUILT_IN.map(|it| it.0).join(", ");
            found.ok_or(format!("there is no model `{name}`. Give `frame` an ONNX file from `file`, or one of: {names}"))?.1.into()
        }
        (_, Some(file)) => Arc::clone(file),
        _ => return Err("the model's file is not in this world".to_owned()),
    };
    let graph = Graph::load(
        &host.shared.engine,
        "frames",
        onnx,
        &Watch::new(&host.observer),
    );
    graph.map_err(|error| format!("the model cannot be loaded: {}", cause(error)))
}

fn file<'a>(node: &'a Node, name: &str) -> Option<&'a File> {
    match &node.content {
        Content::Files(files) => files.iter().find(|it| it.0 == name).map(|it| &it.1),
        _ => None,
    }
}

pub fn slot(node: &Node) -> String {
    format!("{SLOT}{}", node.id)
}

pub fn is_remembered(state: &State, file: &File) -> bool {
    let hash = Value::from(hash(file));
    let mut slots = state.0.keys().filter(|it| it.starts_with(SLOT));
    slots.any(|it| state.single(it).is_some_and(|it| *it.field("hash") == hash))
}

/// Moves on each frame with feedback that an action gave something new. `before` has its files.
/// Returns the changes, and the memories that they name.
pub fn advance(host: &Host, before: &Node, after: &Node) -> (Vec<Change>, Vec<File>) {
    let (mut changes, mut memories) = (Vec::new(), Vec::new());
    for old in before
        .walk()
        .filter(|it| it.is(Role::Frame) && it.property("feedback").is_true())
    {
        let Some(new) = after.walk().find(|it| it.id == old.id) else {
            continue;
        };
        let [was, is] = [old, new].map(|it| (properties(it, &["step", "pointer"]), &it.value));
        if origin(old) != origin(new) {
            changes.push(Change::new(slot(old), Operation::Clear));
        } else if was != is
            // A model that fails says so in its place, and the action goes on.
            && let Some(memory) = host.shared.frames.made(host, old).ok().and_then(|it| it.memory.clone())
        {
            let record = Value::record([("hash", hash(&memory).into()), ("origin", origin(old))]);
            changes.push(Change::new(slot(old), Operation::Put(record)));
            memories.push(memory);
        }
    }
    (changes, memories)
}

impl World {
    /// Gives a frame its files. A memory is read each time, since there is a new one at every step.
    pub(crate) fn attach(
        &mut self,
        node: &mut Node,
        state: &State,
        memories: &[File],
    ) -> Result<(), Error> {
        let inputs = node
            .value
            .entries()
            .iter()
            .map(|(name, value)| (name.to_string(), value));
        let mut files = Vec::new();
        for (name, value) in inputs.chain([(String::new(), node.property("model"))]) {
            files.extend(
                self.files
                    .get(&self.log, value.field("hash"))?
                    .map(|file| (name, file)),
            );
        }
        let remembered = state
            .single(&slot(node))
            .filter(|it| *it.field("origin") == origin(node))
            .and_then(|it| it.field("hash").as_text());
        if let Some(wanted) = remembered.filter(|_| node.property("feedback").is_true()) {
            let staged = self.staged.iter().rev().flat_map(|it| &it.step.files);
            let memory = match memories.iter().chain(staged).find(|it| hash(it) == wanted) {
                Some(unsaved) => Some(Arc::clone(unsaved)),
                None => self.log.file(wanted)?.map(File::from),
            };
            files.extend(memory.map(|it| (PREVIOUS.to_owned(), it)));
            node.set(PREVIOUS, wanted);
        }
        node.content = Content::Files(files);
        Ok(())
    }
}
