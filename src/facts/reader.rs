//! One pass over a file, and the `Input`s by which a tool says which parts of files it reads.

use std::any::Any;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::fact::{Checkpoint, Deployer, Fact, Facts, FileRemark, MissingPools, PoolLink};
use super::kinds::Kinds;
use super::terraform_block::{Declares, TerraformBlock};
use super::usage::TargetNamespace;
use crate::base::rule::Confidence;
use crate::base::{Finding, GapReason, Rule, SourceFile, Span, Str, Subject, WordSet};
use crate::files::{Workspace, paths};
use crate::kube::{ClusterFamily, ClusterId, Pool, Taint};
use crate::syntax::hcl::Export;
use crate::syntax::program::Language;
use crate::syntax::shell::Word;
use crate::syntax::{Region, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Manifest,
    /// Changes another object, and so is never judged alone.
    Patch,
    Values,
    /// An example in documentation.
    Fence,
}

/// What holds for the part of the file that is being read.
#[derive(Clone)]
pub struct ReadContext {
    pub mode: Mode,
    pub subject: Option<Arc<Subject>>,
    /// How sure it is that the text means what it is read as.
    pub confidence: Confidence,
    /// The language turns numbers and booleans into strings where it needs them.
    pub coerces: bool,
    /// The tree is the input of a template, as Helm values are.
    pub is_templated: bool,
    /// The text is YAML or JSON, written in place.
    pub is_editable: bool,
    /// Nothing else gives pods to the placements that are read by shape.
    pub gives_pods: bool,
    /// The release runs its chart's test hooks.
    pub runs_tests: bool,
    /// A module reads only the keys that it knows.
    pub ignores_spare_keys: bool,
    /// The file was given as an inventory.
    pub is_inventory: bool,
    pub template: Option<Box<str>>,
    /// How many scripts this text lies inside.
    pub nesting: usize,
    /// False where the document's text shows that it has none.
    pub may_hold_commands: bool,
    pub namespace: TargetNamespace,
}

