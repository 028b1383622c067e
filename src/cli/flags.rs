//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use super::error::Error;
use crate::base::Rule;
use crate::config::FailOn;
use crate::deploy::RunOptions;
use crate::files::cache::Downloads;
use crate::files::paths;
use crate::render::helm::HelmJob;
use crate::render::{DEFAULT_TIMEOUT_SECONDS, Runner};
use crate::report::Format;
use crate::rules;

const EXIT_STATUS: &str = "Exit status: 0 nothing at or above --fail-on, 1 findings, 2 the run could not be done.\n\
    Set TAINTLINT_LOG=1 to see what is read, and why it goes to its cluster.";

const SOURCES: &str = "Sources: cluster-taints.yaml; Node objects; a table of taints; MachineDeployment; eksctl, Karpenter, kOps, \
    Cluster API, CAPA, ACK, OpenShift;\nkubeadm, kind, k3s, RKE2, RKE1, Talos, kubelet flags; Terraform and `terraform show -json`; \
    Pulumi; Terragrunt;\nhetzner-k3s; maps with taints in any file of variables; scripts of kubectl, gcloud, az and aws, and those tools' JSON.";

/// Finds pods that will stay Pending, be evicted or land on the wrong nodes.
#[derive(Parser)]
#[command(name = "taintlint", version, args_conflicts_with_subcommands = true, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub lint: LintFlags,
    /// When to use colour. `auto` heeds NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: Color,
    /// List every note and everything that was not checked, which are otherwise grouped
    #[arg(short, long, global = true)]
    pub verbose: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Color {
    Auto,
    Always,
    Never,
}

#[derive(Subcommand)]
pub enum Command {
    /// Show which workload can run on which pool
    Matrix(MatrixFlags),
    /// Show one workload's verdict on each pool, with every reason
    Why(WhyFlags),
    /// Show who a taint or label change would evict, and who is left with no pool
    WhatIf(WhatIfFlags),
    /// Print the pools of any source in the format of cluster-taints.yaml
    #[command(after_help = SOURCES)]
    Inventory(InventoryFlags),
    /// Look at the repository and write a starting .taintlint.yaml
    Init(InitFlags),
    /// List the rules, or print one rule's page
    Rules {
        #[arg(value_parser = rules::named)]
        name: Option<Rule>,
        #[arg(long, default_value = "text")]
        format: PlainFormat,
    },
    /// Print the JSON Schema of the config or of the inventory
    Schema { of: SchemaName },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SchemaName {
    Config,
    Inventory,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlainFormat {
    #[value(alias = "yaml")]
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum MatrixFormat {
    Text,
    Json,
    Markdown,
    Html,
    /// The map of each chart among the paths, as `known-charts` in the config takes it
    Yaml,
}

#[derive(Args, Clone, Default)]
pub struct ClusterFlags {
    /// A file or folder that describes the cluster's pools. Repeatable
    #[arg(short, long, value_name = "FILE")]
    pub inventory: Vec<PathBuf>,
    /// The config [default: the nearest .taintlint.yaml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use only this cluster of the config
    #[arg(long, value_name = "NAME")]
    pub cluster: Option<String>,
    /// Take the declared inventory for the whole cluster, even if its files cannot show that
    #[arg(long)]
    pub whole: bool,
}

#[derive(Args, Default)]
pub struct InputFlags {
    #[command(flatten)]
    pub cluster: ClusterFlags,
    /// Leave out the paths that match. Repeatable
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Run neither Helm nor Kustomize
    #[arg(long, help_heading = "Rendering")]
    no_render: bool,
    /// Download the charts, bases and repositories that the files name, and look up the platforms of images. This contacts their hosts
    #[arg(long, conflicts_with = "no_render", help_heading = "Rendering")]
    fetch: bool,
    /// Neither read nor write cached renders
    #[arg(long, help_heading = "Rendering")]
    no_cache: bool,
    /// A values file for the charts among the paths. Repeatable
    #[arg(short = 'f', long, value_name = "FILE", help_heading = "Rendering")]
    values: Vec<PathBuf>,
    /// A value, as for `helm --set`. Repeatable
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Rendering")]
    set: Vec<String>,
    /// The namespace of the release
    #[arg(short, long, help_heading = "Rendering")]
    namespace: Option<String>,
    /// The name of the release
    #[arg(
        long,
        alias = "release",
        value_name = "NAME",
        help_heading = "Rendering"
    )]
    release_name: Option<String>,
    /// The Kubernetes version that charts see
    #[arg(long, value_name = "VERSION", help_heading = "Rendering")]
    kube_version: Option<String>,
    /// An API version that charts see. Repeatable
    #[arg(long, value_name = "VERSION", help_heading = "Rendering")]
    api_versions: Vec<String>,
    /// How long one render may take
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS, value_parser = clap::value_parser!(u64).range(1..=86_400), help_heading = "Rendering")]
    render_timeout: u64,
}

