//! The value of an expression.

use std::rc::Rc;

use hcl_edit::Span as _;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Conditional, Expression, ForExpr, Object, ObjectKey, Traversal,
    TraversalOperator, UnaryOperator,
};

use super::module::{Module, Namespaced};
use super::operators::{calculate, compare, first_unknown, sorted_pairs};
use super::types::Conversion;
use super::values::{as_string, has_unknown_order, integer, integer_of, is_string, items_of};
use crate::base::{SourceFile, Span, Str};
use crate::syntax::budget::Budget;
use crate::syntax::value::{Map, ScalarType, Value};

/// A place in a module, with the names that the loops around it bind.
#[derive(Clone)]
pub struct Scope<'s, 'a> {
    pub(super) module: &'s Module<'a>,
    pub(super) file: &'s SourceFile,
    pub(super) bindings: Vec<Rc<(Str, Value)>>,
}

impl<'a> Module<'a> {
    pub fn scope<'s>(&'s self, file: &'s SourceFile) -> Scope<'s, 'a> {
        Scope {
            module: self,
            file,
            bindings: Vec::new(),
        }
    }

    fn value_of(&self, group: Namespaced, name: &str) -> Option<Rc<Value>> {
        let key = (group, name.to_owned());
        if let Some(known) = self.values.borrow().get(&key) {
            return known.clone();
        }
        // A definition that refers to itself finds this and stays unknown.
        self.values.borrow_mut().insert(key.clone(), None);
        // A `try` around the reference does not catch what the definition does.
        let had_failed = self.has_failed.get();
        let value = match group {
            Namespaced::Local => self.local(name),
            Namespaced::Variable => self.variable(name),
            Namespaced::Block => self.exported_by(name),
        };
        self.has_failed.set(had_failed);
        let value = value
            .and_then(|value| self.budget.reuse(&value))
            .map(Rc::new);
        self.values.borrow_mut().insert(key, value.clone());
        value
    }

    fn local(&self, name: &str) -> Option<Value> {
        let local = self.locals.get(name)?;
        Some(self.scope(local.file).evaluate(local.expression))
    }

    fn variable(&self, name: &str) -> Option<Value> {
        let given = self.inputs.as_ref().and_then(|inputs| inputs.entry(name));
        let value =
            match given.filter(|given| !given.value.is_null() || !self.never_null.contains(name)) {
                Some(given) => given.value.clone(),
                None => {
                    let default = self.defaults.get(name)?;
                    self.scope(default.file).evaluate(default.expression)
                }
            };
        let Some(constraint) = self.types.get(name) else {
            return Some(value);
        };
        let value = self.budget.reuse(&value)?;
        let scope = self.scope(constraint.file);
        let conversion = Conversion {
            evaluate: &|default| scope.evaluate(default),
            budget: &self.budget,
        };
        Some(conversion.apply(&value, constraint.expression))
    }
}

impl Scope<'_, '_> {
    pub(super) fn span(&self, range: Option<std::ops::Range<usize>>) -> Span {
        self.file.span(range.unwrap_or(0..0))
    }

    pub(super) fn with(&self, name: &str, value: Value) -> Self {
        let mut scope = self.clone();
        scope.bindings.push(Rc::new((name.into(), value)));
        scope
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.module.budget
    }

    /// Gives nothing, and notes that Terraform has no value here either.
    pub(super) fn fail<T>(&self) -> Option<T> {
        self.module.has_failed.set(true);
        None
    }

    /// Gives nothing if Terraform surely refuses the expression, and keeps that from the expressions around it.
    pub(super) fn attempt(&self, expression: &Expression) -> Option<Value> {
        let had_failed = self.module.has_failed.replace(false);
        let value = self.evaluate(expression);
        (!self.module.has_failed.replace(had_failed)).then_some(value)
    }

    fn bound(&self, name: &str) -> Option<&Value> {
        let binding = self.bindings.iter().rfind(|binding| binding.0 == name)?;
        Some(&binding.1)
    }

    pub fn evaluate(&self, expression: &Expression) -> Value {
        let span = self.span(expression.span());
        let value = self.budget().nested(|| self.value(expression, span));
        value.unwrap_or_else(|| Value::unknown(span, self.file.slice(span)))
    }

