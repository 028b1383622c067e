//! Finds the reader for an object, a command or a block among the tools' inputs.

use foldhash::HashMap;

use super::fact::Facts;
use super::reader::{
    ChartReader, CommandReader, ConfigMapReader, EmbeddedReader, FileReader, FlagsReader, Holds,
    Input, ModuleReader, ObjectReader, Reader, Readers, ResourceReader, ShapeReader, TextReader,
};
use crate::base::WordSet;
use crate::kube::Pool;
use crate::syntax::hcl::Export;
use crate::syntax::program::Language;

/// The inputs of one variant, in the order of the registry.
macro_rules! inputs_of {
    ($inputs:expr, $variant:ident) => {
        $inputs.iter().filter_map(|input| match input {
            Input::$variant(reader) => Some(reader),
            _ => None,
        })
    };
}

impl Readers {
    pub fn new(inputs: Vec<Input>) -> Self {
        let mut objects: HashMap<_, Vec<_>> = HashMap::default();
        for input in &inputs {
            if let Input::Object(holds, reader) = *input {
                for kind in reader.kinds {
                    objects.entry(*kind).or_default().push((holds, reader));
                }
            }
        }
        let shapes = inputs_of!(inputs, Shape).chain(inputs_of!(inputs, Kindless));
        let script_words = |is_wanted: fn(Holds) -> bool| {
            let commands = inputs_of!(inputs, Command).filter(|reader| is_wanted(reader.holds));
            let flags = inputs_of!(inputs, Flags).flat_map(|reader| reader.words);
            WordSet::new(commands.flat_map(|reader| reader.words).chain(flags))
        };
        Self {
            config_map_names: WordSet::new(
                inputs_of!(inputs, ConfigMap).map(|reader| &reader.name),
            ),
            document_words: WordSet::new(shapes.flat_map(|reader| reader.words)),
            script_words: script_words(|_| true),
            pool_command_words: script_words(|holds| holds == Holds::Pools),
            objects,
            inputs,
        }
    }

    /// The readers of a kind, in any group.
    pub fn of_kind(&self, kind: &str) -> &[(Holds, ObjectReader)] {
        self.objects.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn of_object(&self, group: &str, kind: &str) -> Option<&(Holds, ObjectReader)> {
        self.of_kind(kind)
            .iter()
            .find(|(_, reader)| reader.groups.contains(&group))
    }

    pub fn kind_holds(&self, kind: &str, wanted: Holds) -> bool {
        self.of_kind(kind).iter().any(|(holds, _)| *holds == wanted)
    }

    pub fn is_pool(&self, group: &str, kind: &str) -> bool {
        matches!(self.of_object(group, kind), Some((Holds::Pools, _)))
    }

    pub fn of_pools(&self) -> impl Iterator<Item = &ObjectReader> + Clone {
        self.inputs.iter().filter_map(|input| match input {
            Input::Object(Holds::Pools, reader) => Some(reader),
            _ => None,
        })
    }

    /// The kind of pool that `kind` is a typo of, in this group or in any.
    pub fn misspelled_pool_kind(&self, group: Option<&str>, kind: &str) -> Option<&'static str> {
        let in_group =
            |reader: &&ObjectReader| group.is_none_or(|group| reader.groups.contains(&group));
        let mut kinds = self
            .of_pools()
            .filter(in_group)
            .flat_map(|reader| reader.kinds)
            .copied();
        let is_near = |known: &&str| {
            // A typo changes the first letter or the last but not both, and this runs on every object.
            let ends = |text: &str| (text.bytes().next(), text.bytes().next_back());
            let ((first, last), (own_first, own_last)) = (ends(known), ends(kind));
            known.len().abs_diff(kind.len()) <= 1
                && (first == own_first || last == own_last || known.eq_ignore_ascii_case(kind))
                && (known.eq_ignore_ascii_case(kind) || strsim::osa_distance(known, kind) == 1)
        };
        kinds
            .clone()
            .find(is_near)
            .filter(|_| kinds.all(|known| known != kind))
    }

    pub fn of_config_map(&self, name: &str) -> Option<&ConfigMapReader> {
        inputs_of!(self.inputs, ConfigMap).find(|reader| reader.name == name)
    }

    pub fn may_match_config_map(&self, text: &str) -> bool {
        self.config_map_names.is_in(text)
    }

    pub fn shapes(&self) -> impl Iterator<Item = &ShapeReader> {
        inputs_of!(self.inputs, Shape)
    }

    pub fn kindless(&self) -> impl Iterator<Item = &ShapeReader> {
        inputs_of!(self.inputs, Kindless)
    }

    pub fn commands(&self) -> impl Iterator<Item = &CommandReader> {
        inputs_of!(self.inputs, Command)
    }

    pub fn flags(&self) -> impl Iterator<Item = &FlagsReader> {
        inputs_of!(self.inputs, Flags)
    }

    pub fn texts(&self) -> impl Iterator<Item = &TextReader> {
        inputs_of!(self.inputs, Text)
    }

    pub fn files(&self) -> impl Iterator<Item = &FileReader> {
        inputs_of!(self.inputs, File)
    }

    pub fn programs(&self) -> impl Iterator<Item = &fn(&mut Reader<'_>, Language)> {
        inputs_of!(self.inputs, Program)
    }

    pub fn charts(&self) -> impl Iterator<Item = &ChartReader> {
        inputs_of!(self.inputs, Chart)
    }

    pub fn embedded(&self) -> impl Iterator<Item = &EmbeddedReader> {
        inputs_of!(self.inputs, Embedded)
    }

    pub fn resources(&self) -> impl Iterator<Item = &ResourceReader> {
        inputs_of!(self.inputs, Resource)
    }

    pub fn modules(&self) -> impl Iterator<Item = &ModuleReader> {
        inputs_of!(self.inputs, Module)
    }

    pub fn export_of(&self, kind: &str) -> Option<Export> {
        inputs_of!(self.inputs, Export).find_map(|export_of| export_of(kind))
    }

    pub fn link_pools(&self, facts: &Facts, pools: &mut Vec<Pool>) {
        for link in inputs_of!(self.inputs, Link) {
            link(facts, pools);
        }
    }

    /// The programs whose commands make or change pools.
    pub fn pool_programs(&self) -> impl Iterator<Item = &'static str> {
        let commands = self
            .commands()
            .filter(|reader| reader.holds == Holds::Pools);
        commands
            .map(|reader| reader.program)
            .chain(self.flags().map(|reader| reader.program))
    }

    pub fn may_match_document(&self, text: &str) -> bool {
        self.document_words.is_in(text)
    }

    pub fn may_match_script(&self, text: &str) -> bool {
        self.script_words.is_in(text)
    }

    pub fn may_make_pools_in_script(&self, text: &str) -> bool {
        self.pool_command_words.is_in(text)
    }
}
