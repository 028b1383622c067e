//! Which values the actions of a template refer to, as far as its text shows.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;
use tiny_sort::stable::sort;

use super::chart::Chart;
use crate::base::template_actions::{actions, code_of, depth_change, keyword_of};

const MAX_TERM_DEPTH: usize = 32;

/// A part of an action's code.
pub enum Term<'t> {
    Word(String),
    /// What stands in quotes.
    Text(&'t str),
    Call(Vec<Term<'t>>),
}

impl<'t> Term<'t> {
    pub fn parse(mut code: &'t str) -> Self {
        Self::until_bracket(&mut code, 0)
    }

    fn until_bracket(rest: &mut &'t str, depth: usize) -> Self {
        let mut parts = Vec::new();
        let take_word = |rest: &mut &'t str| {
            let (word, after) = rest.split_at(
                rest.find(|c: char| c.is_whitespace() || "()\"".contains(c))
                    .unwrap_or(rest.len()),
            );
            *rest = after;
            word
        };
        while let Some(first) = {
            *rest = rest.trim_start();
            rest.chars().next()
        } {
            if !"()\"".contains(first) {
                parts.push(Self::Word(take_word(rest).to_owned()));
                continue;
            }
            *rest = &rest[1..];
            match first {
                '"' => {
                    let (text, after) = rest.split_once('"').unwrap_or((rest, ""));
                    *rest = after;
                    parts.push(Self::Text(text));
                }
                '(' if depth < MAX_TERM_DEPTH => {
                    let inner = Self::until_bracket(rest, depth + 1);
                    // `(.Values.a).b` is `.Values.a.b`.
                    let fields = if rest.starts_with('.') {
                        take_word(rest)
                    } else {
                        ""
                    };
                    parts.push(match inner {
                        Self::Word(word) => Self::Word(word + fields),
                        other if fields.is_empty() => other,
                        other => Self::Call(vec![
                            Self::Word("index".to_owned()),
                            other,
                            Self::Word(fields.to_owned()),
                        ]),
                    });
                }
                _ => break,
            }
        }
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            Self::Call(parts)
        }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self {
            Some(word)
        } else {
            None
        }
    }

    /// It and every term below it.
    pub fn all(&self) -> Vec<&Self> {
        match self {
            Self::Call(parts) => std::iter::once(self)
                .chain(parts.iter().flat_map(Self::all))
                .collect(),
            _ => vec![self],
        }
    }

    /// The name of each template that it includes, or `None` for one whose name is computed.
    pub fn included(&self) -> Vec<Option<&'t str>> {
        let calls = self.all().into_iter().filter_map(|term| {
            if let Self::Call(parts) = term {
                Some(parts)
            } else {
                None
            }
        });
        let includes = calls
            .flat_map(|parts| parts.windows(2))
            .filter(|pair| matches!(pair[0].word(), Some("include" | "template")));
        // A checksum includes another file by its path, and takes no text from it.
        let is_checksum = |name: &Self| {
            name.all()
                .iter()
                .any(|part| part.word().is_some_and(|word| word.ends_with("BasePath")))
        };
        includes
            .filter(|pair| !is_checksum(&pair[1]))
            .map(|pair| {
                if let Self::Text(name) = pair[1] {
                    Some(name)
                } else {
                    None
                }
            })
            .collect()
    }
}

/// The bodies of the named templates of a chart and its subcharts, which share one namespace.
pub struct Definitions<'c>(HashMap<&'c str, &'c str>);

/// A template with all that it includes.
pub struct Included<'c> {
    pub texts: Vec<&'c str>,
    /// Nothing that it includes is missing or has a computed name.
    pub is_complete: bool,
}

impl<'c> Definitions<'c> {
    pub fn of(chart: &'c Chart) -> Self {
        let mut bodies = HashMap::default();
        for text in chart
            .all_templates()
            .into_iter()
            .map(|file| file.text.as_str())
            .filter(|text| text.contains("define"))
        {
            let (mut depth, mut open) = (0, None);
            for action in actions(text) {
                let code = code_of(text, &action);
                if let (0, ("define", name)) = (depth, keyword_of(code)) {
                    open = Some((name.trim().trim_matches('"'), action.end));
                }
                depth += depth_change(code);
                if let Some((name, start)) = open.take_if(|_| depth == 0) {
                    bodies.entry(name).or_insert(&text[start..action.start]);
                }
            }
        }
        Self(bodies)
    }

    pub fn get(&self, name: &str) -> Option<&'c str> {
        self.0.get(name).copied()
    }

    pub fn with_included(&self, text: &'c str) -> Included<'c> {
        let mut included = Included {
            texts: vec![text],
            is_complete: true,
        };
        let (mut seen, mut done) = (BTreeSet::new(), 0);
        while let Some(&text) = included.texts.get(done) {
            let codes = actions(text)
                .map(|action| code_of(text, &action))
                .filter(|code| !code.starts_with("/*"));
            for name in codes
                .filter(|code| code.contains("include") || code.contains("template"))
                .flat_map(|code| Term::parse(code).included())
            {
                match name.and_then(|name| self.get(name)) {
                    Some(body) if seen.insert(name) => included.texts.push(body),
                    Some(_) => {}
                    None => included.is_complete = false,
                }
            }
            done += 1;
        }
        included
    }
}

