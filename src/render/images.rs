//! The platforms that an image is built for. Only `--fetch` asks its registry, through the user's own client.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;

use super::process::{self, ProcessError};
use crate::base::words;
use crate::files::cache::{Download, DownloadFault, Downloads};

const PLATFORMS_FILE: &str = "platforms";

/// Each as `os/architecture`. `None` if the image was never looked up, or does not say.
pub fn platforms_of(
    image: &str,
    downloads: &Downloads,
) -> Result<Option<Vec<String>>, DownloadFault> {
    let Some(reference) = reference(image) else {
        return Ok(None);
    };
    let download = Download {
        is_chart: false,
        identity: &["image", &reference],
        title: format!("The image {image}"),
        is_pinned: reference.contains('@'),
    };
    let entry = downloads.get(download, |folder, limit| {
        Ok(fs::write(
            folder.join(PLATFORMS_FILE),
            look_up(&reference, limit)?.join("\n"),
        )?)
    })?;
    let text = entry.and_then(|entry| fs::read_to_string(entry.join(PLATFORMS_FILE)).ok());
    Ok(text
        .filter(|text| !text.is_empty())
        .map(|text| text.lines().map(str::to_owned).collect()))
}

/// The name with its digest or else its tag, if it is one that cannot pass for a flag or hold a login.
fn reference(image: &str) -> Option<String> {
    let (name, digest) = image
        .split_once("@sha256:")
        .map_or((image, None), |(name, digest)| (name, Some(digest)));
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !name.contains("//")
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:".contains(c))
        && digest.is_none_or(|digest| digest.chars().all(|c| c.is_ascii_hexdigit()));
    let untagged = name
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .map_or(name, |(name, _)| name);
    is_valid.then(|| {
        digest.map_or(name.to_owned(), |digest| {
            format!("{untagged}@sha256:{digest}")
        })
    })
}

/// An index lists its platforms, and a single manifest has one in its config.
fn look_up(reference: &str, limit: Duration) -> Result<Vec<String>, DownloadFault> {
    let name = |platform: &Json| {
        Some(format!(
            "{}/{}",
            platform["os"].as_str()?,
            platform["architecture"].as_str()?
        ))
    };
    let all: Option<BTreeSet<String>> =
        match ask("manifest", reference, limit)?["manifests"].as_array() {
            Some(manifests) => manifests
                .iter()
                .map(|manifest| name(&manifest["platform"]))
                .collect(),
            None => name(&ask("config", reference, limit)?).map(|only| [only].into()),
        };
    // Attestations stand in an index under `unknown/unknown`.
    Ok(all
        .into_iter()
        .flatten()
        .filter(|platform| !platform.starts_with("unknown/"))
        .collect())
}

/// `part` is `manifest` or `config`. Both clients take the logins of `docker login`.
fn ask(part: &str, reference: &str, limit: Duration) -> Result<Json, DownloadFault> {
    let mut crane = Command::new("crane");
    crane.args([part, reference]);
    let output = match process::run_alone(crane, limit) {
        Err(ProcessError::NotInstalled(_)) => {
            let mut skopeo = Command::new("skopeo");
            skopeo
                .args(["inspect", "--raw"])
                .args((part == "config").then_some("--config"));
            skopeo
                .args(process::is_loopback(reference).then_some("--tls-verify=false"))
                .arg(format!("docker://{reference}"));
            process::run_alone(skopeo, limit)
        }
        output => output,
    };
    serde_json::from_slice(&output.map_err(fault_of)?).map_err(|_| DownloadFault::Unreachable)
}

fn fault_of(error: ProcessError) -> DownloadFault {
    let errors = match error {
        ProcessError::NotInstalled(_) => return DownloadFault::NotInstalled("crane or skopeo"),
        ProcessError::TimedOut(_) | ProcessError::Unfinished => return DownloadFault::TimedOut,
        ProcessError::Refused(_) => return DownloadFault::CacheUnwritable,
        ProcessError::Failed(errors) => words::folded(&errors).collect::<String>(),
    };
    let signs = [
        ("toomanyrequests", DownloadFault::RateLimited),
        ("unauthorized", DownloadFault::Refused),
        ("denied", DownloadFault::Refused),
        ("forbidden", DownloadFault::Refused),
        ("manifestunknown", DownloadFault::NotFound),
        ("nameunknown", DownloadFault::NotFound),
    ];
    signs
        .into_iter()
        .find(|(sign, _)| errors.contains(sign))
        .map_or(DownloadFault::Unreachable, |(_, fault)| fault)
}
