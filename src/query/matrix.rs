//! The verdict of each workload on each pool.

use foldhash::{HashMap, HashSet};
use tiny_sort::stable::sort_by_key;

use super::error::QueryError;
use crate::files::Workspace;
use crate::kube::{Fit, Pool, Workload};
use crate::project::{ClusterState, Project};
use crate::rules::{Hazards, Risk, verdict_within_doubt};
use crate::scheduler::{Cluster, LackOfCapacity, Obstacle, Pod, Verdict};

/// The workloads and pools of one cluster.
pub struct Grid<'a> {
    pub cluster: Cluster<'a>,
    /// One for each of the cluster's pods, in their order.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    position: usize,
    pub workload: &'a Workload,
    /// No other row has it, unless one is a repeat.
    pub name: String,
    /// It is deployed again from the same text, with the same verdicts.
    is_repeat: bool,
    /// Its best verdict on any pool.
    pub fit: Fit,
    pub lack: Option<LackOfCapacity>,
    pub risks: Vec<Risk<'a>>,
}

/// A verdict, with the first reason for a no.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell {
    Yes,
    /// The pool admits the pod, but holds a hazard for it.
    Risky,
    Maybe,
    Unselected,
    Taint,
    Size,
    Peer,
    Disk,
}

impl Cell {
    pub fn fit(self) -> Fit {
        match self {
            Self::Yes | Self::Risky => Fit::Yes,
            Self::Maybe => Fit::Maybe,
            _ => Fit::No,
        }
    }
}

/// Pools that a reader sees as one.
pub struct Column<'a> {
    pub class: usize,
    pub pools: Vec<&'a Pool>,
}

/// The clusters of which some pool is known.
pub fn known_clusters(project: &Project) -> Result<Vec<&ClusterState>, QueryError> {
    let known: Vec<_> = project
        .clusters()
        .filter(|state| !state.inventory.pools.is_empty())
        .collect();
    if known.is_empty() && project.found_pools.is_empty() {
        return Err(QueryError::NoPools);
    }
    Ok(known)
}

pub fn grids(project: &Project) -> Result<Vec<Grid<'_>>, QueryError> {
    let clusters = known_clusters(project)?
        .into_iter()
        .map(ClusterState::with_assumed_pods);
    Ok(clusters
        .filter(|cluster| !cluster.pods.is_empty())
        .map(|cluster| {
            let mut grid = Grid {
                rows: rows(&cluster, &project.workspace),
                cluster,
            };
            grid.tell_namesakes_apart(&project.workspace);
            grid
        })
        .collect())
}

/// Most values files have the same name, and only their folder says what they are for.
fn name_of(workload: &Workload, workspace: &Workspace) -> String {
    let (title, subject) = (workload.title(), &workload.subject);
    if subject.kind != Workload::IN_FILE {
        return title;
    }
    let file = workspace.get(workload.spans.spec.key.file);
    match file.name.rsplit('/').nth(1) {
        Some(folder) => title.replacen(&*subject.name, &format!("{folder}/{}", subject.name), 1),
        None => title,
    }
}

fn rows<'a>(cluster: &Cluster<'a>, workspace: &Workspace) -> Vec<Row<'a>> {
    let hazards = Hazards::of(cluster);
    let mut rows = Vec::new();
    for (position, pod) in cluster.pods.iter().enumerate() {
        let pools = cluster.candidates(pod).map(|class| class.sample());
        let fit = Fit::any(pools.map(|pool| verdict_within_doubt(cluster, pod, pool).fit()));
        rows.push(Row {
            position,
            workload: pod.workload,
            name: name_of(pod.workload, workspace),
            is_repeat: false,
            fit,
            lack: if fit == Fit::No {
                None
            } else {
                cluster.lack(position)
            },
            risks: hazards.for_pod(pod),
        });
    }
    rows
}

/// The length of the folders that all of the paths start with.
fn common_folders(paths: &[&str]) -> usize {
    let ends = paths[0].match_indices('/').map(|(at, _)| at + 1);
    let common =
        ends.take_while(|&end| paths.iter().all(|path| path.starts_with(&paths[0][..end])));
    common.last().unwrap_or(0)
}

