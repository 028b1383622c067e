//! A chart's templates and default values, with its subcharts, packed or not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, MAX_NESTING, is_archive};
use super::values;
use crate::base::{Origin, SourceFile, Span, Str};
use crate::files::{Workspace, paths};
use crate::syntax::{Map, Region, Value, yaml};

pub struct Chart {
    folder: PathBuf,
    /// What its parent's values and `# Source:` call it.
    pub name: Str,
    /// The path in its parent's values that switches it on.
    condition: Option<String>,
    /// Its `Chart.yaml`.
    pub description: Option<Value>,
    own_values: Option<Value>,
    pub templates: Vec<Arc<SourceFile>>,
    pub subcharts: Vec<Chart>,
}

/// The top chart or one below it, with its place.
pub struct Part<'c> {
    pub chart: &'c Chart,
    /// What the paths of its values start with in the top chart's, with a dot at the end.
    pub prefix: String,
    /// The paths in the top chart's values that switch it and its parents on.
    pub conditions: Vec<String>,
}

impl Part<'_> {
    pub fn path_from_top(&self, path: &str) -> String {
        let is_global = path.split('.').next() == Some("global");
        format!("{}{path}", if is_global { "" } else { &self.prefix })
            .trim_end_matches('.')
            .to_owned()
    }

    /// As in `# Source:`, without the top chart's name.
    pub fn template_name(&self, file: &SourceFile) -> String {
        let folders: String = self
            .prefix
            .split_terminator('.')
            .map(|name| format!("charts/{name}/"))
            .collect();
        folders + &paths::relative(&file.path, &self.chart.folder)
    }
}

#[derive(Default)]
struct ChartFiles(BTreeMap<PathBuf, Arc<SourceFile>>);

impl ChartFiles {
    fn tree(&self, path: &Path) -> Option<Value> {
        parse(self.0.get(path)?)
    }

    fn under(&self, folder: PathBuf) -> impl Iterator<Item = &Arc<SourceFile>> {
        let following = self.0.range(folder.clone()..).map(|(_, file)| file);
        following.take_while(move |file| file.path.starts_with(&folder))
    }

    /// The folders of a chart's direct subcharts: `charts/NAME` and `charts/NAME.tgz/NAME`.
    fn subchart_folders(&self, chart: &Path) -> Vec<&Path> {
        let charts = chart.join("charts");
        let is_direct = |holder: &Path| {
            holder == charts || (is_archive(holder) && holder.parent() == Some(&charts))
        };
        let descriptions = self
            .under(charts.clone())
            .filter(|file| file.path.ends_with("Chart.yaml"));
        descriptions
            .map(|file| file.folder())
            .filter(|folder| folder.parent().is_some_and(is_direct))
            .collect()
    }
}

fn condition_of(dependency: &Value) -> Option<String> {
    Some(
        dependency
            .text_at("condition")?
            .split(',')
            .next()?
            .trim()
            .to_owned(),
    )
}

fn is_wanted(path: &Path) -> bool {
    let is_template = path
        .ancestors()
        .skip(1)
        .take(6)
        .any(|folder| folder.ends_with("templates"));
    is_template
        || matches!(
            paths::file_name(path),
            "Chart.yaml" | "requirements.yaml" | "values.yaml"
        )
}

fn parse(file: &SourceFile) -> Option<Value> {
    yaml::parse_first(Region::of(file)).ok()?
}

pub fn parse_file(path: &Path, workspace: &Workspace) -> Option<Value> {
    parse(&*workspace.read(path).ok()?)
}

/// Where the chart lists its dependencies. One of API version 1 has a file for that.
pub fn dependency_list(folder: &Path, workspace: &Workspace) -> Option<Span> {
    ["Chart.yaml", "requirements.yaml"].iter().find_map(|name| {
        let tree = parse_file(&folder.join(name), workspace)?;
        Some(tree.entry("dependencies")?.key_span)
    })
}

pub fn is_library_chart(folder: &Path, workspace: &Workspace) -> bool {
    let description = parse_file(&folder.join("Chart.yaml"), workspace);
    description.is_some_and(|tree| tree.text_at("type") == Some("library"))
}

impl Chart {
    pub fn load(folder: &Path, workspace: &Workspace) -> Self {
        let mut files = ChartFiles::default();
        for path in workspace.files_under(folder).files {
            if is_archive(&path) {
                let packed = workspace.read_bytes(&path).unwrap_or_default();
                for (member, bytes) in archive::unpack(&path, &packed, is_wanted) {
                    files.0.insert(
                        member.clone(),
                        workspace.add(member, bytes, Origin::Derived),
                    );
                }
            } else if is_wanted(&path)
                && let Ok(file) = workspace.read(&path)
            {
                files.0.insert(path, file);
            }
        }
        Self::build(folder, Str::default(), &files, 0)
    }

