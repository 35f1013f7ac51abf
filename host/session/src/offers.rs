//! What the builder is told of the installed plugins.

use diorama_runtime::Function;

use crate::Host;

#[derive(Default)]
pub struct Offers {
    pub widgets: Vec<Function>,
    pub tools: Vec<Function>,
    pub skills: Vec<String>,
}

impl Offers {
    pub async fn of(host: &Host) -> Self {
        let mut offers = Self::default();
        for entry in &host.plugins().mounted().entries {
            let (name, Some(active)) = (&entry.row.name, entry.active()) else {
                continue;
            };
            if let Some(contributions) = active.contributions().await {
                offers.skills.extend(contributions.skills.iter().cloned());
            }
            if let Some(widget) = active.widget().await {
                // A small model learns a function from an example, and not from a list.
                let Function {
                    signature, summary, ..
                } = widget;
                let [summary, call] = [summary, signature].map(|it| it.replace('\n', " "));
                offers.skills.push(format!(
                    "### {name}: {summary}\ntitle({name:?})\nvalue = {call}"
                ));
                offers.widgets.push(widget.clone());
            }
            offers
                .tools
                .extend(active.tools().await.iter().map(|tool| Function {
                    group: name.clone(),
                    signature: format!("{}({})", tool.name, tool.parameter_names().join(", ")),
                    summary: tool.summary.clone(),
                }));
        }
        offers
    }
}
