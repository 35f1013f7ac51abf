//! `diorama functions`: the reference, as Markdown.

use anyhow::Result;

use super::{Context, one_line};

pub async fn run(context: &Context) -> Result<()> {
    let functions = context.host.functions().await?;
    context.print("# Functions\n\nThis page is the output of `diorama functions`. Every control also takes the keywords `disabled`, `help` and `required`, which holds back a form.")?;
    for group in functions.chunk_by(|a, b| a.group == b.group) {
        context.print(format_args!(
            "\n## {}\n\n| function | |\n|---|---|",
            group[0].group
        ))?;
        for function in group {
            context.print(one_line(format_args!(
                "| `{}` | {} |",
                function.signature, function.summary
            )))?;
        }
    }
    Ok(())
}
