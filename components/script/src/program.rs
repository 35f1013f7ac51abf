//! A program, compiled once for each form in which it is run.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use diorama_sdk::surface::Moment;
use diorama_sdk::tree::Fault;
use monty::{MontyRun, RunProgress};
use monty_types::{
    CompileOptions, DateTimeSource, ExcType, ExtFunctionResult, MontyException, MontyObject,
    NameLookupResult, OsPolicy, PrintWriter, ProcessTime, RandomSeed, RandomStart, ResourceLimits,
    ResourceTracker, SandboxTimeZone, SleepMode,
};

use crate::pass::{Interruption, Pass};
use crate::stored::Stored;
use crate::translate::{Translation, Variant, translate};

/// Python calls nested deeper than this raise `RecursionError`.
const MAX_RECURSION: usize = 400;

pub struct Program {
    source: String,
    /// By variant and by the names of the large lists.
    forms: HashMap<(Variant, BTreeSet<String>), (Translation, MontyRun)>,
}

impl Program {
    pub fn new(source: String) -> Self {
        Self {
            source,
            forms: HashMap::new(),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn translation(&mut self, state: &Stored) -> Result<&Translation, Fault> {
        Ok(&self.form(Variant::WHOLE, state)?.0)
    }

    fn form(
        &mut self,
        variant: Variant,
        state: &Stored,
    ) -> Result<&(Translation, MontyRun), Fault> {
        Ok(
            match self
                .forms
                .entry((variant, state.large.keys().cloned().collect()))
            {
                Entry::Occupied(form) => form.into_mut(),
                Entry::Vacant(form) => {
                    let mut translation = translate(&self.source, &form.key().0, &form.key().1)?;
                    let code = std::mem::take(&mut translation.code);
                    let inputs = ["_wanted", "_draws"].map(str::to_owned).into();
                    let run = MontyRun::new(code, "world.py", inputs, CompileOptions::default())
                        .map_err(|exception| fault(&translation, &exception))?;
                    form.insert((translation, run))
                }
            },
        )
    }

    /// Runs the program once. `pass` learns the final values of the `wanted` state variables.
    pub fn run(
        &mut self,
        variant: Variant,
        state: &Stored,
        moment: Moment,
        wanted: &[String],
        pass: &mut Pass,
    ) -> Result<(), Fault> {
        let (translation, run) = self.form(variant, state)?;
        let wanted = MontyObject::list(wanted.iter().map(MontyObject::string));
        let limits = ResourceLimits {
            max_recursion_depth: MAX_RECURSION,
            ..ResourceLimits::default()
        };
        let print = || PrintWriter::Disabled;
        let run = run.clone().with_os_policy(policy(moment));
        let mut progress = run.start(
            vec![wanted, MontyObject::bool(pass.needs_outputs())],
            ResourceTracker::new(limits),
            print(),
        );
        loop {
            progress = match progress.map_err(|exception| fault(translation, &exception))? {
                RunProgress::Complete(_) => return Ok(()),
                RunProgress::FunctionCall(call) => {
                    let result = match pass.call(&call.function_name, &call.args) {
                        Ok(Some(value)) => ExtFunctionResult::Return(value),
                        Ok(None) => ExtFunctionResult::NotFound(call.function_name.clone()),
                        Err(Interruption::Raise(message)) => raise(ExcType::TypeError, message),
                        Err(Interruption::Stop(fault)) => return Err(fault),
                    };
                    call.resume(result, print())
                }
                RunProgress::NameLookup(lookup) => {
                    let is_ours =
                        lookup.name.starts_with("_host_") || lookup.name.starts_with("_ui_");
                    let result = match is_ours {
                        true => NameLookupResult::Value(MontyObject::function(&lookup.name, None)),
                        false => NameLookupResult::Undefined,
                    };
                    lookup.resume(result, print())
                }
                RunProgress::OsCall(call) => {
                    let result = match call.function_call {
                        monty_types::OsFunctionCall::Import(_) => {
                            ExtFunctionResult::NotFound(String::new())
                        }
                        _ => raise(
                            ExcType::PermissionError,
                            "a world has no access to files or the environment".to_owned(),
                        ),
                    };
                    call.resume(result, print())
                }
                RunProgress::ResolveFutures(_) => return Err(Fault::new("a world cannot `await`")),
            };
        }
    }
}

fn raise(kind: ExcType, message: String) -> ExtFunctionResult {
    ExtFunctionResult::Error(MontyException::new(kind, Some(message)))
}

fn fault(translation: &Translation, exception: &MontyException) -> Fault {
    let frames = exception.traceback().iter().rev();
    let mut lines = frames.filter_map(|it| {
        translation
            .lines
            .get((it.start.line as usize).checked_sub(1)?)
    });
    Fault {
        message: exception.summary(),
        line: lines.find(|line| **line > 0).copied(),
    }
}

fn policy(moment: Moment) -> OsPolicy {
    OsPolicy {
        datetime: DateTimeSource::Fixed {
            unix_seconds: moment.unix_milliseconds.div_euclid(1000),
            microsecond: 0,
        },
        timezone: SandboxTimeZone::Fixed {
            offset_seconds: moment.utc_offset_seconds,
            name: None,
        },
        sleep: SleepMode::Zero,
        process_time: ProcessTime::Zero,
        random_start: RandomStart::Seed(RandomSeed::Int(moment.seed.into())),
    }
}