#[derive(Args)]
pub struct LintFlags {
    /// Files, folders, charts and overlays; `-` is standard input [default: .]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub input: InputFlags,
    /// Make every failed render an error
    #[arg(long, help_heading = "Rendering")]
    pub strict: bool,
    /// Run only these rules
    #[arg(
        long,
        value_name = "RULE", value_parser = rules::named,
        value_delimiter = ',',
        help_heading = "Findings"
    )]
    pub select: Vec<Rule>,
    /// Do not run these rules
    #[arg(
        long,
        value_name = "RULE", value_parser = rules::named,
        value_delimiter = ',',
        help_heading = "Findings"
    )]
    pub ignore: Vec<Rule>,
    /// Fail on anything that is deployed and got no placement check
    #[arg(long, help_heading = "Findings")]
    pub require_coverage: bool,
    /// The lowest level that makes the run fail [default: warning]
    #[arg(long, value_name = "LEVEL", help_heading = "Findings")]
    pub fail_on: Option<FailOn>,
    /// Hide the findings that this file accepts
    #[arg(long, value_name = "FILE", help_heading = "Findings")]
    pub baseline: Option<PathBuf>,
    /// Report only what is new since the merge base with this Git revision
    #[arg(
        long,
        value_name = "REF",
        conflicts_with = "write_baseline",
        help_heading = "Findings"
    )]
    pub since: Option<String>,
    /// Accept every current finding, by writing it to the baseline
    #[arg(long, conflicts_with_all = ["fix", "diff"], help_heading = "Findings")]
    pub write_baseline: bool,
    /// The format of the report
    #[arg(long, default_value = "text", help_heading = "Output")]
    pub format: Format,
    /// Print what was judged, assumed and not checked in each cluster
    #[arg(long, help_heading = "Output")]
    pub coverage: bool,
    /// Write the report to a file, and print text
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// Write one more report, such as sarif=taintlint.sarif. Repeatable
    #[arg(long, value_name = "FORMAT=FILE", value_parser = further_report, help_heading = "Output")]
    pub report: Vec<(Format, PathBuf)>,
    /// Apply the fixes that keep the evident meaning
    #[arg(long, help_heading = "Fixes")]
    pub fix: bool,
    /// Print the fixes as a diff, and change no file
    #[arg(long, help_heading = "Fixes")]
    pub diff: bool,
    /// Include the fixes that change where a pod runs
    #[arg(long, help_heading = "Fixes")]
    pub unsafe_fixes: bool,
    /// Run a language server on standard input and output
    #[arg(long, conflicts_with_all = ["paths", "fetch", "since", "fix", "diff", "write_baseline", "output", "report"])]
    pub lsp: bool,
    /// Parse even the documents that cannot matter. The tests compare results with and without it
    #[arg(long, hide = true)]
    pub parse_everything: bool,
}

#[derive(Args)]
pub struct MatrixFlags {
    /// Files, folders, charts and overlays; `-` is standard input [default: .]
    pub paths: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    pub format: MatrixFormat,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
pub struct WhyFlags {
    /// NAME, NAMESPACE/NAME, KIND/NAME or KIND/NAMESPACE/NAME
    pub name: String,
    /// Files, folders, charts and overlays; `-` is standard input [default: .]
    pub paths: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
#[command(
    override_usage = "taintlint what-if 'kubectl taint …' [PATH]...\n       taintlint what-if --against OLD_INVENTORY [PATH]...\n       taintlint what-if --remove-pool NAME [PATH]..."
)]
pub struct WhatIfFlags {
    /// A `kubectl taint` or `kubectl label` command in quotes, and then the paths [default: .]
    #[arg(value_name = "COMMAND and PATH", required_unless_present_any = ["against", "remove_pool"])]
    pub arguments: Vec<OsString>,
    /// In place of a command: the inventory as it was, in files or at a Git revision. Repeatable
    #[arg(long, value_name = "OLD_INVENTORY")]
    pub against: Vec<PathBuf>,
    /// In place of a command: a pool that goes away. Repeatable
    #[arg(long, value_name = "NAME", conflicts_with = "against")]
    pub remove_pool: Vec<String>,
    #[arg(long, default_value = "text")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub input: InputFlags,
}