impl<'a> Grid<'a> {
    fn tell_namesakes_apart(&mut self, workspace: &Workspace) {
        let span = |row: &Row<'a>| row.workload.spans.spec.key;
        for positions in self.namesakes() {
            let files: Vec<_> = positions
                .iter()
                .map(|&at| workspace.get(span(&self.rows[at]).file))
                .collect();
            let paths: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
            let start = common_folders(&paths);
            let is_one_file = paths.iter().all(|path| *path == paths[0]);
            let mut seen = HashSet::default();
            for (at, path) in positions.into_iter().zip(paths) {
                let row = &self.rows[at];
                let classes = 0..self.cluster.classes.len();
                let cells: Vec<Cell> = classes.map(|class| self.judge(row, class).0).collect();
                self.rows[at].is_repeat = !seen.insert((path, span(row).start, cells, row.lack));
                if !is_one_file {
                    self.rows[at].name += &format!(" in {}", &path[start..]);
                }
            }
        }
        for positions in self.namesakes() {
            for (number, at) in (1..).zip(positions) {
                self.rows[at].name += &format!(" #{number}");
            }
        }
    }

    /// The positions of the rows that share a name, for each such name.
    fn namesakes(&self) -> Vec<Vec<usize>> {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::default();
        for row in self.rows.iter().filter(|row| !row.is_repeat) {
            by_name.entry(&row.name).or_default().push(row.position);
        }
        by_name.into_values().filter(|all| all.len() > 1).collect()
    }

    /// Workloads with no pool come first, and then those that lack room or meet a hazard. Repeats are left out.
    pub fn rows_by_urgency(&self) -> Vec<&Row<'a>> {
        let mut rows: Vec<_> = self.rows.iter().filter(|row| !row.is_repeat).collect();
        sort_by_key(&mut rows, |row| {
            (
                row.fit != Fit::No,
                row.lack.is_none() && row.risks.is_empty(),
            )
        });
        rows
    }

    pub fn pod(&self, row: &Row<'a>) -> &Pod<'a> {
        &self.cluster.pods[row.position]
    }

    /// On the class at this position.
    pub fn judge(&self, row: &Row<'a>, class: usize) -> (Cell, Verdict<'a>) {
        let pool = self.cluster.classes[class].sample();
        let verdict = verdict_within_doubt(&self.cluster, self.pod(row), pool);
        let cell = match (verdict.fit(), verdict.blockers().next()) {
            (Fit::Yes, _) if row.risks.iter().any(|risk| risk.is_on(class)) => Cell::Risky,
            (Fit::Yes, _) => Cell::Yes,
            (Fit::Maybe, _) => Cell::Maybe,
            (_, Some(Obstacle::Taint(_))) => Cell::Taint,
            (_, Some(Obstacle::Resource { .. } | Obstacle::DaemonShare { .. })) => Cell::Size,
            (_, Some(Obstacle::Peer(_))) => Cell::Peer,
            (_, Some(Obstacle::Volume(..) | Obstacle::Claim(_))) => Cell::Disk,
            _ => Cell::Unselected,
        };
        (cell, verdict)
    }

    pub fn cells(&self, row: &Row<'a>, columns: &[Column<'a>]) -> Vec<Cell> {
        columns
            .iter()
            .map(|column| self.judge(row, column.class).0)
            .collect()
    }

    /// Nodes with the same taints and the same verdicts share a column. A pool has its own.
    pub fn columns(&self) -> Vec<Column<'a>> {
        let cluster = &self.cluster;
        let mut columns: Vec<Column<'a>> = Vec::new();
        let mut positions = HashMap::default();
        for (class_position, class) in cluster.classes.iter().enumerate() {
            let pool = class.sample();
            let own = (!pool.is_node).then_some(class_position);
            let taints: Vec<_> = pool.taints.iter().map(|taint| taint.identity()).collect();
            let rows = self.rows.iter().filter(|_| pool.is_node);
            let cells: Vec<_> = rows.map(|row| self.judge(row, class_position).0).collect();
            let position = *positions
                .entry((own, taints, cells))
                .or_insert(columns.len());
            if position == columns.len() {
                columns.push(Column {
                    class: class_position,
                    pools: Vec::new(),
                });
            }
            columns[position].pools.extend(&class.members);
        }
        columns
    }
}
