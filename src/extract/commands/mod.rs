//! Finds the commands that change nodes or create pools, in scripts, in prose and in CI steps.

mod arguments;
mod kubectl;
mod label_selector;

pub(super) use arguments::Arguments;

use super::Options;
use super::reader::{Mode, Reader};
use crate::model::NodeCommand;
use crate::source::{Finding, SourceFile};
use crate::syntax::shell::{self, Word};
use crate::syntax::{Node, Region};

const MAX_NESTING: usize = 5;
const PROMPTS: [&str; 7] = ["$", "#", "%", ">", "❯", "➜", "sudo"];

/// Keys under which CI systems, task runners and manifests keep shell text.
const SCRIPT_KEYS: [&str; 19] = [
    "run",
    "script",
    "before_script",
    "after_script",
    "command",
    "commands",
    "cmd",
    "cmds",
    "shell",
    "bash",
    "pwsh",
    "args",
    "inlineScript",
    "runcmd",
    "source",
    "preKubeadmCommands",
    "postKubeadmCommands",
    "ansible.builtin.shell",
    "ansible.builtin.command",
];

/// The one command in a text that the user gave as an argument.
pub fn node_command(file: &SourceFile) -> Result<Option<NodeCommand>, Vec<Finding>> {
    let options = Options::default();
    let mut reader = Reader::new(file, &options);
    reader.script(Region::of(file));
    let (mut commands, findings) = (reader.harvest.commands, reader.harvest.findings);
    if findings.is_empty() { Ok(commands.pop().filter(|_| commands.is_empty())) } else { Err(findings) }
}

