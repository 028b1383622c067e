//! Moves spans from rendered text to the source lines behind it.

use foldhash::{HashMap, HashSet};

use super::loaded::Project;
use crate::base::parallel::{self, Batch};
use crate::base::{FileId, Span};
use crate::render::SourceQuery;

pub struct SourceMap(HashMap<SourceQuery, Span>);

impl SourceMap {
    pub fn new(project: &Project, queries: impl IntoIterator<Item = SourceQuery>) -> Self {
        let mut by_render: HashMap<FileId, HashSet<SourceQuery>> = HashMap::default();
        for query in queries {
            if project.render_of(query.span.file).is_some() {
                by_render.entry(query.span.file).or_default().insert(query);
            }
        }
        let traced = parallel::map(by_render, Batch::One, |(file, queries)| {
            let queries: Vec<SourceQuery> = queries.into_iter().collect();
            let rendered = project
                .render_of(file)
                .and_then(|render| render.rendered.as_ref());
            let runner = &project.setup.request.runner;
            let sources =
                rendered.map(|rendered| runner.trace(rendered, &queries, &project.workspace));
            queries.into_iter().zip(sources.unwrap_or_default())
        });
        let mut sources: HashMap<SourceQuery, Span> = traced.into_iter().flatten().collect();
        // A release's values can themselves be the output of Kustomize.
        if sources
            .values()
            .any(|span| project.render_of(span.file).is_some())
        {
            let further = Self::new(
                project,
                sources
                    .values()
                    .map(|&span| span.into())
                    .collect::<Vec<_>>(),
            );
            for span in sources.values_mut() {
                *span = further.source_of(*span);
            }
        }
        Self(sources)
    }

    /// A span that is in no rendered text is its own source.
    pub fn source_of(&self, query: impl Into<SourceQuery>) -> Span {
        let query = query.into();
        self.0.get(&query).copied().unwrap_or(query.span)
    }
}
