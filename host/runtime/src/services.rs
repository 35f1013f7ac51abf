//! Connects a plugin's imports to other plugins' exports.
//!
//! Each instance gets instances of its providers to itself, in stores of their own. So no call ever
//! re-enters a component, and a provider runs under its own limits.

use std::sync::Arc;

use wasmtime::component::{
    ComponentExportIndex, Linker, Resource, ResourceAny, ResourceDynamic, ResourceType, Val,
};
use wasmtime::{StoreContextMut, format_err};

use crate::instance::Instance;
use crate::sandbox::Sandbox;
use crate::{Plugin, Shape};

/// The types of the resources that a plugin imports from providers, as the providers have them. A
/// type's place in the list is its number on the importing side.
type Kinds = Arc<Vec<(String, String)>>;

/// A provider's resource, for which the importing guest holds a handle.
struct Lent(ResourceAny);

pub fn linker(
    mut linker: Linker<Sandbox>,
    shape: &Shape,
    providers: &[Plugin],
) -> wasmtime::Result<Linker<Sandbox>> {
    let needs = || shape.needs().zip(providers);
    let kinds = needs().flat_map(|(need, _)| {
        need.resources
            .iter()
            .map(|it| (need.name.clone(), it.clone()))
    });
    let kinds: Kinds = Arc::new(kinds.collect());
    for (need, provider) in needs() {
        let mut interface = linker.instance(&need.name)?;
        for (kind, (_, name)) in (0..)
            .zip(&*kinds)
            .filter(|(_, (within, _))| *within == need.name)
        {
            let provider = provider.clone();
            interface.resource_async(
                name,
                ResourceType::host_dynamic(kind),
                move |store, handle| Box::new(release(store, provider.clone(), handle)),
            )?;
        }
        for name in &need.functions {
            let (function, provider, kinds) = (
                export(provider, &need.name, name)?,
                provider.clone(),
                Arc::clone(&kinds),
            );
            interface.func_new_async(name, move |store, _, arguments, results| {
                Box::new(call(
                    store,
                    provider.clone(),
                    function,
                    Arc::clone(&kinds),
                    arguments,
                    results,
                ))
            })?;
        }
    }
    Ok(linker)
}

fn export(
    provider: &Plugin,
    interface: &str,
    name: &str,
) -> wasmtime::Result<ComponentExportIndex> {
    let component = &provider.compiled.component;
    let found = component
        .get_export_index(None, interface)
        .and_then(|it| component.get_export_index(Some(&it), name));
    found.ok_or_else(|| format_err!("{} has no {name} in {interface}", provider.name()))
}

/// Takes the provider's instance out of the sandbox. It is put back only after a call that ends well.
async fn take(sandbox: &mut Sandbox, provider: &Plugin) -> wasmtime::Result<Instance> {
    if let Some(instance) = sandbox.providers.remove(provider.name()) {
        return Ok(instance);
    }
    let own = Sandbox::new(provider, false, Some(&sandbox.authority));
    Ok(Instance::start(own, provider.setup.limits.call_time()).await?)
}

async fn call(
    mut store: StoreContextMut<'_, Sandbox>,
    provider: Plugin,
    function: ComponentExportIndex,
    kinds: Kinds,
    arguments: &[Val],
    results: &mut [Val],
) -> wasmtime::Result<()> {
    let mut instance = take(store.data_mut(), &provider).await?;
    let mut arguments = arguments.to_vec();
    for handle in arguments.iter_mut().flat_map(handles) {
        let held = handle.try_into_resource_dynamic(&mut store)?;
        let (table, key) = (
            &mut store.data_mut().table,
            Resource::<Lent>::new_own(held.rep()),
        );
        *handle = if held.owned() {
            table.delete(key)?.0
        } else {
            table.get(&key)?.0
        };
    }
    let function = instance.exports.get_func(&mut instance.store, function);
    let function =
        function.ok_or_else(|| format_err!("{} exports no such function", provider.name()))?;
    let limit = instance.limit(provider.setup.limits.call_time());
    limit
        .on(function.call_async(&mut instance.store, &arguments, results))
        .await?;
    for handle in results.iter_mut().flat_map(handles) {
        let mut types = kinds.iter().map(|(interface, name)| {
            let index = export(&provider, interface, name).ok()?;
            instance.exports.get_resource(&mut instance.store, index)
        });
        let kind = types.position(|it| it == Some(handle.ty()));
        let kind = kind.ok_or_else(|| {
            format_err!(
                "{} handed over a resource that is not its own",
                provider.name()
            )
        })?;
        let key = store.data_mut().table.push(Lent(*handle))?;
        *handle =
            ResourceDynamic::new_own(key.rep(), kind as u32).try_into_resource_any(&mut store)?;
    }
    store
        .data_mut()
        .providers
        .insert(provider.name().to_owned(), instance);
    Ok(())
}

async fn release(
    mut store: StoreContextMut<'_, Sandbox>,
    provider: Plugin,
    handle: u32,
) -> wasmtime::Result<()> {
    let Lent(resource) = store.data_mut().table.delete(Resource::new_own(handle))?;
    let mut instance = take(store.data_mut(), &provider).await?;
    let limit = instance.limit(provider.setup.limits.call_time());
    limit
        .on(resource.resource_drop_async(&mut instance.store))
        .await?;
    store
        .data_mut()
        .providers
        .insert(provider.name().to_owned(), instance);
    Ok(())
}

/// The handles anywhere in a value.
fn handles(value: &mut Val) -> Vec<&mut ResourceAny> {
    match value {
        Val::Resource(handle) => vec![handle],
        Val::List(items) | Val::Tuple(items) => items.iter_mut().flat_map(handles).collect(),
        Val::Record(fields) => fields.iter_mut().flat_map(|(_, it)| handles(it)).collect(),
        Val::Variant(_, Some(inner))
        | Val::Option(Some(inner))
        | Val::Result(Ok(Some(inner)) | Err(Some(inner))) => handles(inner),
        _ => Vec::new(),
    }
}
