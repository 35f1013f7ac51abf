//! `diorama plugin list` and `inspect`.

use std::path::Path;

use anyhow::Result;
use diorama_session::registry::Entry;
use serde_json::{Value as Json, json};

use super::{Context, entry, one_line};

fn names<'a>(names: impl Iterator<Item = &'a String>) -> Json {
    names.map(String::as_str).collect()
}

async fn summary(entry: &Entry) -> Json {
    if let Some(active) = entry.active() {
        // An extension shows whether it starts only by starting.
        active.contributions().await;
    }
    let ((state, reason), shapes) = (entry.status(), || entry.compiled.iter().map(|it| &it.shape));
    json!({
        "name": entry.row.name,
        "state": state,
        "reason": reason,
        "kinds": shapes().flat_map(|it| it.kinds()).collect::<Vec<_>>(),
        "digest": entry.hash().map(|it| format!("sha256:{it}")),
        "source": entry.row.source,
        "from": entry.row.origin,
        "provides": names(shapes().flat_map(|it| it.services()).map(|it| &it.name)),
        "needs": names(shapes().flat_map(|it| it.needs()).map(|it| &it.name)),
    })
}

/// A text as it is, or a list with commas.
fn spelt(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(spelt).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

pub async fn plugins(context: &Context, json: bool) -> Result<()> {
    let mut all = Vec::new();
    for entry in &context.host.plugins().mounted().entries {
        all.push(summary(entry).await);
    }
    if json {
        return context.print(format_args!("{:#}", json!(all)));
    }
    let width = all
        .iter()
        .map(|it| spelt(&it["name"]).len())
        .max()
        .unwrap_or(0);
    for it in &all {
        let [name, state, digest, kinds, reason] =
            ["name", "state", "digest", "kinds", "reason"].map(|key| spelt(&it[key]));
        let about = if reason.is_empty() { kinds } else { reason };
        context.print(one_line(
            format!("{name:<width$}  {state:<8}  {digest:<19.19}  {about}").trim_end(),
        ))?;
    }
    Ok(())
}

pub fn needs(context: &Context, world: &Path, json: bool) -> Result<()> {
    let needs = context.open(world)?.needs();
    if json {
        let all = needs.iter().map(|it| {
            json!({"name": it.name, "digest": format!("sha256:{}", it.hash), "problem": it.problem, "can_upgrade": it.other.is_some()})
        });
        return context.print(format_args!("{:#}", all.collect::<Json>()));
    }
    for need in &needs {
        let state = match (&need.problem, &need.other) {
            (Some(problem), _) => problem,
            (None, Some(_)) => "another version is installed; `diorama plugin upgrade` moves to it",
            (None, None) => "installed",
        };
        context.print(one_line(format_args!(
            "{}  sha256:{}  {state}",
            need.name, need.hash
        )))?;
    }
    if needs.is_empty() {
        context.note("This world needs no outside plugin");
    }
    Ok(())
}

pub async fn inspect(context: &Context, plugin: &str, json: bool) -> Result<()> {
    let entry = entry(context, plugin)?;
    let mut about = summary(&entry).await;
    if let Some(compiled) = &entry.compiled {
        about["imports"] = names(compiled.shape.imports.iter().map(|it| &it.name));
        about["exports"] = names(compiled.shape.exports.iter().map(|it| &it.name));
    }
    let mut tools = Vec::new();
    if let Some(active) = entry.active() {
        about["widget"] = json!(
            active
                .widget()
                .await
                .map(|it| format!("{}  {}", it.signature, it.summary))
        );
        if let Some(it) = active.contributions().await {
            let hooks = it.hooks.iter().map(|it| {
                format!(
                    "{} {}",
                    if it.order.is_some() {
                        "intercepts"
                    } else {
                        "observes"
                    },
                    it.event
                )
            });
            about["commands"] = names(it.commands.iter().map(|it| &it.name));
            about["hooks"] = hooks.collect();
            about["timers"] = names(it.timers.iter().map(|it| &it.name));
            about["skills"] = json!(it.skills.len());
        }
        tools.extend(active.tools().await.iter().map(|it| {
            json!({"name": it.name, "summary": it.summary, "effect": it.effect, "parameters": it.parameters, "result": it.result})
        }));
    }
    if json {
        about["tools"] = tools.into();
        return context.print(format_args!("{about:#}"));
    }
    for (indent, fields) in [("", &about)]
        .into_iter()
        .chain(tools.iter().map(|it| ("  ", it)))
    {
        for (key, value) in fields
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, it)| !spelt(it).is_empty())
        {
            let key = if key == "name" && !indent.is_empty() {
                "tool".to_owned()
            } else {
                format!("{indent}{key}")
            };
            context.print(one_line(format_args!("{key:<13} {}", spelt(value))))?;
        }
    }
    Ok(())
}