    fn value(&self, expression: &Expression, span: Span) -> Option<Value> {
        Some(match expression {
            Expression::Null(_) => Value::scalar(span, ScalarType::Null, ""),
            Expression::Bool(value) => Value::boolean(span, *value.value()),
            Expression::Number(number) => {
                let number = number.value();
                Value::scalar(
                    span,
                    ScalarType::Number(number.as_f64()?),
                    number.to_string(),
                )
            }
            Expression::String(text) => Value::string(span, text.as_str()),
            Expression::Array(items) => {
                Value::list(span, items.iter().map(|item| self.evaluate(item)))
            }
            Expression::Object(object) => self.object(object, span)?,
            Expression::StringTemplate(template) => {
                self.template(&template.iter().collect::<Vec<_>>(), span)?
            }
            Expression::HeredocTemplate(_) => self.heredoc(span),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner()),
            Expression::Variable(name) => self.budget().reuse(self.bound(name)?)?,
            Expression::Conditional(choice) => self.choose(choice)?,
            Expression::FuncCall(call) => self.call(call, span)?,
            Expression::Traversal(traversal) => self.traverse(traversal, span)?,
            Expression::UnaryOp(operation) if *operation.operator.value() == UnaryOperator::Not => {
                Value::boolean(span, !self.evaluate(&operation.expr).as_bool()?)
            }
            Expression::UnaryOp(operation) => integer(
                span,
                integer_of(&self.evaluate(&operation.expr))?.checked_neg()?,
            ),
            Expression::BinaryOp(operation) => self.operate(operation, span)?,
            Expression::ForExpr(expression) => self.comprehension(expression, span)?,
        })
    }

    /// The result has a type that both branches convert to.
    fn choose(&self, choice: &Conditional) -> Option<Value> {
        let (chosen, other) = if self.evaluate(&choice.cond_expr).as_bool()? {
            (&choice.true_expr, &choice.false_expr)
        } else {
            (&choice.false_expr, &choice.true_expr)
        };
        let value = self.evaluate(chosen);
        let may_become_string = matches!(
            value.kind(),
            Some(ScalarType::Bool(_) | ScalarType::Number(_))
        );
        let may_become_set = !value.items().is_empty() && !value.is_set();
        if !may_become_string && !may_become_set {
            return Some(value);
        }
        match self.attempt(other) {
            Some(other) if other.kind() == Some(ScalarType::Unknown) || other.is_set() => None,
            Some(other) if is_string(&other) => Some(as_string(&value)),
            _ => Some(value),
        }
    }

    fn operate(&self, operation: &BinaryOp, span: Span) -> Option<Value> {
        let had_failed = self.module.has_failed.get();
        let left = self.evaluate_as_text(&operation.lhs_expr);
        let right = self.evaluate_as_text(&operation.rhs_expr);
        let operator = *operation.operator.value();
        if let Some(number) = calculate(operator, &left, &right) {
            return Some(integer(span, number));
        }
        let truth = compare(operator, &left, &right)?;
        // One side of `&&` or `||` may decide, whatever becomes of the other.
        if matches!(operator, BinaryOperator::And | BinaryOperator::Or) {
            self.module.has_failed.set(had_failed);
        }
        Some(Value::boolean(span, truth))
    }

    fn object(&self, object: &Object, span: Span) -> Option<Value> {
        self.budget().spend_on_search(object.len().pow(2))?;
        let mut map = Map::default();
        for (key, value) in object.iter() {
            let key = match key {
                ObjectKey::Ident(name) => Value::string(self.span(name.span()), name.as_str()),
                ObjectKey::Expression(key) => self.evaluate(key),
            };
            map.insert_computed(&key, self.evaluate(value.expr()));
        }
        Some(Value::map(span, map))
    }

    fn traverse(&self, traversal: &Traversal, span: Span) -> Option<Value> {
        let mut steps = traversal.operators.iter();
        let mut named = |group| self.module.value_of(group, &self.key(steps.next()?)?);
        let root;
        let node = match traversal.expr.as_variable().map(|name| name.as_str()) {
            Some(group @ ("local" | "var")) => {
                root = named(if group == "var" {
                    Namespaced::Variable
                } else {
                    Namespaced::Local
                })?;
                &*root
            }
            Some(name) if let Some(bound) = self.bound(name) => bound,
            Some("include") => {
                root = Rc::new(self.module.access?.extension("include", &[], span)?);
                &*root
            }
            Some("path") => {
                return Some(Value::string(
                    span,
                    self.module.access?.folder(&self.key(steps.next()?)?)?,
                ));
            }
            Some(kind) => {
                let address = format!("{kind}.{}", self.key(steps.next()?)?);
                root = self.module.value_of(Namespaced::Block, &address)?;
                &*root
            }
            None => {
                root = Rc::new(self.evaluate(&traversal.expr));
                &*root
            }
        };
        let steps: Vec<&TraversalOperator> = steps.map(|step| step.value()).collect();
        self.follow(node, &steps, span)
    }

    fn follow(&self, start: &Value, steps: &[&TraversalOperator], span: Span) -> Option<Value> {
        let mut node = start;
        for (at, step) in steps.iter().enumerate() {
            self.budget().spend(1)?;
            self.budget().spend_on_search(node.entries().len())?;
            if let TraversalOperator::FullSplat(_) = step {
                let items = items_of(node)?
                    .iter()
                    .map(|item| self.follow(item, &steps[at + 1..], span));
                return Some(Value::list(span, items.collect::<Option<Vec<_>>>()?));
            }
            let key = self.key(step)?;
            // An unknown item may stand for several, and so hides which one has this index.
            let mut before = node.items().iter().take(key.parse().unwrap_or(0));
            if before.any(|item| item.kind() == Some(ScalarType::Unknown)) {
                return None;
            }
            node = match node.member(&key) {
                Some(member) if !node.is_set() => member,
                _ if first_unknown(node).is_none() => return self.fail(),
                _ => return None,
            };
        }
        self.budget().reuse(node)
    }

    fn key(&self, step: &TraversalOperator) -> Option<Str> {
        match step {
            TraversalOperator::GetAttr(name) => Some(name.as_str().into()),
            TraversalOperator::Index(index) => self.evaluate(index).coerced().map(Str::from),
            TraversalOperator::LegacyIndex(index) => Some(index.value().to_string().into()),
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => None,
        }
    }

    pub(super) fn loop_over(
        &self,
        collection: &Expression,
        keeps_order: bool,
    ) -> Option<Vec<(Value, Value)>> {
        let collection = self.evaluate(collection);
        if collection.raw().is_some() && !collection.is_unknown() {
            return self.fail();
        }
        if keeps_order && has_unknown_order(&collection) {
            return None;
        }
        sorted_pairs(&collection)
    }

    fn comprehension(&self, expression: &ForExpr, span: Span) -> Option<Value> {
        let intro = &expression.intro;
        let mut items = Vec::new();
        let mut map = Map::default();
        let keeps_order = expression.key_expr.is_none() || expression.grouping;
        for (key, value) in self.loop_over(&intro.collection_expr, keeps_order)? {
            self.budget().spend(1)?;
            self.budget().spend_on_search(map.entries.len())?;
            let mut scope = self.with(intro.value_var.as_str(), value);
            if let Some(name) = &intro.key_var {
                scope = scope.with(name.as_str(), key);
            }
            if let Some(condition) = &expression.cond
                && !scope.evaluate(&condition.expr).as_bool()?
            {
                continue;
            }
            let value = scope.evaluate(&expression.value_expr);
            match &expression.key_expr {
                Some(key) if expression.grouping => {
                    let key = scope.evaluate(key);
                    let name = key.coerced()?;
                    let earlier = map.entries.iter().find(|entry| entry.key == name);
                    let mut group =
                        earlier.map_or(Vec::new(), |entry| entry.value.items().to_vec());
                    self.budget().spend(group.len())?;
                    group.push(value);
                    map.insert_computed(&key, Value::list(span, group));
                }
                Some(key) => map.insert_computed(&scope.evaluate(key), value),
                None => items.push(value),
            }
        }
        match expression.key_expr {
            Some(_) => Some(Value::map(span, map)),
            None => Some(Value::list(span, items)),
        }
    }
}