pub struct Reader<'a> {
    pub file: &'a SourceFile,
    pub options: &'a ReadOptions,
    pub facts: Facts,
    pub context: ReadContext,
    /// The lists and commands that have been checked, and the text that is rightly passed over.
    pub checked: Vec<Span>,
    /// The objects whose data is never read.
    pub opaque: Vec<Span>,
    /// The long texts that have been read, which an alias may repeat any number of times.
    seen: HashSet<(Span, Str)>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a SourceFile, options: &'a ReadOptions) -> Self {
        let context = ReadContext {
            mode: Mode::Manifest,
            subject: None,
            confidence: Confidence::Certain,
            coerces: false,
            is_templated: false,
            is_editable: true,
            gives_pods: true,
            runs_tests: false,
            ignores_spare_keys: false,
            is_inventory: false,
            template: None,
            nesting: 0,
            may_hold_commands: true,
            namespace: TargetNamespace::None,
        };
        Self {
            file,
            options,
            facts: Facts::default(),
            context,
            checked: Vec::new(),
            opaque: Vec::new(),
            seen: HashSet::default(),
        }
    }

    /// Reads with a changed context, and then changes it back.
    pub fn within<T>(
        &mut self,
        change: impl FnOnce(&mut ReadContext),
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context.clone();
        change(&mut self.context);
        let result = read(self);
        self.context = outer;
        result
    }

    pub fn in_mode<T>(&mut self, mode: Mode, read: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|context| context.mode = mode, read)
    }

    pub fn no_surer_than<T>(
        &mut self,
        confidence: Confidence,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(
            |context| context.confidence = context.confidence.min(confidence),
            read,
        )
    }

    /// An example in documentation goes into no template.
    pub fn as_values<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.within(
            |context| context.is_templated = context.mode != Mode::Fence,
            read,
        )
    }

    pub fn coercing<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.within(|context| context.coerces = true, read)
    }

    /// Whether what is being read is applied as it is, and so is no patch, value or example.
    pub fn is_applied(&self) -> bool {
        self.context.mode == Mode::Manifest
    }

    pub fn is_native_inventory(&self) -> bool {
        matches!(
            paths::file_name(&self.file.path),
            "cluster-taints.yaml" | "cluster-taints.yml"
        )
    }

    pub fn mark_checked(&mut self, span: Span) {
        self.checked.push(span);
    }

    /// Notes an object of one of the kinds that are never looked into. A schema only describes placement.
    pub fn mark_inert(&mut self, kind: &str, span: Span) {
        if kind == "CustomResourceDefinition" {
            self.checked.push(span);
        } else {
            self.opaque.push(span);
        }
    }

    /// Notes that this scalar is being read, and says whether it has been before.
    pub fn is_repeat(&mut self, scalar: &Value) -> bool {
        !self
            .seen
            .insert((scalar.span, scalar.raw().unwrap_or_default().into()))
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.facts.checkpoint()
    }

    pub fn has_reported_since(&self, start: Checkpoint) -> bool {
        self.facts.has_since::<Finding>(start)
    }

    /// Reads YAML that stands inside a script, a patch or another string.
    pub fn read_nested_documents(&mut self, region: Region<'_>) {
        (self.options.read_nested_documents)(self, region);
    }

    pub fn report(&mut self, finding: Finding) {
        if finding.rule == Rule::MISPLACED_FIELD && !self.options.reports_misplaced_fields {
            return;
        }
        self.facts.push(Finding {
            confidence: finding.confidence.min(self.context.confidence),
            subject: self.context.subject.clone(),
            ..finding
        });
    }

    pub fn skip(&mut self, reason: GapReason) {
        self.facts.push(reason.in_file(&self.file.name));
    }

    /// Adds a fact, unless this is a patch, a value or an example.
    pub fn add(&mut self, fact: impl Into<Fact>) {
        if self.is_applied() {
            self.facts.push(fact);
        }
    }

    pub fn add_pool_link(&mut self, link: impl Any + Send + Sync) {
        self.add(PoolLink::new(link));
    }

    /// Notes that the cluster has, or may have, pools that cannot be seen.
    pub fn add_gap(&mut self, span: Span, cluster: &Option<ClusterId>, reason: GapReason) {
        self.add(MissingPools::new(span, cluster, reason));
    }

    pub fn add_deployer(&mut self, kind: &'static str, object: &Value) {
        if !self.context.is_inventory {
            self.add(Deployer {
                kind,
                object: object.clone(),
                made_with: Arc::default(),
                subject: self.context.subject.clone().unwrap_or_default(),
                span: object
                    .entry("kind")
                    .map_or(object.span, |kind| kind.value.span),
            });
        }
    }

    /// Whether to leave an object that is no pool for later, when the inventory's file is linted.
    pub fn leaves_to_lint(&mut self) -> bool {
        if self.context.is_inventory {
            self.facts.push(FileRemark::OtherObjects);
        }
        self.context.is_inventory
    }

    /// The nodes of one export belong together, and not with those of another.
    pub fn mark_as_one_export(&mut self, start: Checkpoint) {
        let id = ClusterId {
            family: ClusterFamily::EXPORT,
            scope: self.file.folder().to_owned(),
            name: paths::file_name(&self.file.path).into(),
        };
        for pool in self
            .facts
            .since_mut::<Pool>(start)
            .filter(|pool| pool.is_node)
        {
            pool.cluster = Some(id.clone());
        }
    }
}

/// What holds for every file of a run.
pub struct ReadOptions {
    pub kinds: Kinds,
    pub readers: Readers,
    /// Turns off the prefilters, which must change no result.
    pub parses_everything: bool,
    /// When false, a misplaced field is passed over, and its pod is judged as the scheduler would see it.
    pub reports_misplaced_fields: bool,
    /// Formats nest in each other to any depth, so the inner readers reach the outer one through this.
    pub(super) read_nested_documents: fn(&mut Reader<'_>, Region<'_>),
}

/// One thing that a tool reads. The prefilters follow from these, so a reader names every word that it needs.
#[derive(Clone, Copy)]
pub enum Input {
    Object(Holds, ObjectReader),
    ConfigMap(ConfigMapReader),
    /// The first of these that matches a document reads it.
    Shape(ShapeReader),
    /// Each of these that matches a document with no kind reads it, besides any `Shape`.
    Kindless(ShapeReader),
    Command(CommandReader),
    Flags(FlagsReader),
    Text(TextReader),
    File(FileReader),
    /// A program in a general language.
    Program(fn(&mut Reader<'_>, Language)),
    Resource(ResourceReader),
    Module(ModuleReader),
    /// From the type of a Terraform resource, or the source of a module, to the attributes that its arguments settle.
    Export(fn(&str) -> Option<Export>),
    Chart(ChartReader),
    /// Pods that a program makes from a config which stands in a release's values.
    Embedded(EmbeddedReader),
    /// Applies the tool's own `PoolLink`s, once all files are read.
    Link(fn(&Facts, &mut Vec<Pool>)),
}

impl Input {
    pub const fn resource(
        types: &'static [&'static str],
        declares: Declares,
        read: fn(&mut Reader<'_>, &TerraformBlock<'_>),
    ) -> Self {
        Self::Resource(ResourceReader {
            types,
            declares,
            refers_to: None,
            read,
        })
    }

    pub const fn module(
        sources: &'static [&'static str],
        is_part: fn(&str) -> bool,
        declares: Declares,
        read: fn(&mut Reader<'_>, &TerraformBlock<'_>),
    ) -> Self {
        Self::Module(ModuleReader {
            sources,
            is_part,
            declares,
            own_inputs: &[],
            read,
        })
    }
}

