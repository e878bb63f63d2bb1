//! Builds a [`Unit`] for a lowering: expressions, functions and classes.

use rustc_hash::FxHashMap;

use super::by_name::ByName;
use super::scope::Scope;
use super::{
    Binding, Class, Data, DataValue, Entry, Expr, Field, Function, FunctionKind, Id, Name, Node, Owner, Parameter,
    Statement, Test, Unit,
};
use crate::source::{Literal, Span};

pub struct Builder {
    pub unit: Unit,
    /// The file's scope, then one for each enclosing function.
    pub(super) scopes: Vec<Scope>,
    class: Option<u32>,
    /// With the class that each is in.
    class_by_name: FxHashMap<(Option<u32>, Name), u32>,
}

impl Default for Builder {
    fn default() -> Builder {
        let mut builder = Builder {
            unit: Unit::default(),
            scopes: vec![Scope::default()],
            class: None,
            class_by_name: FxHashMap::default(),
        };
        builder.add(Expr::Nothing, Span::default());
        builder
    }
}

impl Builder {
    pub fn finish(mut self) -> Unit {
        let file = self.scopes.swap_remove(0);
        self.unit.globals.extend(file.into_variables());
        let originals = self.unit.globals.iter().filter_map(|(alias, &id)| Some((alias, self.unit[id].name()?)));
        let renames =
            originals.filter(|(alias, name)| ***alias != **name).map(|(alias, name)| (alias.clone(), name.into()));
        self.unit.renames = renames.collect();
        fit(&mut self.unit.nodes);
        fit(&mut self.unit.functions);
        fit(&mut self.unit.classes);
        fit(&mut self.unit.bindings);
        fit(&mut self.unit.stores);
        fit(&mut self.unit.owners);
        for class in &mut self.unit.classes {
            fit(&mut class.fields);
            class.fields_by_name = ByName::of(&class.fields, |field| &field.name);
        }
        self.unit.classes_by_name = ByName::of(&self.unit.classes, |class| &class.name);
        self.unit.stores_by_name = ByName::of(&self.unit.stores, |store| &store.name);
        self.unit
    }

    pub fn add(&mut self, mut expr: Expr, span: Span) -> Id {
        // A list that was collected from syntax nodes keeps their larger allocation.
        if let Expr::Concat(ids) | Expr::List(ids) | Expr::Choice(ids) | Expr::Unknown(ids) = &mut expr {
            fit(ids);
        }
        let id = Id(self.unit.nodes.len() as u32);
        let owner = Owner { function: self.scopes.last().and_then(|scope| scope.function), class: self.class };
        if self.unit.owners.last().map_or_else(Owner::default, |&(_, last)| last) != owner {
            self.unit.owners.push((id, owner));
        }
        self.unit.nodes.push(Node { expr, span });
        id
    }

    pub fn text(&mut self, literal: Literal, span: Span) -> Id {
        self.add(Expr::Text(Box::new(literal)), span)
    }

    pub fn choice(&mut self, mut options: Vec<Id>, span: Span) -> Id {
        options.dedup();
        match options[..] {
            [] => Id::NOTHING,
            [only] => only,
            _ => self.add(Expr::Choice(options), span),
        }
    }

    pub fn test(&mut self, test: Test, negated: bool, span: Span) -> Id {
        let test = self.add(Expr::Test(test), span);
        if negated { self.add(Expr::Test(Test::Not(test)), span) } else { test }
    }

    pub fn call(&mut self, callee: Id, mut args: Vec<Entry>, span: Span) -> Id {
        let call = Id(self.unit.nodes.len() as u32);
        for arg in &args {
            if let Expr::Function(function) = self.unit[arg.value] {
                self.unit.functions[function as usize].passed_to = Some(call);
            }
        }
        fit(&mut args);
        self.add(Expr::Call { callee, args: args.into() }, span)
    }

    pub fn field(&mut self, base: Id, name: &str, span: Span) -> Id {
        let field = self.add(Expr::Field { base, name: name.into() }, span);
        self.as_last_written(field)
    }

    /// A subscript. With a fixed text as its key it is the same as a field.
    pub fn index(&mut self, base: Id, key: Id, span: Span) -> Id {
        match &self.unit[key] {
            Expr::Text(literal) => {
                let name = literal.text().to_owned();
                self.field(base, &name, span)
            }
            _ => self.add(Expr::Index { base, key }, span),
        }
    }

    pub fn item(&mut self, base: Id, position: usize, span: Span) -> Id {
        let key = self.add(Expr::Number(position as f64), span);
        self.add(Expr::Index { base, key }, span)
    }

    /// An entry whose key is an expression. A key that is no fixed text goes by its name.
    pub fn entry(&self, key: Id, value: Id) -> Entry {
        let name = self.unit.text(key).or(self.unit[key].name()).unwrap_or_default();
        Entry { is_computed: self.unit.text(key).is_none(), ..Entry::keyed(name, self.unit.span(key), value) }
    }

    pub fn spread(&mut self, value: Id) -> Entry {
        Entry::positional(self.add(Expr::Spread(value), self.unit.span(value)))
    }

    pub fn record(&mut self, mut entries: Vec<Entry>, span: Span) -> Id {
        fit(&mut entries);
        self.add(Expr::Record { class: None, entries: entries.into() }, span)
    }