#[derive(Args)]
pub struct InventoryFlags {
    /// Files or folders; `-` is standard input [default: the declared inventory, or the pools found here]
    pub files: Vec<PathBuf>,
    /// Read the running cluster through kubectl, with the workloads that run there
    #[arg(long, conflicts_with = "files")]
    pub live: bool,
    /// The context of the kubeconfig to read [default: the current one]
    #[arg(long, value_name = "NAME", requires = "live")]
    pub context: Option<String>,
    /// Make one pool of each group of nodes in a dump
    #[arg(long, conflicts_with = "live")]
    pub group: bool,
    /// Compare the declared inventory with the files or with --live, and exit 1 if they differ
    #[arg(long, conflicts_with = "output")]
    pub check: bool,
    /// Write to a file. With --live, what only that file knew is kept
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Download an inventory that lies in another repository
    #[arg(long)]
    pub fetch: bool,
    #[arg(long, default_value = "text")]
    pub format: PlainFormat,
    #[command(flatten)]
    pub cluster: ClusterFlags,
}

#[derive(Args)]
pub struct InitFlags {
    /// Run neither Helm nor Kustomize
    #[arg(long)]
    pub no_render: bool,
    /// Take the pools and the entry points from the running cluster, through kubectl
    #[arg(long)]
    pub live: bool,
    /// A context of the kubeconfig, for one cluster. Repeatable [default: the current one]
    #[arg(long, value_name = "NAME", requires = "live")]
    pub context: Vec<String>,
}

fn further_report(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, path) = text
        .split_once('=')
        .filter(|(_, path)| !path.is_empty())
        .ok_or("write it as FORMAT=FILE")?;
    Ok((Format::from_str(format, false)?, path.into()))
}

impl InputFlags {
    /// As with `--no-render` alone.
    pub fn not_rendering() -> Self {
        Self {
            no_render: true,
            ..Self::default()
        }
    }

    /// As with no flags but these.
    pub fn rendering_for(cluster: ClusterFlags, fetch: bool) -> Self {
        Self {
            cluster,
            fetch,
            ..Self::rendering()
        }
    }

    /// As with no flags.
    pub fn rendering() -> Self {
        Self {
            render_timeout: DEFAULT_TIMEOUT_SECONDS,
            ..Self::default()
        }
    }

    pub fn request(&self, given: &[PathBuf]) -> Result<RunOptions, Error> {
        let working_folder = std::env::current_dir().map_err(Error::WorkingFolder)?;
        let helm = HelmJob {
            value_files: self
                .values
                .iter()
                .map(|path| paths::normalize(&working_folder.join(path)))
                .collect(),
            set: self.set.clone(),
            namespace: self.namespace.clone(),
            release: self.release_name.clone(),
            kube_version: self.kube_version.clone(),
            api_versions: self.api_versions.clone(),
            downloads: if self.fetch {
                Downloads::allowed(Duration::from_secs(self.render_timeout))
            } else {
                Downloads::default()
            },
            ..HelmJob::default()
        };
        let ClusterFlags {
            inventory,
            whole,
            config,
            cluster,
        } = self.cluster.clone();
        let paths = if given.is_empty() {
            vec![".".into()]
        } else {
            given.to_vec()
        };
        let runner = Runner::new(Duration::from_secs(self.render_timeout));
        Ok(RunOptions {
            working_folder,
            paths,
            inventory,
            whole,
            config,
            cluster,
            excludes: self.exclude.clone(),
            no_render: self.no_render,
            helm,
            known_rules: rules::known(),
            runner: if self.no_cache {
                runner
            } else {
                runner.with_user_cache()
            },
            ..RunOptions::default()
        })
    }
}

/// Lets shared flags stand before the command, as in `taintlint -i nodes.yaml matrix`.
pub fn with_command_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let shared = [
        "-i",
        "--inventory",
        "--config",
        "--cluster",
        "--format",
        "--color",
    ];
    let mut at = 1;
    while let Some(flag) = arguments
        .get(at)
        .and_then(|argument| argument.to_str())
        .filter(|argument| shared.contains(&argument.split('=').next().unwrap_or_default()))
    {
        at += if flag.contains('=') { 1 } else { 2 };
    }
    if at > 1
        && arguments
            .get(at)
            .is_some_and(|word| Cli::command().find_subcommand(word).is_some())
    {
        arguments[1..=at].rotate_right(1);
    }
    arguments
}
