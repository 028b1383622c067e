//! What the run knows about a file beyond its text.

use crate::base::Str;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Usage {
    #[default]
    Plain,
    Patch,
    Values,
    Inventory,
}

/// The namespace that a deployer gives the objects of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TargetNamespace {
    #[default]
    None,
    /// For the objects that name none.
    Default(Str),
    /// For every object.
    Override(Str),
}

impl TargetNamespace {
    pub fn or_default(name: Option<&str>) -> Self {
        name.map_or(Self::None, |name| Self::Default(name.into()))
    }

    /// Where an object goes that names `own`.
    pub fn apply(&self, own: Option<&str>) -> Option<Str> {
        match (self, own.filter(|name| !name.is_empty())) {
            (Self::Override(name), _) | (Self::Default(name), None) => Some(name.clone()),
            (_, own) => own.map(Str::from),
        }
    }
}
