//! Runs renderers, and can remember their outputs by key, within a run and between runs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use foldhash::HashMap;

use super::background::Wait;
use super::cache::{RenderCache, Slot};
use super::failure::Failure;
use super::key::{RenderInputs, RenderKey};
use super::location::RenderedDocuments;
use super::process::ProcessError;
use super::redact::redact;
use super::renderer::{Renderer, SourceQuery, TraceContext};
use super::stage::Stage;
use crate::base::{Origin, SourceFile, Span};
use crate::files::Workspace;

const VERSION_TIMEOUT: Duration = Duration::from_secs(5);

/// Once a run remembers this much, it keeps no further output.
const MAX_REMEMBERED_BYTES: usize = 256 << 20;

/// Whoever asks for a render that is under way waits for it.
type SharedOutput = Arc<OnceLock<Result<Vec<u8>, ProcessError>>>;

#[derive(Default)]
struct RenderedOutputs {
    by_key: HashMap<RenderKey, SharedOutput>,
    bytes: usize,
}

/// A clone shares what is remembered.
#[derive(Clone, Default)]
pub struct Runner {
    timeout: Duration,
    background: Option<Arc<Wait>>,
    remembered: Option<Arc<Mutex<RenderedOutputs>>>,
    cache: Option<Arc<RenderCache>>,
}

/// Text that a renderer produced, with what it was made from.
pub struct Rendered {
    pub file: Arc<SourceFile>,
    pub renderer: Arc<dyn Renderer>,
    /// The links that the renderer was not allowed to follow.
    pub outside_links: Vec<PathBuf>,
}

impl Runner {
    pub fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            remembered: Some(Arc::default()),
            ..Self::default()
        }
    }

    pub fn with_user_cache(self) -> Self {
        Self {
            cache: RenderCache::of_user().map(Arc::new),
            ..self
        }
    }

    /// It starts the program for every render.
    pub fn without_memory(&self) -> Self {
        Self {
            timeout: self.timeout,
            ..Self::default()
        }
    }

    /// For an editor. A render that outlasts the wait is unfinished, and a later run gets its output.
    pub fn in_background(self, wait: Arc<Wait>) -> Self {
        Self {
            background: Some(wait),
            remembered: None,
            ..self
        }
    }

    pub fn is_for_editor(&self) -> bool {
        self.background.is_some()
    }

    /// The output borrows the path `home`.
    pub fn render(
        &self,
        renderer: Arc<dyn Renderer>,
        home: &Path,
        workspace: &Workspace,
    ) -> Result<Rendered, Failure> {
        let inputs = renderer.inputs(workspace)?;
        let bytes = self
            .awaited_output(&renderer, &inputs, workspace)
            .map_err(|error| {
                let mut failure = renderer.explain(error, workspace);
                if failure.quotes_program {
                    failure.cause = redact(&failure.cause, &inputs, workspace);
                }
                failure
            })?;
        let file = workspace.add(home.to_owned(), renderer.finish(bytes), Origin::Derived);
        Ok(Rendered {
            file,
            renderer,
            outside_links: inputs.outside_links,
        })
    }

    /// The output of a variant that is tried out, whose failure is no finding.
    pub fn probe(&self, renderer: Arc<dyn Renderer>, workspace: &Workspace) -> Option<Vec<u8>> {
        let output = self.awaited_output(&renderer, &renderer.inputs(workspace).ok()?, workspace);
        Some(renderer.finish(output.ok()?))
    }

    /// The source of each span, in the order of the queries.
    pub fn trace(
        &self,
        rendered: &Rendered,
        queries: &[SourceQuery],
        workspace: &Workspace,
    ) -> Vec<Span> {
        let documents = RenderedDocuments::parse(&rendered.file);
        let locations: Vec<_> = queries
            .iter()
            .map(|query| documents.locate(query.span, query.is_about_position))
            .collect();
        let context = TraceContext {
            rendered: &rendered.file,
            workspace,
            probe: &|variant| self.probe(variant, workspace),
        };
        rendered.renderer.trace(&locations, &context)
    }

    fn awaited_output(
        &self,
        renderer: &Arc<dyn Renderer>,
        inputs: &RenderInputs,
        workspace: &Workspace,
    ) -> Result<Vec<u8>, ProcessError> {
        let Some(wait) = &self.background else {
            return self.output(&**renderer, inputs, workspace);
        };
        let key = inputs.key(renderer.folder(), workspace);
        wait.output(key, renderer.folder(), || {
            let runner = Self {
                background: None,
                ..self.clone()
            };
            let (renderer, inputs, workspace) =
                (renderer.clone(), inputs.clone(), workspace.detached());
            Box::new(move || {
                let output = runner.output(&*renderer, &inputs, &workspace);
                (inputs.key(renderer.folder(), &workspace) == key).then_some(output)
            })
        })
    }

    fn output(
        &self,
        renderer: &dyn Renderer,
        inputs: &RenderInputs,
        workspace: &Workspace,
    ) -> Result<Vec<u8>, ProcessError> {
        if self.remembered.is_none() && self.cache.is_none() {
            return self.run(renderer, inputs, workspace);
        }
        let key = inputs.key(renderer.folder(), workspace);
        let Some(remembered) = &self.remembered else {
            return self.cached_output(key, renderer, inputs, workspace);
        };
        let shared = lock(remembered).by_key.entry(key).or_default().clone();
        let output = shared.get_or_init(|| {
            let output = self.cached_output(key, renderer, inputs, workspace);
            let mut outputs = lock(remembered);
            outputs.bytes += output.as_ref().map_or(0, Vec::len);
            if outputs.bytes > MAX_REMEMBERED_BYTES {
                outputs.by_key.remove(&key);
            }
            output
        });
        output.clone()
    }

    /// A failure is never kept, since its cause may pass.
    fn cached_output(
        &self,
        key: RenderKey,
        renderer: &dyn Renderer,
        inputs: &RenderInputs,
        workspace: &Workspace,
    ) -> Result<Vec<u8>, ProcessError> {
        let Some(cache) = &self.cache else {
            return self.run(renderer, inputs, workspace);
        };
        let slot = Slot {
            cache,
            key,
            program: inputs.program,
            ask_version: &|| renderer.version(self.timeout.min(VERSION_TIMEOUT)),
        };
        if let Some(output) = slot.read() {
            return Ok(output);
        }
        let output = self.run(renderer, inputs, workspace)?;
        // A file may have been saved while the program ran.
        if inputs.key(renderer.folder(), workspace) == key {
            slot.write(&output);
        }
        Ok(output)
    }

    fn run(
        &self,
        renderer: &dyn Renderer,
        inputs: &RenderInputs,
        workspace: &Workspace,
    ) -> Result<Vec<u8>, ProcessError> {
        renderer.run(&Stage::new(
            renderer.folder(),
            inputs,
            self.timeout,
            workspace,
        )?)
    }
}

