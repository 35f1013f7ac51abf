//! Turns a `shader` node into a fragment program that is valid, and whose work has a bound.

mod constants;
mod fuel;
mod values;

use diorama_tree::{Fault, Node, Role};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, SourceLocation, TypeInner, VectorSize};

pub use self::fuel::FUEL;
pub use self::values::{SLOTS, Values};

const MAX_SOURCE_BYTES: usize = 32_000;

/// The stack of a thread that handles a shader. naga goes one call deeper for each operator of a sum.
pub const STACK_BYTES: usize = 512 << 20;

/// A program's own entry point is called as a plain function, so these are taken off it.
const ATTRIBUTES: [&str; 3] = ["@fragment", "@location(0)", POSITION];
const POSITION: &str = "@builtin(position)";

/// Replaces a shader that cannot run with its error.
pub fn vet(node: &mut Node) {
    if !node.is(Role::Shader) {
        return;
    }
    let checked = std::thread::scope(|scope| {
        let checking = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || compile(node).map(drop));
        checking.ok()?.join().ok()
    });
    if let Err(problem) =
        checked.unwrap_or_else(|| Err("the shader could not be checked".to_owned()))
    {
        *node = Node::error(&Fault::new(problem)).with_id(&node.id.0);
    }
}

/// A module with the entry point `diorama_fragment`. It takes a position from 0 to 1 at location 0,
/// and the numbers of [`Values`] as a uniform. Its alpha is 0 where the fuel ran out, and else 1.
/// It needs a stack of [`STACK_BYTES`].
pub fn compile(node: &Node) -> Result<Module, String> {
    let (source, values) = (node.property("source").to_string(), Values::of(node)?);
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!(
            "a shader may have {MAX_SOURCE_BYTES} bytes, and this has {}",
            source.len()
        ));
    }
    let takes_position = source.contains(POSITION);
    let source = ATTRIBUTES
        .iter()
        .fold(source, |source, it| source.replace(it, ""));
    constants::check(&source)?;
    let build = |source: &str| complete(source, &values, takes_position);
    if source.split_whitespace().any(|word| word == "fn") {
        return build(&source);
    }
    let wrapped = |kind| build(&format!("fn main(uv: vec2f) -> {kind} {{ {source}\n}}"));
    let [likely, other] = if source.contains("return vec4") {
        ["vec4f", "vec3f"]
    } else {
        ["vec3f", "vec4f"]
    };
    wrapped(likely).or_else(|problem| wrapped(other).or(Err(problem)))
}

fn complete(source: &str, values: &Values, takes_position: bool) -> Result<Module, String> {
    let lines = source.lines().count();
    let declared = format!("{source}\n{}", values.declarations);
    let (own, _) = checked(&declared, lines)?;
    let is_private = own
        .global_variables
        .iter()
        .all(|(_, it)| it.space == AddressSpace::Private);
    if !is_private || !own.entry_points.is_empty() || !own.overrides.is_empty() {
        return Err("a shader has no bindings, overrides or other stages. Give it values as `name=value`, and use them by name".to_owned());
    }
    let size = |kind| match own.types[kind].inner {
        TypeInner::Vector { size, .. } => Some(size),
        _ => None,
    };
    let last = own.functions.iter().max_by_key(|(handle, _)| {
        own.functions
            .get_span(*handle)
            .to_range()
            .map(|it| it.start)
    });
    let call = last.and_then(|(_, function)| {
        let argument = match (&function.arguments[..], takes_position) {
            ([only], false) if size(only.ty)? == VectorSize::Bi => "uv",
            ([only], true) if size(only.ty)? == VectorSize::Quad => "vec4f(uv * resolution, 0, 1)",
            _ => return None,
        };
        let call = format!("{}({argument})", function.name.as_ref()?);
        match size(function.result.as_ref()?.ty)? {
            VectorSize::Bi => None,
            VectorSize::Tri => Some(format!("vec4f({call}, 1)")),
            VectorSize::Quad => Some(call),
        }
    });
    let call = call.ok_or("the last function of a shader must take `uv: vec2f`, and return a colour as `vec3f` or `vec4f`")?;
    let whole = format!(
        "{declared}
        var<private> {fuel}: i32 = {FUEL};
        @group(0) @binding(0) var<uniform> diorama_values: array<vec4f, {SLOTS}>;
        @fragment fn diorama_fragment(@location(0) uv: vec2f) -> @location(0) vec4f {{
            {assignments}
            let colour = {call};
            return vec4f(colour.rgb * saturate(colour.a), f32({fuel} >= 0));
        }}",
        fuel = fuel::VARIABLE,
        assignments = values.assignments,
    );
    let (mut module, info) = checked(&whole, lines)?;
    fuel::meter(&mut module, &info)?;
    Ok(module)
}

/// Parses and validates. The first `lines` are the program's own.
fn checked(source: &str, lines: usize) -> Result<(Module, ModuleInfo), String> {
    let told =
        |at: Option<SourceLocation>, problem: String| match at.map(|it| it.line_number as usize) {
            Some(line) if line <= lines => format!("line {line} of the shader: {problem}"),
            _ => format!("in the shader: {problem}"),
        };
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| told(error.location(source), error.message().to_owned()))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| {
        let causes =
            std::iter::successors(Some(&error as &dyn std::error::Error), |it| it.source());
        let at = error.spans().last().map(|(span, _)| span.location(source));
        told(
            at,
            causes.last().map(ToString::to_string).unwrap_or_default(),
        )
    })?;
    Ok((module, info))
}
