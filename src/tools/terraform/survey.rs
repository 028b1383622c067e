//! Evaluates every block of a root, whether or not a reader knows its type.

use std::path::Path;

use hcl_edit::structure::Block;

use super::blocks::local_source;
use super::file_access::{LoadedFiles, ModuleAccess};
use super::modules::{MAX_CALL_DEPTH, Modules};
use crate::base::SourceFile;
use crate::files::paths;
use crate::syntax::Value;
use crate::syntax::hcl::{Instances, Module, SharedBudget};

type BlockVisitor<'v> = dyn FnMut(&SourceFile, &Block, &Instances) + 'v;

pub struct Survey<'a> {
    pub modules: &'a Modules<'a>,
    pub loaded: &'a LoadedFiles,
    pub root: &'a Path,
    /// Any other block is not evaluated.
    pub is_wanted: &'a dyn Fn(&Block) -> bool,
}

impl Survey<'_> {
    /// Locals, variables and the calls of local modules only pass values on, and are not visited.
    pub fn each_block(&self, inputs: Value, visit: &mut BlockVisitor<'_>) {
        self.visit_module(self.root, inputs, 0, &Default::default(), visit);
    }

    /// The budgets are those of the blocks and of the outputs.
    fn visit_module(
        &self,
        folder: &Path,
        inputs: Value,
        depth: usize,
        budgets: &[SharedBudget; 2],
        visit: &mut BlockVisitor<'_>,
    ) {
        let [budget, output_budget] = budgets;
        if depth > MAX_CALL_DEPTH || budget.is_spent() {
            return;
        }
        let files = self.modules.get(folder);
        let access = ModuleAccess {
            modules: self.modules,
            loaded: self.loaded,
            root: self.root,
            module: folder,
            output_budget,
            depth,
        };
        let export_of = |kind: &str| self.modules.options.readers.export_of(kind);
        let module = Module::new(files.bodies(), Some(inputs))
            .within(budget)
            .reading(&access)
            .exporting(&export_of)
            .filling_heredocs(true);
        for (file, body) in files.bodies() {
            for block in body
                .blocks()
                .filter(|block| !matches!(block.ident.as_str(), "locals" | "variable"))
            {
                if local_source(block).is_none() && !(self.is_wanted)(block) {
                    continue;
                }
                let instances = module.scope(file).instances(block);
                let Some(source) = local_source(block) else {
                    visit(file, block, &instances);
                    continue;
                };
                for arguments in instances.bodies {
                    self.visit_module(
                        &paths::normalize(&folder.join(source)),
                        arguments,
                        depth + 1,
                        budgets,
                        visit,
                    );
                }
            }
        }
    }
}