fn lock(outputs: &Mutex<RenderedOutputs>) -> MutexGuard<'_, RenderedOutputs> {
    outputs.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::base::Str;
    use crate::files::Buffers;
    use crate::render::location::Location;

    /// Prints its one file, as another program finds it.
    struct Cat {
        file: PathBuf,
        runs: AtomicUsize,
    }

    impl Renderer for Cat {
        fn noun(&self) -> &'static str {
            "file"
        }

        fn folder(&self) -> &Path {
            self.file.parent().unwrap()
        }

        fn name(&self, _: &Workspace) -> Option<Str> {
            None
        }

        fn inputs(&self, _: &Workspace) -> Result<RenderInputs, Failure> {
            Ok(RenderInputs {
                files: vec![self.file.clone()],
                ..RenderInputs::default()
            })
        }

        fn run(&self, stage: &Stage) -> Result<Vec<u8>, ProcessError> {
            self.runs.fetch_add(1, Ordering::Relaxed);
            Ok(std::fs::read(stage.path(&self.file))?)
        }

        fn explain(&self, error: ProcessError, _: &Workspace) -> Failure {
            Failure::of_process(error, "cat", Span::default(), String::new())
        }

        fn trace(&self, _: &[Location<'_>], _: &TraceContext<'_>) -> Vec<Span> {
            Vec::new()
        }
    }

    #[test]
    fn a_renderer_sees_unsaved_text_and_runs_again_only_when_its_inputs_change() {
        let folder = tempfile::tempdir().unwrap();
        let cat = Arc::new(Cat {
            file: folder.path().join("a.yaml"),
            runs: AtomicUsize::new(0),
        });
        std::fs::write(&cat.file, "saved").unwrap();
        let mut buffers = Buffers::default();
        buffers.insert(&cat.file, b"unsaved".to_vec());
        let saved = Workspace::on_disk(folder.path().to_owned());
        let unsaved = Workspace::new(folder.path().to_owned(), buffers);
        let runner = Runner::new(Duration::ZERO);
        let outputs = [&saved, &unsaved, &saved]
            .map(|workspace| runner.probe(cat.clone(), workspace).unwrap());
        assert_eq!(outputs, [&b"saved"[..], b"unsaved", b"saved"]);
        assert_eq!(cat.runs.load(Ordering::Relaxed), 2);
    }
}
