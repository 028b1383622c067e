//! One render for each `values-NAME.yaml` beside a chart, unless a release uses it.

use std::path::Path;

use foldhash::HashSet;
use tiny_sort::stable::sort_by;

use crate::base::SortedMap;
use crate::deploy::fixtures;
use crate::files::paths;
use crate::project::Project;
use crate::project::route::names;
use crate::project::route::names::environment_of_values;
use crate::syntax::{Region, yaml};

/// Fewer charts with the same values file are clearer one by one.
const LEAST_IN_PATTERN: usize = 3;

#[derive(Clone)]
pub struct ProposedRender {
    pub name: String,
    pub chart: String,
    pub values: String,
    /// Why it is only suggested.
    pub obstacle: Option<RenderObstacle>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RenderObstacle {
    /// A render that the config names must work.
    Fails,
    /// It would go wherever its chart does, which may be another environment.
    NoCluster,
}

pub fn renders_of(project: &Project) -> Vec<ProposedRender> {
    let inputs = &project.setup.inputs;
    let mut renders: Vec<ProposedRender> = Vec::new();
    let mut names = HashSet::default();
    for file in &inputs.files {
        let chart = file
            .parent()
            .filter(|folder| inputs.charts.contains(*folder));
        let (Some(chart), Some(environment)) = (chart, environment_of_values(file)) else {
            continue;
        };
        // Beside a chart that is released, other values are samples unless they are named after an environment.
        let is_sample = project.is_deployed(&chart.join("Chart.yaml"))
            && names::environment_of(&names::words_of(environment)).is_none();
        let is_fixture = fixtures::is_fixture(file, &project.setup, &project.workspace);
        if project.is_deployed(file) || is_sample || is_fixture || is_schema(file, project) {
            continue;
        }
        let values = project.workspace.name_of(file);
        let name = format!("{}-{environment}", paths::file_name(chart));
        let is_taken = !names.insert(name.clone());
        renders.push(ProposedRender {
            name: if is_taken { values.clone() } else { name },
            chart: project.workspace.name_of(chart),
            values,
            obstacle: None,
        });
    }
    renders
}

/// Makes one render of those that a pattern such as `apps/*` stands for.
pub fn with_patterns(renders: Vec<ProposedRender>) -> Vec<ProposedRender> {
    let mut groups: SortedMap<(String, String), Vec<ProposedRender>> = SortedMap::default();
    let mut names: HashSet<String> = renders.iter().map(|render| render.name.clone()).collect();
    for render in renders {
        let folder = &render.chart[..render.chart.rfind('/').map_or(0, |slash| slash + 1)];
        let key = (
            format!("{folder}*"),
            names::last_part(&render.values).to_owned(),
        );
        groups.entry(key).or_default().push(render);
    }
    let mut joined = Vec::new();
    for ((chart, file), group) in groups {
        if group.len() < LEAST_IN_PATTERN {
            joined.extend(group);
            continue;
        }
        let values = format!("{chart}/{file}");
        let name =
            environment_of_values(file.as_ref()).filter(|name| names.insert((*name).to_owned()));
        joined.push(ProposedRender {
            name: name.unwrap_or(&values).to_owned(),
            chart,
            values,
            obstacle: None,
        });
    }
    sort_by(&mut joined, |one, other| one.values.cmp(&other.values));
    joined
}

fn is_schema(path: &Path, project: &Project) -> bool {
    let file = project.workspace.read(path).ok();
    let tree = file.and_then(|file| yaml::parse_first(Region::of(&file)).ok()?);
    tree.is_some_and(|tree| tree.entry("$schema").is_some() && tree.entry("properties").is_some())
}
