//! Bounds the work that a shader does for one pixel.
//!
//! Each turn of a loop pays for its body out of one store of fuel. Once that is empty every loop ends
//! at once, and what is left is code without loops, whose length is checked here.

use std::collections::HashMap;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    Arena, BinaryOperator, Block, Expression, Function, GlobalVariable, Handle, Literal, Module,
    Span, Statement,
};

pub const VARIABLE: &str = "diorama_fuel";

/// The operations that the loops of one pixel may do.
pub const FUEL: u32 = 60_000;

/// The operations of a program with every call written out, as drivers compile it.
const MAX_LENGTH: u32 = 12_000;

/// The size of any one value.
const MAX_BYTES: u32 = 4096;

/// An operation moves this many bytes.
const WORD: u32 = 16;

pub fn meter(module: &mut Module, info: &ModuleInfo) -> Result<(), String> {
    let size = |kind: &naga::TypeInner| kind.try_size(module.to_ctx()).unwrap_or(u32::MAX);
    if module
        .types
        .iter()
        .any(|(_, it)| size(&it.inner) > MAX_BYTES)
    {
        return Err(format!(
            "an array or a struct in a shader may have {MAX_BYTES} bytes"
        ));
    }
    let words = |kind: &naga::TypeInner| 1 + size(kind) / (WORD + 1);
    let prices = |function: &Function, info: &FunctionInfo| {
        // To index an array that is a value, a driver may copy all of it.
        let handles = function.expressions.iter().map(|(handle, it)| match it {
            Expression::Access { base, .. }
                if info[*base]
                    .ty
                    .inner_with(&module.types)
                    .pointer_space()
                    .is_none() =>
            {
                *base
            }
            _ => handle,
        });
        let locals = function
            .local_variables
            .iter()
            .map(|(_, it)| words(&module.types[it.ty].inner));
        (
            Vec::from_iter(handles.map(|it| words(info[it].ty.inner_with(&module.types)))),
            locals.sum::<u32>(),
        )
    };
    let priced: Vec<_> = module
        .functions
        .iter()
        .map(|(handle, it)| prices(it, &info[handle]))
        .collect();
    let globals = || module.global_variables.iter();
    let mut length: u32 = globals()
        .map(|(_, it)| words(&module.types[it.ty].inner))
        .sum();
    let fuel = globals().find(|(_, it)| it.name.as_deref() == Some(VARIABLE));
    let fuel = fuel.ok_or("the shader has no fuel")?.0;
    let uses_fuel = |it: &Expression| *it == Expression::GlobalVariable(fuel);
    if module
        .functions
        .iter()
        .any(|(_, it)| it.expressions.iter().any(|(_, it)| uses_fuel(it)))
    {
        return Err(format!("`{VARIABLE}` is not the shader's own"));
    }

    // A function comes after those that it calls.
    let mut calls = HashMap::new();
    for ((handle, function), (prices, locals)) in module.functions.iter_mut().zip(priced) {
        let mut meter = Meter {
            expressions: &mut function.expressions,
            prices: &prices,
            calls: &calls,
            fuel,
        };
        let cost = meter.block(&mut function.body).saturating_add(locals);
        calls.insert(handle, cost);
    }
    length = length.saturating_add(calls.into_values().max().unwrap_or_default());
    match length {
        ..=MAX_LENGTH => Ok(()),
        _ => Err(format!(
            "the shader is too long: with each call written out, it has over {MAX_LENGTH} operations"
        )),
    }
}

struct Meter<'a> {
    expressions: &'a mut Arena<Expression>,
    prices: &'a [u32],
    calls: &'a HashMap<Handle<Function>, u32>,
    fuel: Handle<GlobalVariable>,
}

impl Meter<'_> {
    /// Makes the loops in a block pay, and returns its cost if each turns once.
    fn block(&mut self, block: &mut Block) -> u32 {
        block
            .iter_mut()
            .map(|it| self.statement(it))
            .fold(0, u32::saturating_add)
    }

    fn statement(&mut self, statement: &mut Statement) -> u32 {
        let cost = match statement {
            Statement::Emit(range) => return range.clone().map(|it| self.prices[it.index()]).sum(),
            Statement::Store { value, .. } => self.prices[value.index()],
            Statement::Block(block) => self.block(block),
            // Neighbouring pixels run in step, and so take both ways.
            Statement::If { accept, reject, .. } => {
                self.block(accept).saturating_add(self.block(reject))
            }
            Statement::Switch { cases, .. } => cases
                .iter_mut()
                .map(|it| self.block(&mut it.body))
                .fold(0, u32::saturating_add),
            Statement::Call {
                function,
                arguments,
                ..
            } => {
                let copies = arguments.iter().map(|it| self.prices[it.index()]);
                copies.fold(self.calls[function], u32::saturating_add)
            }
            Statement::Loop {
                body, continuing, ..
            } => {
                let cost = self.block(body).saturating_add(self.block(continuing));
                body.splice(..0, self.toll(cost.clamp(4, MAX_LENGTH)));
                cost
            }
            _ => 0,
        };
        cost.saturating_add(1)
    }

    /// `fuel -= cost; if fuel < 0 { break; }`
    fn toll(&mut self, cost: u32) -> Block {
        let mut add = |expression| self.expressions.append(expression, Span::UNDEFINED);
        let pointer = add(Expression::GlobalVariable(self.fuel));
        let [cost, zero] =
            [cost.cast_signed(), 0].map(|it| add(Expression::Literal(Literal::I32(it))));
        let before = add(Expression::Load { pointer });
        let mut binary = |op, left, right| add(Expression::Binary { op, left, right });
        let value = binary(BinaryOperator::Subtract, before, cost);
        let condition = binary(BinaryOperator::Less, value, zero);
        Block::from_vec(vec![
            Statement::Emit(naga::Range::new_from_bounds(before, condition)),
            Statement::Store { pointer, value },
            Statement::If {
                condition,
                accept: Block::from_vec(vec![Statement::Break]),
                reject: Block::new(),
            },
        ])
    }
}
