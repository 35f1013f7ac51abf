//! `diorama plugin grant`, `grants`, `revoke` and `audit`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;
use diorama_session::grants::{End, Holder, Origin, Range, Thing};
use jiff::{Span, ZonedDateTime};

use super::{Context, entry, one_line};

pub const PLACE: &str = "on the command line";

#[derive(Args)]
pub struct Things {
    /// Read this folder
    #[arg(long, value_name = "FOLDER")]
    read: Vec<PathBuf>,
    /// Read and write this folder
    #[arg(long, value_name = "FOLDER")]
    write: Vec<PathBuf>,
    /// Send requests to this scheme, host and port
    #[arg(long, value_name = "ORIGIN")]
    net: Vec<Origin>,
    /// Let granted hosts be this machine
    #[arg(long)]
    loopback: bool,
    /// Let granted hosts be on a private network
    #[arg(long)]
    private: bool,
    /// Add this secret, from the environment or the keyring, to requests to the one host of --net
    #[arg(long, value_name = "NAME", requires = "net")]
    secret: Option<String>,
    /// The header that holds the secret [default: Authorization, as a bearer token]
    #[arg(long, value_name = "HEADER", requires = "secret")]
    header: Option<String>,
}

impl Things {
    pub fn list(self) -> Result<Vec<Thing>> {
        let folders = |paths: Vec<PathBuf>, writes| {
            paths
                .into_iter()
                .map(move |path| Thing::Folder { path, writes })
        };
        let mut things: Vec<_> = folders(self.read, false)
            .chain(folders(self.write, true))
            .collect();
        things.extend(self.net.iter().cloned().map(Thing::Net));
        things.extend(self.loopback.then_some(Thing::Range(Range::Loopback)));
        things.extend(self.private.then_some(Thing::Range(Range::Private)));
        match (self.secret, &self.net[..]) {
            (Some(name), [origin]) => things.push(Thing::Secret {
                name,
                origin: origin.clone(),
                header: self.header,
            }),
            (Some(_), _) => bail!("a secret goes to one host; give one --net with it"),
            (None, _) => {}
        }
        Ok(things)
    }
}

#[derive(Args)]
pub struct Grant {
    /// An installed plugin, or a component's file. The grant is for its present digest alone
    plugin: String,
    #[command(flatten)]
    things: Things,
    /// `once`, or a time such as 30m, 8h or 7d [default: until revoked]
    #[arg(long = "for", value_name = "HOW LONG", value_parser = end)]
    end: Option<End>,
}

fn end(text: &str) -> Result<End> {
    match (text, text.parse::<Span>()) {
        ("once", _) => Ok(End::Once),
        (_, Ok(span)) if span.is_positive() => Ok(End::At(
            ZonedDateTime::now()
                .checked_add(span)?
                .timestamp()
                .as_second(),
        )),
        _ => bail!(
            "expected `once` or a time such as 30m; `plugin call` and the window grant for one run"
        ),
    }
}

pub fn give(context: &Context, grant: Grant) -> Result<()> {
    let (entry, things) = (entry(context, &grant.plugin)?, grant.things.list()?);
    ensure!(
        !things.is_empty(),
        "say what to grant: --read, --write, --net, --loopback, --private or --secret"
    );
    let digest = entry.hash().ok_or_else(|| {
        anyhow!(
            "{} is {}, so its digest is not known",
            grant.plugin,
            entry.status().0
        )
    })?;
    let end = grant.end.unwrap_or(End::Revoked);
    for thing in context.host.plugins().ledger().grant(
        &Holder::new(&entry.row.name, digest),
        &things,
        end,
        PLACE,
    )? {
        context.note(format!("{} may {thing}, {end}", entry.row.name));
    }
    Ok(())
}

/// The digest of a plugin that can be found.
fn digest(context: &Context, plugin: &str) -> Option<String> {
    Some(entry(context, plugin).ok()?.hash()?.to_owned())
}

pub fn list(context: &Context, plugin: Option<&str>) -> Result<()> {
    let mut grants = context.host.plugins().ledger().grants()?;
    if let Some(plugin) = plugin {
        let digest = digest(context, plugin);
        grants.retain(|it| it.plugin == plugin || Some(&it.digest) == digest.as_ref());
    }
    for it in &grants {
        context.print(one_line(format_args!(
            "{:>3}  {} ({:.12})  {}  {}  given {} by {}",
            it.id, it.plugin, it.digest, it.thing, it.end, it.given, it.by
        )))?;
    }
    if grants.is_empty() {
        context.note("Nothing is granted");
    }
    Ok(())
}

pub fn revoke(context: &Context, which: &str) -> Result<()> {
    let digest = digest(context, which);
    let revoked = context.host.plugins().ledger().revoke(|it| {
        it.id.to_string() == which || it.plugin == which || Some(&it.digest) == digest.as_ref()
    })?;
    ensure!(
        !revoked.is_empty(),
        "no grant has the number or the plugin `{which}`; `diorama plugin grants` lists them"
    );
    revoked
        .iter()
        .for_each(|it| context.note(format!("{} may no longer {}", it.plugin, it.thing)));
    Ok(())
}

pub fn audit(context: &Context, plugin: Option<&str>, last: u32) -> Result<()> {
    // A name covers all its versions. A file may have been named by another path.
    let key = plugin.map(|it| {
        digest(context, it)
            .filter(|_| it.ends_with(".wasm"))
            .unwrap_or(it.to_owned())
    });
    for it in context
        .host
        .plugins()
        .ledger()
        .audit(key.as_deref(), last)?
    {
        context.print(one_line(format_args!(
            "{}  {} ({:.12})  {:<7}  {}",
            it.at, it.plugin, it.digest, it.outcome, it.what
        )))?;
    }
    Ok(())
}