/// What the objects of a kind describe.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Pools,
    /// Something else of the cluster's own, which an inventory may have too.
    ClusterObject,
    /// A deployer of folders. An overlay with one is built before the folders that it may name.
    FolderDeployer,
    Release,
    Other,
}

/// Objects with an `apiVersion` and a `kind`.
#[derive(Clone, Copy)]
pub struct ObjectReader {
    pub groups: &'static [&'static str],
    pub kinds: &'static [&'static str],
    /// Is given the object and its kind.
    pub read: fn(&mut Reader<'_>, &Value, &str),
}

/// The ConfigMap with this name. Its data gives no pods by shape.
#[derive(Clone, Copy)]
pub struct ConfigMapReader {
    pub name: &'static str,
    /// Is given the object and its name.
    pub read: fn(&mut Reader<'_>, &Value, &str),
}

/// YAML or JSON documents with no kind, which are told by their shape.
#[derive(Clone, Copy)]
pub struct ShapeReader {
    /// A document with none of these words is not parsed for this reader.
    pub words: &'static [&'static str],
    pub matches: fn(&Reader<'_>, &Value) -> bool,
    pub read: fn(&mut Reader<'_>, &Value),
}

/// The commands of a program.
#[derive(Clone, Copy)]
pub struct CommandReader {
    pub program: &'static str,
    pub holds: Holds,
    /// A script with none of these words is not parsed for this reader.
    pub words: &'static [&'static str],
    /// Is given the program's own word and its arguments.
    pub read: fn(&mut Reader<'_>, &Word, &[Word]),
}

/// The flags of a program, which may as well stand in a variable or a unit file.
#[derive(Clone, Copy)]
pub struct FlagsReader {
    pub program: &'static str,
    /// A script with none of these words is not parsed for this reader.
    pub words: &'static [&'static str],
    /// Is given every command of a script.
    pub read: fn(&mut Reader<'_>, &[Word]),
}

/// Plain text, such as the output of a command.
#[derive(Clone, Copy)]
pub struct TextReader {
    /// Whether a file with no telling name starts as this text does.
    pub matches: fn(&str) -> bool,
    pub read: fn(&mut Reader<'_>, Region<'_>),
}

/// Whole files in a format of the tool's own.
#[derive(Clone, Copy)]
pub struct FileReader {
    pub matches: fn(&SourceFile) -> bool,
    pub read: fn(&mut Reader<'_>),
}

#[derive(Clone, Copy)]
pub struct EmbeddedReader {
    /// Gives the placement of those pods in the form of a chart's values.
    pub read: fn(&Value, &Workspace) -> Option<Value>,
    pub toleration_help: fn(&Taint) -> String,
}

/// The values of a chart that is not at hand, where they show all that it would deploy.
#[derive(Clone, Copy)]
pub struct ChartReader {
    pub name: &'static str,
    /// Returns whether these values do.
    pub read: fn(&mut Reader<'_>, &Value) -> bool,
}

#[derive(Clone, Copy)]
pub struct ResourceReader {
    /// A type may hold a `*`. Such a pattern counts only for a type that no reader names in full.
    pub types: &'static [&'static str],
    pub declares: Declares,
    /// The field that names another resource, and that one's type. The reader gets it as `referent`.
    pub refers_to: Option<(&'static str, &'static str)>,
    pub read: fn(&mut Reader<'_>, &TerraformBlock<'_>),
}

/// A public Terraform module, which is known by its inputs since its source is not at hand.
#[derive(Clone, Copy)]
pub struct ModuleReader {
    /// The source holds one of these, in lower case.
    pub sources: &'static [&'static str],
    /// Is given what follows `//modules/` in the source, which is empty for the root module.
    pub is_part: fn(&str) -> bool,
    pub declares: Declares,
    /// Any other module that takes one of these inputs is read as a wrapper of this one.
    pub own_inputs: &'static [&'static str],
    pub read: fn(&mut Reader<'_>, &TerraformBlock<'_>),
}

/// The tools' inputs, sorted by what they read.
pub struct Readers {
    pub inputs: Vec<Input>,
    pub(super) objects: HashMap<&'static str, Vec<(Holds, ObjectReader)>>,
    pub(super) document_words: WordSet,
    pub(super) config_map_names: WordSet,
    pub(super) script_words: WordSet,
    pub(super) pool_command_words: WordSet,
}