    fn build(folder: &Path, name: Str, files: &ChartFiles, depth: usize) -> Self {
        let subcharts = if depth < MAX_NESTING {
            Self::build_subcharts(folder, files, depth)
        } else {
            Vec::new()
        };

        Self {
            folder: folder.to_owned(),
            name,
            condition: None,
            description: files.tree(&folder.join("Chart.yaml")),
            own_values: files.tree(&folder.join("values.yaml")),
            templates: files.under(folder.join("templates")).cloned().collect(),

            subcharts,
        }
    }

    /// One for each name under which the parent uses a subchart.
    fn build_subcharts(folder: &Path, files: &ChartFiles, depth: usize) -> Vec<Self> {
        let lists = ["Chart.yaml", "requirements.yaml"].map(|name| files.tree(&folder.join(name)));
        let dependencies: Vec<&Value> = lists
            .iter()
            .flatten()
            .flat_map(|list| list.each("dependencies[]"))
            .collect();
        let mut subcharts = Vec::new();
        for inner in files.subchart_folders(folder) {
            let Some(description) = files.tree(&inner.join("Chart.yaml")) else {
                continue;
            };
            let own_name = description.text_at("name").unwrap_or_default();
            let uses = dependencies
                .iter()
                .filter(|dependency| dependency.text_at("name") == Some(own_name));
            let mut names: Vec<_> = uses
                .map(|usage| {
                    (
                        usage.text_at("alias").unwrap_or(own_name),
                        condition_of(usage),
                    )
                })
                .collect();
            if names.is_empty() {
                names.push((own_name, None));
            }
            for (name, condition) in names {
                subcharts.push(Self {
                    condition,
                    ..Self::build(inner, name.into(), files, depth + 1)
                });
            }
        }
        subcharts
    }

    /// Adds a dependency that lies elsewhere, under the names that lead to it.
    pub fn attach(&mut self, names: &[Str], entry: &Value, subchart: Self) {
        match names {
            [name] => self.subcharts.push(Self {
                name: name.clone(),
                condition: condition_of(entry),
                ..subchart
            }),
            [name, rest @ ..] => {
                if let Some(parent) = self
                    .subcharts
                    .iter_mut()
                    .find(|parent| parent.name == *name)
                {
                    parent.attach(rest, entry, subchart);
                }
            }
            [] => {}
        }
    }

    pub fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = vec![Part {
            chart: self,
            prefix: String::new(),
            conditions: Vec::new(),
        }];
        let mut done = 0;
        while let Some(parent) = parts.get(done) {
            let below = parent.chart.subcharts.iter().map(|chart| Part {
                chart,
                prefix: format!("{}{}.", parent.prefix, chart.name),
                conditions: parent
                    .conditions
                    .iter()
                    .cloned()
                    .chain(
                        chart
                            .condition
                            .as_ref()
                            .map(|path| parent.path_from_top(path)),
                    )
                    .collect(),
            });
            let below: Vec<_> = below.collect();
            parts.extend(below);
            done += 1;
        }
        parts
    }

    pub fn own_values(&self) -> Option<&Value> {
        self.own_values.as_ref()
    }

    /// The values of the subcharts, each under its name.
    pub fn subchart_defaults(&self) -> Value {
        Value::record(
            Default::default(),
            self.subcharts
                .iter()
                .map(|subchart| (subchart.name.clone(), subchart.defaults())),
        )
    }

    pub fn defaults(&self) -> Value {
        let empty = Value::map(Default::default(), Map::default());
        values::merge(
            &self.subchart_defaults(),
            self.own_values.as_ref().unwrap_or(&empty),
        )
    }

    /// The file that a `# Source:` comment names. Its first part is the top chart's name, not its folder.
    pub fn template(&self, source: &str) -> Option<&Arc<SourceFile>> {
        let (_, inside) = source.split_once('/')?;
        match inside.strip_prefix("charts/") {
            Some(nested) => self
                .subcharts
                .iter()
                .find(|subchart| nested.split('/').next() == Some(&subchart.name))?
                .template(nested),
            None => self
                .templates
                .iter()
                .find(|file| file.path == self.folder.join(inside)),
        }
    }

    pub fn all_templates(&self) -> Vec<&Arc<SourceFile>> {
        self.templates
            .iter()
            .chain(self.subcharts.iter().flat_map(Self::all_templates))
            .collect()
    }
}