/// What `.` and the variables stand for at one action.
#[derive(Clone, Default)]
pub struct Scope {
    dot: Option<String>,
    /// The path of each variable that is one value.
    aliases: HashMap<String, String>,
    /// The paths that went into each other variable.
    ingredients: HashMap<String, Vec<String>>,
}

impl Scope {
    /// The dotted path in the chart's own values. That of `.Values` is empty.
    pub fn path_of(&self, word: &str) -> Option<String> {
        let joined = match word.split_once(".Values") {
            Some((_, fields)) if fields.is_empty() || fields.starts_with('.') => fields.to_owned(),
            _ if word.starts_with('.') => format!("{}{word}", self.dot.as_ref()?),
            _ => {
                let (name, fields) = word.split_at(word.find('.').unwrap_or(word.len()));
                format!("{}{fields}", self.aliases.get(name)?)
            }
        };
        Some(joined.trim_matches('.').to_owned())
    }

    pub fn paths_in(&self, term: &Term<'_>) -> Vec<String> {
        let words = term.all().into_iter().filter_map(Term::word);
        let of_word = |word: &str| {
            self.path_of(word)
                .map(|path| vec![path])
                .or_else(|| self.ingredients.get(word.split('.').next()?).cloned())
        };
        words.filter_map(of_word).flatten().collect()
    }
}

pub struct Action<'t> {
    pub range: Range<usize>,
    /// `if`, `else if`, `else`, `with`, `range`, `define`, `end`, `:=`, or nothing for an action that prints.
    pub keyword: &'static str,
    pub term: Term<'t>,
}

/// Calls `visit` for each action, with the scope in which it is evaluated.
pub fn scan<'t>(text: &'t str, mut visit: impl FnMut(&Action<'t>, &Scope)) {
    let mut scope = Scope::default();
    let mut outer_dots: Vec<Option<String>> = Vec::new();
    for range in actions(text) {
        let code = code_of(text, &range);
        if code.starts_with("/*") {
            continue;
        }
        let keywords = [
            "else if", "else", "if", "with", "range", "define", "block", "end",
        ];
        let starts_with = |keyword: &&str| {
            code.strip_prefix(*keyword)
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let keyword = keywords.into_iter().find(starts_with).unwrap_or("");
        let rest = code[keyword.len()..].trim_start();
        let assignment = rest
            .split_once(":=")
            .or(rest.split_once(" = "))
            .filter(|(name, _)| name.starts_with('$') && !name.contains(['"', '(']));
        let term = Term::parse(assignment.map_or(rest, |(_, value)| value));
        let action = Action {
            range,
            keyword: if keyword.is_empty() && assignment.is_some() {
                ":="
            } else {
                keyword
            },
            term,
        };
        visit(&action, &scope);
        let path = action
            .term
            .word()
            .and_then(|word| scope.path_of(word))
            .filter(|_| keyword != "range");
        if let Some(name) = assignment.map(|(name, _)| name.trim().to_owned()) {
            let ingredients: Vec<String> = scope
                .paths_in(&action.term)
                .into_iter()
                .chain(scope.aliases.remove(&name))
                .collect();
            let known = scope.ingredients.entry(name.clone()).or_default();
            known.extend(ingredients);
            sort(known);
            known.dedup();
            scope.aliases.extend(
                path.clone()
                    .filter(|_| rest.contains(":="))
                    .map(|path| (name, path)),
            );
        }
        match keyword {
            "if" => outer_dots.push(scope.dot.clone()),
            "with" | "range" | "define" | "block" => {
                outer_dots.push(std::mem::replace(&mut scope.dot, path))
            }
            "else" | "else if" => scope.dot = outer_dots.last().cloned().flatten(),
            "end" => scope.dot = outer_dots.pop().flatten(),
            _ => {}
        }
    }
}

/// The values that the templates of a chart and its subcharts refer to, by their paths from the top chart.
#[derive(Default)]
pub struct Mentions {
    pub all: BTreeSet<String>,
    /// Those that are printed or passed on, so that whatever they hold may be read.
    pub whole: BTreeSet<String>,
}

impl Mentions {
    pub fn of(chart: &Chart) -> Self {
        let mut mentions = Self::default();
        for part in chart.parts() {
            for file in part
                .chart
                .templates
                .iter()
                .filter(|file| !file.path.ends_with("NOTES.txt"))
            {
                scan(&file.text, |action, scope| {
                    let is_test = matches!(action.keyword, "if" | "else if")
                        || (action.term.word().is_some()
                            && matches!(action.keyword, "with" | ":="));
                    for word in action.term.all().into_iter().filter_map(Term::word) {
                        let Some(path) = scope.path_of(word).map(|path| part.path_from_top(&path))
                        else {
                            continue;
                        };
                        // `index .Values "a-b"` reads only that key.
                        if !is_test
                            && !file.text[action.range.clone()]
                                .contains(&format!("index {word} \""))
                        {
                            mentions.whole.insert(path.clone());
                        }
                        mentions.all.insert(path);
                    }
                });
            }
        }
        mentions
    }

    /// Whether something passes on a map that holds the path, or the path itself.
    pub fn passes_on(&self, path: &str) -> bool {
        let holders = path.match_indices('.').map(|(end, _)| &path[..end]);
        holders
            .chain(["", path])
            .any(|holder| self.whole.contains(holder))
    }
}