    /// A member of a module, as an import names it.
    pub fn import(&mut self, module: &str, member: Option<&str>, span: Span) -> Id {
        // The members of one statement share their module.
        let base = match self.unit.nodes.last().map(|last| &last.expr) {
            Some(&Expr::Field { base, .. })
                if member.is_some() && matches!(&self.unit[base], Expr::Import(last) if **last == *module) =>
            {
                base
            }
            _ => self.add(Expr::Import(module.into()), span),
        };
        member.map_or(base, |name| self.add(Expr::Field { base, name: name.into() }, span))
    }

    pub fn data(&mut self, data: &Data) -> Id {
        let expr = match &data.value {
            DataValue::Null | DataValue::Unknown => Expr::Nothing,
            DataValue::Bool(value) => Expr::Bool(*value),
            DataValue::Number(number) => Expr::Number(number.as_f64().unwrap_or_default()),
            DataValue::Text(literal) => Expr::Text(Box::new(literal.clone())),
            DataValue::List(items) => {
                let spans = items.iter().map(|item| item.location.span);
                self.unit.statements.extend(spans.map(|span| Statement { span, is_operand: false }));
                Expr::List(items.iter().map(|item| self.data(item)).collect())
            }
            DataValue::Map { members, .. } => {
                let entries = members.iter().map(|member| {
                    let span = member.key_location.span.cover(member.data.location.span);
                    self.unit.statements.push(Statement { span, is_operand: false });
                    Entry::keyed(&member.key, member.key_location.span, self.data(&member.data))
                });
                Expr::Record { class: None, entries: entries.collect() }
            }
        };
        self.add(expr, data.location.span)
    }

    pub fn begin_function(&mut self, name: &str, kind: FunctionKind, span: Span) {
        let index = self.unit.functions.len() as u32;
        let id = self.add(Expr::Function(index), span);
        self.unit.functions.push(Function { name: name.into(), id, kind, ..Function::default() });
        self.scopes.push(Scope::of_function(index));
    }

    /// The function being built.
    pub fn function(&mut self) -> &mut Function {
        let index = self.scope().function.unwrap_or_default();
        &mut self.unit.functions[index as usize]
    }

    /// Adds a parameter and, if it has a name, brings it into scope.
    pub fn parameter(&mut self, mut parameter: Parameter, span: Span) -> Id {
        let function = self.scope().function.unwrap_or_default();
        let index = self.function().parameters.len() as u32;
        let id = self.add(Expr::Parameter { function, index }, span);
        parameter.id = id;
        if !parameter.name.is_empty() {
            self.declare(&parameter.name, id, span);
        }
        self.function().parameters.push(parameter);
        id
    }

    pub fn end_function(&mut self) -> Id {
        let results = std::mem::take(&mut self.scope().results);
        let id = self.function().id;
        let result = self.choice(results, self.unit.span(id));
        let scope = self.scopes.pop().unwrap_or_default();
        let end = self.unit.nodes.len() as u32;
        let index = scope.function.unwrap_or_default() as usize;
        let has_closures = index + 1 < self.unit.functions.len();
        let function = &mut self.unit.functions[index];
        fit(&mut function.parameters);
        function.result = result;
        function.body = id.0 + 1..end;
        if has_closures {
            function.locals = scope.into_variables().collect();
            fit(&mut function.locals);
        }
        id
    }

    /// Gives a function that has no name of its own the name that it is bound to.
    pub fn name_function(&mut self, value: Id, name: &str) {
        if let Expr::Function(index) = self.unit[value] {
            let function = &mut self.unit.functions[index as usize];
            if function.name.is_empty() {
                function.name = name.into();
            }
        }
    }

    /// Opens a class, or opens it again for more methods. Returns what [`Self::end_class`] needs.
    pub fn begin_class(&mut self, name: &str) -> Option<u32> {
        let outer = self.class;
        let index = *self.class_by_name.entry((outer, name.into())).or_insert_with(|| {
            self.unit.classes.push(Class { name: name.into(), outer, ..Class::default() });
            self.unit.classes.len() as u32 - 1
        });
        self.class = Some(index);
        outer
    }

    pub fn has_class(&self, name: &str) -> bool {
        self.class_by_name.contains_key(&(None, name.into()))
    }

    /// The class being built.
    pub fn class(&mut self) -> &mut Class {
        &mut self.unit.classes[self.class.unwrap_or_default() as usize]
    }

    pub fn add_field(&mut self, field: Field, span: Span) {
        if self.class.is_none() {
            return;
        }
        if let Some(value) = field.value {
            self.name_function(value, &field.name);
            self.unit.bindings.push(Binding { name: field.name.clone(), span, value });
        }
        self.class().fields.push(field);
    }

    pub fn add_member(&mut self, name: &str, value: Id, span: Span) {
        self.add_field(Field { name: name.into(), value: Some(value), ..Field::default() }, span);
    }

    /// Closes the class and returns it as a value.
    pub fn end_class(&mut self, outer: Option<u32>, span: Span) -> Id {
        let index = std::mem::replace(&mut self.class, outer).unwrap_or_default();
        self.add(Expr::Class(index), span)
    }
}

/// Moves the items to an allocation of their size. `shrink_to_fit` may keep one that is twice as large.
fn fit<T>(items: &mut Vec<T>) {
    if items.len() < items.capacity() {
        let mut fitted = Vec::with_capacity(items.len());
        fitted.append(items);
        *items = fitted;
    }
}