fn is_kubectl(word: &str) -> bool {
    let name = word
        .trim_start_matches(['@', '-', '+'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default()
        .trim_end_matches(".exe");
    let variable = word
        .trim_start_matches(['@', '-'])
        .strip_prefix('$')
        .map(|name| name.trim_matches(['(', ')', '{', '}']).to_ascii_lowercase());
    matches!(name, "kubectl" | "oc" | "k" | "kubectl.sh" | "microk8s.kubectl")
        || name.ends_with("$kubectl")
        || variable.is_some_and(|name| name.contains("kubectl") || name == "oc")
}

fn is_prompt(word: &Word) -> bool {
    let text = word.text.as_str();
    PROMPTS.contains(&text) || text.ends_with(['$', '#', '>', '%']) || text.contains('@') || text == "PS"
}

fn mentions_nodes(text: &str) -> bool {
    [
        "taint",
        " label ",
        "node-labels",
        "node-pools",
        "nodepool",
        "nodegroup",
        "clusters create",
        "aks create",
        "apiVersion",
    ]
    .iter()
    .any(|word| text.contains(word))
}

impl Reader<'_> {
    pub fn script(&mut self, region: Region<'_>) {
        if self.context.nesting < MAX_NESTING && mentions_nodes(region.text) {
            self.within(|context| context.nesting += 1, |reader| reader.read_script(region));
        }
    }

    fn read_script(&mut self, region: Region<'_>) {
        // In documentation, `#` before a command is the prompt of root.
        let unprompted = (self.context.mode == Mode::Fence)
            .then(|| region.text.replace("# kubectl ", "  kubectl ").replace("# oc ", "  oc "));
        let region = unprompted.as_deref().map_or(region, |text| region.masked(text));
        let script = shell::parse(region);
        for words in &script.commands {
            self.command(words, region);
        }
        for (opener, body) in script.heredocs {
            if body.text.contains("apiVersion") && !body.text.contains("<<") {
                self.within(|context| context.is_editable = false, |reader| reader.embedded_documents(body));
            } else if opener.split_whitespace().any(|word| ["ssh", "bash", "sh"].contains(&word))
                || body.text.contains("--register-with-taints")
            {
                self.script(body);
            }
        }
    }

    fn command(&mut self, words: &[Word], region: Region<'_>) {
        self.kubelet_command(words);
        let is_printed = |word: &Word| {
            ["echo", "printf", "log", "info", "warn", "die", "alias", "grep", "Write-Host"]
                .contains(&word.text.trim_start_matches('@'))
        };
        for (at, word) in words.iter().enumerate() {
            let rest = &words[at + 1..];
            match word.text.as_str() {
                _ if is_printed(word) => return,
                program if is_kubectl(program) => return self.kubectl(word, rest),
                program @ ("gcloud" | "az" | "aws") => return self.cloud_command(program, word.span, rest),
                text if text.contains(" taint ")
                    && words[..at].iter().any(|word| ["-c", "-lc", "ssh", "eval", "sh"].contains(&&*word.text)) =>
                {
                    word.between_quotes(region).into_iter().for_each(|inner| self.script(inner));
                }
                _ => {}
            }
        }
    }

    /// Text for people, where a command stands on a line of its own or between backticks.
    pub fn prose(&mut self, region: Region<'_>) {
        if !mentions_nodes(region.text) {
            return;
        }
        self.prose_lines_that_are_commands(region);
        for line in region.lines().filter(|line| line.text.contains(" taint ")) {
            for code in line.text.split('`').skip(1).step_by(2).filter(|code| code.contains(" taint ")) {
                let start = code.as_ptr() as usize - line.text.as_ptr() as usize;
                for words in shell::parse(line.slice(start..start + code.len())).commands {
                    self.within(|context| context.mode = Mode::Fence, |reader| reader.quoted_command(&words));
                }
            }
        }
    }

    pub fn prose_lines_that_are_commands(&mut self, region: Region<'_>) {
        let mut end = 0;
        for line in region.lines() {
            let start = line.text.as_ptr() as usize - region.text.as_ptr() as usize;
            let program = ["kubectl ", "oc ", "gcloud ", "az ", "aws ", "kubelet "]
                .iter()
                .filter_map(|name| line.text.find(name))
                .min();
            let Some(program) = program.filter(|_| start >= end) else { continue };
            let before = line.text[..program].trim();
            let is_marker =
                before.trim_start_matches(|c: char| c.is_ascii_digit()).chars().all(|c| "-*.) ".contains(c));
            let after_prompt =
                before.ends_with(['$', '#', '>', '%', ':']) || before.split(' ').all(|word| PROMPTS.contains(&word));
            if before.contains('`') || !(is_marker || after_prompt || before.ends_with("sudo")) {
                continue;
            }
            let mut lines = region.text[start..].split_inclusive('\n');
            end = start;
            lines.any(|line| {
                end += line.len();
                !line.trim_end().ends_with('\\')
            });
            let command = region.slice(start + program..end);
            for words in shell::parse(command).commands {
                let is_example = self.context.mode == Mode::Fence || !self.context.is_inventory;
                let mode = if is_example { Mode::Fence } else { Mode::Manifest };
                self.within(
                    |context| context.mode = mode,
                    |reader| match words.iter().any(|word| word.text == "taint") {
                        true => reader.quoted_command(&words),
                        false => reader.command(&words, command),
                    },
                );
            }
        }
    }

    /// A command in prose may be only the mention of one, or run on into a sentence.
    fn quoted_command(&mut self, words: &[Word]) {
        let words = &words[words.iter().take_while(|word| is_prompt(word)).count()..];
        let is_spec = |word: &Word| {
            !word.text.starts_with('-')
                && (word.text.contains(['=', ':'])
                    || word.text.ends_with(['-', '~'])
                    || word.text.ends_with(crate::source::words::TYPOGRAPHIC_DASHES))
        };
        let names_nodes =
            words.iter().any(|word| kubectl::is_node_type(word.text.split('/').next().unwrap_or_default()));
        let Some(last) = words.iter().rposition(is_spec).filter(|_| names_nodes && is_kubectl(&words[0].text)) else {
            return;
        };
        let is_plain_word = |word: &Word| word.text.starts_with(char::is_alphabetic);
        let runs_on = words[last + 1..].iter().filter(|word| is_plain_word(word)).count() > 1;
        let is_sentence =
            words[..last].iter().filter(|word| ["the", "to", "a", "with", "is", "and"].contains(&&*word.text)).count()
                > 1;
        let mut words = words[..if runs_on { last + 1 } else { words.len() }].to_vec();
        if let Some(word) =
            words.last_mut().filter(|word| word.text.ends_with(['.', ',']) && !word.text.ends_with(".."))
        {
            word.text.pop();
            word.span.end -= 1;
        }
        if !is_sentence {
            self.kubectl(&words[0], &words[1..]);
        }
    }

    pub fn commands_in_tree(&mut self, node: &Node) {
        if !self.context.may_hold_commands {
            return;
        }
        node.items().iter().for_each(|item| self.commands_in_tree(item));
        for entry in node.entries() {
            let is_script = |text: &&str| {
                (text.contains(" taint") || text.contains("-taints")) && SCRIPT_KEYS.contains(&&*entry.key)
            };
            for (value, text) in
                entry.value.spread().iter().filter_map(|value| Some((value, value.raw().filter(is_script)?)))
            {
                self.script(Region::of_string(self.file, value.span, text));
            }
            self.commands_in_tree(&entry.value);
        }
    }
}
