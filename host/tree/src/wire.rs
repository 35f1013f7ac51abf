//! Conversions between this crate's types and the flat records of the WIT.

/// Defines the conversions for one side's generated bindings.
///
/// The host and the guests generate distinct Rust types of the same shape from the WIT, so one
/// macro serves both. It expects the modules `types` and `storage` to be in scope.
#[macro_export]
macro_rules! wire_conversions {
    () => {
        use $crate::{
            Action, Change, Fault, Node, NodeId, Operation, Row, RowId, Rows, Slot, Value,
        };

        /// A type that crosses the component boundary.
        pub trait Wire: Sized {
            /// Its form in the WIT.
            type Flat;
            fn lower(&self) -> Self::Flat;
            /// Checks what the other side sent.
            fn lift(flat: Self::Flat) -> Result<Self, Fault>;
        }

        impl<T: Wire> Wire for Vec<T> {
            type Flat = Vec<T::Flat>;

            fn lower(&self) -> Self::Flat {
                self.iter().map(T::lower).collect()
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                flat.into_iter().map(T::lift).collect()
            }
        }

        fn push_atoms(value: &Value, atoms: &mut Vec<types::Atom>) {
            match value {
                Value::None => atoms.push(types::Atom::Nothing),
                Value::Bool(flag) => atoms.push(types::Atom::Boolean(*flag)),
                Value::Int(number) => atoms.push(types::Atom::Integer(*number)),
                Value::Float(number) => atoms.push(types::Atom::Real(*number)),
                Value::Text(text) => atoms.push(types::Atom::Text(text.clone())),
                Value::List(items) => {
                    atoms.push(types::Atom::Sequence(items.len() as u32));
                    items.iter().for_each(|item| push_atoms(item, atoms));
                }
                Value::Map(entries) => {
                    atoms.push(types::Atom::Mapping(entries.len() as u32));
                    for (key, value) in entries {
                        push_atoms(key, atoms);
                        push_atoms(value, atoms);
                    }
                }
                Value::Tagged(tag, inner) => {
                    atoms.push(types::Atom::Tagged(tag.clone()));
                    push_atoms(inner, atoms);
                }
            }
        }

        fn take_value(atoms: &mut std::vec::IntoIter<types::Atom>, depth: usize) -> Option<Value> {
            if depth > Value::MAX_DEPTH {
                return None;
            }
            let atom = atoms.next()?;
            let mut child = || take_value(atoms, depth + 1);
            Some(match atom {
                types::Atom::Nothing => Value::None,
                types::Atom::Boolean(flag) => Value::Bool(flag),
                types::Atom::Integer(number) => Value::Int(number),
                types::Atom::Real(number) => Value::Float(number),
                types::Atom::Text(text) => Value::Text(text),
                types::Atom::Sequence(count) => {
                    Value::List((0..count).map(|_| child()).collect::<Option<_>>()?)
                }
                types::Atom::Mapping(count) => {
                    let entries = (0..count).map(|_| Some((child()?, child()?)));
                    Value::Map(entries.collect::<Option<_>>()?)
                }
                types::Atom::Tagged(tag) => Value::Tagged(tag, Box::new(child()?)),
            })
        }

        impl Wire for Value {
            type Flat = Vec<types::Atom>;

            fn lower(&self) -> Self::Flat {
                let mut atoms = Vec::new();
                push_atoms(self, &mut atoms);
                atoms
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                let mut atoms = flat.into_iter();
                let value = take_value(&mut atoms, 0).filter(|_| atoms.len() == 0);
                value.ok_or_else(|| Fault::new("a value is malformed or nested too deeply"))
            }
        }

        impl Wire for Node {
            type Flat = Vec<types::Node>;

            fn lower(&self) -> Self::Flat {
                let mut flat = Vec::new();
                let mut pending = vec![(0, self)];
                while let Some((parent, node)) = pending.pop() {
                    let index = flat.len() as u32;
                    pending.extend(node.children.iter().rev().map(|child| (index, child)));
                    let properties = node.properties.iter().map(|(name, value)| types::Property {
                        name: name.clone(),
                        value: value.lower(),
                    });
                    flat.push(types::Node {
                        parent,
                        id: node.id.0.clone(),
                        role: node.role_name.clone(),
                        label: node.label.clone(),
                        value: node.value.lower(),
                        properties: properties.collect(),
                    });
                }
                flat
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                let mut nodes = Vec::with_capacity(flat.len());
                for node in flat {
                    let properties = node.properties.into_iter();
                    let properties = properties.map(|it| Ok((it.name, Value::lift(it.value)?)));
                    let lifted = Node {
                        id: NodeId(node.id),
                        role_name: node.role,
                        label: node.label,
                        value: Value::lift(node.value)?,
                        properties: properties.collect::<Result<_, Fault>>()?,
                        ..Node::default()
                    };
                    nodes.push((node.parent as usize, lifted));
                }
                Node::assemble(nodes)
            }
        }

        impl Wire for Action {
            type Flat = types::Action;

            fn lower(&self) -> Self::Flat {
                types::Action {
                    target: self.target.0.clone(),
                    value: self.value.as_ref().map(Value::lower),
                }
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                Ok(Action {
                    target: NodeId(flat.target),
                    value: flat.value.map(Value::lift).transpose()?,
                })
            }
        }

        impl From<Fault> for types::Fault {
            fn from(Fault { message, line }: Fault) -> Self {
                Self { message, line }
            }
        }

        impl From<types::Fault> for Fault {
            fn from(types::Fault { message, line }: types::Fault) -> Self {
                Self { message, line }
            }
        }

        impl Wire for RowId {
            type Flat = u64;

            fn lower(&self) -> u64 {
                self.0
            }

            fn lift(flat: u64) -> Result<Self, Fault> {
                Ok(RowId(flat))
            }
        }

        impl Wire for Row {
            type Flat = storage::Row;

            fn lower(&self) -> Self::Flat {
                storage::Row {
                    id: self.id.0,
                    value: self.value.lower(),
                }
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                Ok(Row::new(RowId(flat.id), Value::lift(flat.value)?))
            }
        }

        impl Wire for Slot {
            type Flat = storage::Slot;

            fn lower(&self) -> Self::Flat {
                match self {
                    Slot::Single(value) => storage::Slot::Single(value.lower()),
                    Slot::Many(rows) => storage::Slot::Many(storage::Rows {
                        items: rows.items.lower(),
                        next_id: rows.next_id.0,
                    }),
                }
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                match flat {
                    storage::Slot::Single(value) => Ok(Slot::Single(Value::lift(value)?)),
                    storage::Slot::Many(rows) => Ok(Slot::Many(std::sync::Arc::new(Rows {
                        items: Wire::lift(rows.items)?,
                        next_id: RowId(rows.next_id),
                    }))),
                    storage::Slot::Large(_) => Err(Fault::new("a large list has no rows to read")),
                }
            }
        }

        impl Wire for Operation {
            type Flat = storage::Operation;

            fn lower(&self) -> Self::Flat {
                use storage::Operation as Flat;
                match self {
                    Operation::Put(value) => Flat::Put(value.lower()),
                    Operation::Clear => Flat::Clear,
                    Operation::StartRows => Flat::StartRows,
                    Operation::InsertRow(at, row) => Flat::InsertRow((*at, row.lower())),
                    Operation::UpdateRow(row) => Flat::UpdateRow(row.lower()),
                    Operation::RemoveRows(ids) => Flat::RemoveRows(ids.lower()),
                    Operation::OrderRows(ids) => Flat::OrderRows(ids.lower()),
                }
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                use storage::Operation as Flat;
                Ok(match flat {
                    Flat::Put(value) => Operation::Put(Value::lift(value)?),
                    Flat::Clear => Operation::Clear,
                    Flat::StartRows => Operation::StartRows,
                    Flat::InsertRow((at, row)) => Operation::InsertRow(at, Row::lift(row)?),
                    Flat::UpdateRow(row) => Operation::UpdateRow(Row::lift(row)?),
                    Flat::RemoveRows(ids) => Operation::RemoveRows(Wire::lift(ids)?),
                    Flat::OrderRows(ids) => Operation::OrderRows(Wire::lift(ids)?),
                })
            }
        }

        impl Wire for Change {
            type Flat = storage::Change;

            fn lower(&self) -> Self::Flat {
                storage::Change {
                    name: self.name.clone(),
                    operation: self.operation.lower(),
                }
            }

            fn lift(flat: Self::Flat) -> Result<Self, Fault> {
                Ok(Change::new(flat.name, Operation::lift(flat.operation)?))
            }
        }
    };
}
